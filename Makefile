# A thin front to the CMake presets.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
SOURCES = $(shell find guard sim property_tests bench -name '*.[ch]pp')

.PHONY: check baseline coverage mutants test-browser
.PHONY: configure-tests release test-release package fuzz
.PHONY: build demo test test-sanitize test-client lint format bench install clean

build:
	@.ci/install-packages build
	cmake --preset programs --log-level=WARNING
	cmake --build --preset release -j $(JOBS)

configure-tests:
	@.ci/install-packages build test
	cmake --preset release --log-level=WARNING

demo: build
	build/bin/ccsim replay fixtures/logs/real-client.jsonl --5h 50
	build/bin/ccsim check --seeds 100
	@# With no environment, none of your own settings apply.
	env -i TZ=UTC build/bin/ccsim whatif fixtures/logs/simulated-month.jsonl --reserve 20 \
	  --html build/whatif.html

test: configure-tests
	cmake --build --preset release -j $(JOBS) --target all tests
	ctest --preset release

test-browser: configure-tests
	@.ci/install-packages browser
	cmake --build --preset release -j $(JOBS) --target browser_test
	build/bin/browser_test --gtest_brief=1

# The regression gate. After a change that is meant to move the figures, run `make baseline`.
SWEEP = build/bin/ccsim check fixtures/scenarios fixtures/recordings --seeds 3000
check: build
	$(SWEEP) --baseline fixtures/baseline.json --require-probes --junit build/ccsim-check.xml
	build/bin/ccsim check --level rules --seeds 100000
	build/bin/ccsim check --exhaustive

baseline: build
	$(SWEEP) --save-baseline fixtures/baseline.json

.PHONY: budget
budget: build
	@.ci/install-packages budget
	bench/budget build/bin/ccguard

# Fails unless the tests of guard/core take every branch of it.
coverage:
	@.ci/install-packages build test coverage
	cmake --preset coverage --log-level=WARNING
	cmake --build build/coverage -j $(JOBS) --target guard_core_test
	@find build/coverage -name '*.gcda' -delete
	build/coverage/bin/guard_core_test --gtest_brief=1
	gcovr build/coverage/guard/core --filter guard/core/ --exclude '.*test' --branches \
	  --exclude-throw-branches --exclude-unreachable-branches --fail-under-branch 100

# Fails unless the simulator's sweep alone reaches all of guard/core, and most of guard/hook.
.PHONY: sweep-coverage
sweep-coverage:
	@.ci/install-packages build coverage
	JOBS=$(JOBS) .ci/sweep-coverage

mutants:
	@.ci/install-packages build test
	property_tests/mutants/run

# `make fuzz FUZZ_TARGETS='log state' FUZZ_SECONDS=600` gives some targets longer.
FUZZ_SECONDS = 40
fuzz:
	@.ci/install-packages build test fuzz
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz -j $(JOBS) --target fuzzer
	property_tests/fuzz/run build/fuzz/bin/fuzzer build/corpus $(FUZZ_SECONDS) $(FUZZ_TARGETS)

.PHONY: build-sanitize
build-sanitize:
	@.ci/install-packages build test
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize -j $(JOBS) --target all tests

test-sanitize: build-sanitize
	ctest --preset sanitize

# The conformance tests, on the real client. `make test-client FILTER='*wall*'` runs some alone.
CLIENT_PACKAGE = @anthropic-ai/claude-code-linux-x64
CLIENT_VERSION = 2.1.358
OLDEST_CLIENT_VERSION = 2.1.287
client_of = build/client-$(1)/node_modules/$(CLIENT_PACKAGE)/claude
CLIENT = $(call client_of,$(CLIENT_VERSION))
.PHONY: client bench-client hunt
client:
	@.ci/install-packages build test client
	for version in $(CLIENT_VERSION) $(OLDEST_CLIENT_VERSION); do \
	  test -x $(call client_of,$$version) || npm install --silent --ignore-scripts --no-save \
	    --prefix build/client-$$version $(CLIENT_PACKAGE)@$$version || exit; \
	done
	cmake --preset release --log-level=WARNING

bench-client: client
	cmake --build --preset release -j $(JOBS) --target client_bench
	property_tests/client/isolate $(CLIENT) build/bin/client_bench | grep '^|'

