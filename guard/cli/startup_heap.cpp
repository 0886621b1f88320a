// A hook lives for half a millisecond, and the system calls with which malloc sets itself up and
// tidies up are a tenth of that. So the first allocations come from a buffer, and are never given
// back. ccguard has one thread.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <new>

namespace {

constexpr std::size_t alignment = alignof(std::max_align_t);

alignas(alignment) std::array<std::byte, std::size_t{48} << 10> buffer;
std::size_t used = 0;

}  // namespace

void* operator new(std::size_t size) {
  if (size < buffer.size() - used) {
    void* const block = &buffer[used];
    used += (size / alignment + 1) * alignment;
    return block;
  }
  if (void* const block = std::malloc(size + (size == 0 ? 1 : 0))) return block;
  throw std::bad_alloc{};
}

void operator delete(void* block) noexcept {
  constexpr std::less<> is_before;
  if (is_before(static_cast<std::byte*>(block), buffer.data()) ||
      !is_before(static_cast<std::byte*>(block), buffer.data() + buffer.size())) {
    std::free(block);
  }
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}
