# A thin front to the CMake presets.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SOURCES = $(shell find guard sim property_tests bench -name '*.[ch]pp')

.PHONY: build demo test test-sanitize lint format bench install clean

build:
	@.ci/install-packages build test
	cmake --preset release --log-level=WARNING
	cmake --build --preset release -j $(JOBS)

demo: build
	build/bin/ccsim replay fixtures/logs/real-client.jsonl --5h 50
	build/bin/ccsim check --seeds 100

test: build
	cmake --build --preset release -j $(JOBS) --target tests
	ctest --preset release

test-sanitize:
	@.ci/install-packages build test
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize -j $(JOBS) --target all tests
	ctest --preset sanitize

# `make lint SOURCES=FILE...` checks some files alone.
lint:
	@.ci/install-packages build test lint
	cmake --preset lint --log-level=WARNING
	@clang-format-22 --dry-run --Werror $(SOURCES)
	@echo $(filter %.cpp,$(SOURCES)) | xargs -n 1 -P $(JOBS) clang-tidy-22 -p build/lint --quiet

format:
	@.ci/install-packages lint
	@clang-format-22 -i $(SOURCES)

bench:
	@.ci/install-packages build test
	cmake --preset release --log-level=WARNING
	cmake --build --preset release -j $(JOBS) --target hook_bench latency_bench
	build/bin/hook_bench
	build/bin/latency_bench

install: build
	cmake --install build/release --prefix $(PREFIX)

clean:
	rm -rf build