test-client: client
	cmake --build --preset release -j $(JOBS) --target client_test
	OLDEST_CLIENT=$(call client_of,$(OLDEST_CLIENT_VERSION)) \
	  property_tests/client/run build/bin/client_test $(CLIENT) build/client-logs '$(FILTER)'

# Generated worlds on the real client. docs/hunt.md describes the variables.
SEEDS = $(if $(WORLDS),0,24)
SEED = 1
SURVEY = $(if $(WORLDS),no,yes)
SHRINK = 600
hunt: client
	cmake --build --preset release -j $(JOBS) --target hunt
	$(if $(GUARD),CCGUARD_UNDER_TEST='$(abspath $(GUARD))') build/bin/hunt --client $(CLIENT) \
	  --seed $(SEED) --seeds $(SEEDS) --survey=$(SURVEY) --shrink $(SHRINK) $(WORLDS)

# `make lint FILES='a.cpp b.cpp'` checks some files alone, each by itself.
lint:
	@.ci/install-packages build test client lint
	cmake --preset $(if $(FILES),lint,lint-all) --log-level=WARNING
	shellcheck $$(grep -rlx '.!/usr/bin/env bash' .ci bench property_tests)
	npx --yes oxlint@1.50.0 --deny-warnings guard/plugin guard/task/report/page sim/page/assets property_tests/browser
	@clang-format-22 --dry-run --Werror $(SOURCES)
	run-clang-tidy-22 -quiet -j $(JOBS) -p build/$(if $(FILES),lint,lint-all) $(FILES)

format:
	@.ci/install-packages lint
	@clang-format-22 -i $(SOURCES)

BENCHMARKS = hook latency hold sim replay whatif batch headroom usage
bench: configure-tests
	@.ci/install-packages bench
	cmake --build --preset release -j $(JOBS) --target all $(BENCHMARKS:%=%_bench)
	for name in $(BENCHMARKS); do build/bin/$${name}_bench || exit; done
	bench/commands build/bin

# The hooks' times again, with the release binary.
.PHONY: bench-release
bench-release: configure-tests release-$(shell uname -m)-linux
	@.ci/install-packages bench
	cmake --build --preset release -j $(JOBS) --target latency_bench hold_bench
	for name in latency hold; do \
	  CCGUARD_UNDER_TEST=$$PWD/dist/$$(uname -m)-linux/ccguard build/bin/$${name}_bench || exit; \
	done

# `make release TARGETS=x86_64-linux` builds one alone.
TARGETS = x86_64-linux aarch64-linux x86_64-macos aarch64-macos
WRITE_CHECKSUMS = cd dist && cmake -E sha256sum $$(find * -type f -name 'ccguard*') > SHA256SUMS
release: $(TARGETS:%=release-%)
	$(WRITE_CHECKSUMS)

release-%:
	@.ci/install-packages build
	zig=$$(.ci/release/find-zig) && \
	  RELEASE_TARGET=$* cmake --preset dist --log-level=WARNING -D ZIG="$$zig"
	cmake --build build/dist/$* -j $(JOBS) --target ccguard

LINUX_TARGETS = $(filter %-linux,$(TARGETS))
test-release: configure-tests $(LINUX_TARGETS:%=release-%)
	cmake --build --preset release -j $(JOBS) --target binary_test
	for target in $(LINUX_TARGETS); do .ci/release/test $$target || exit; done

package: build release-$(shell uname -m)-linux
	@.ci/install-packages package
	cpack --config build/release/CPackConfig.cmake -B build/package
	cp build/package/*.deb build/package/*.tar.gz dist/
	$(WRITE_CHECKSUMS)

# Under sudo, the checkout's owner does the building, so that nothing in build/ comes to be root's.
AS_OWNER = $(if $(SUDO_USER),$(if $(shell find . -prune -user $(SUDO_USER)),sudo -u $(SUDO_USER)))
install:
	@.ci/install-packages build
	$(AS_OWNER) $(MAKE) build
	@$(AS_OWNER) touch build/release/install_manifest.txt
	cmake --install build/release --strip --prefix '$(PREFIX)'

clean:
	rm -rf build dist
