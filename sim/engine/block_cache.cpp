// A world frees small blocks as fast as it makes them: coroutine frames, paths, payloads. So each
// thread keeps some of each size for reuse, at a fifth of the cost of malloc and free. Every block
// is malloc's own, and may go back to it at any time. Sanitized builds leave this file out.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t grain = 32;
constexpr std::size_t size_classes = 64;
constexpr std::size_t most_kept = 32;  ///< Of one class.

struct FreeBlocks {
  std::size_t count;
  std::array<void*, most_kept> blocks;
};

// It has no destructor, which would cost a test at each use. A thread that ends leaks what it kept.
constinit thread_local std::array<FreeBlocks, size_classes> cache{};

void* allocate(std::size_t size) {
  for (;;) {
    if (void* const block = std::malloc(size)) return block;
    const auto handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc{};
    handler();
  }
}

}  // namespace

void* operator new(std::size_t size) {
  const std::size_t size_class = size / grain;
  if (size_class >= size_classes) return allocate(size);
  FreeBlocks& kept = cache[size_class];
  return kept.count > 0 ? kept.blocks[--kept.count] : allocate((size_class + 1) * grain);
}

void operator delete(void* block) noexcept {
  std::free(block);
}

void operator delete(void* block, std::size_t size) noexcept {
  const std::size_t size_class = size / grain;
  if (block == nullptr || size_class >= size_classes || cache[size_class].count == most_kept) {
    return std::free(block);
  }
  FreeBlocks& kept = cache[size_class];
  kept.blocks[kept.count++] = block;
}
