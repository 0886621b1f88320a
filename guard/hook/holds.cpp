#include "guard/hook/holds.hpp"

#include <algorithm>

namespace ccguard {
namespace {

/// A file gets its real name only once it is locked and whole.
constexpr std::string_view unfinished = ".new";
constexpr std::size_t max_hold_bytes = std::size_t{16} << 10;

void for_each_hold(const Context& context,
                   const std::function<void(const std::string& path, Hold hold)>& visit) {
  Host& host = context.host;
  const auto folder = context.paths.holds();
  for (const auto& name : host.list_directory(folder).value_or(std::vector<std::string>{})) {
    const auto path = fmt::format("{}/{}", folder, name);
    const auto file = File::open(host, path, OpenMode::read);
    const auto holder =
        file.and_then([&](const File& open) { return host.lock_holder(open.fd()); });
    if (holder && !*holder) (void)host.remove(path);
    if (!holder || !*holder || name.ends_with(unfinished)) continue;
    if (auto hold = parse_hold(read_on(host, file->fd(), max_hold_bytes, '\n').value_or(""))) {
      visit(path, std::move(*hold));
    }
  }
}

}  // namespace

ListedHold::ListedHold(const Context& context, const Hold& hold)
    : host_{context.host},
      path_{context.paths.holds() + '/' + host_.unique_name()},
      file_{File::create(host_, path_ + std::string{unfinished}, OpenMode::overwrite)} {
  const auto draft = path_ + std::string{unfinished};
  listed_ = file_ && host_.try_lock(file_->fd()).value_or(false) &&
            write_all(host_, file_->fd(), hold_bytes(hold)) && host_.rename(draft, path_);
  if (file_ && !listed_) (void)host_.remove(draft);
}

ListedHold::~ListedHold() {
  if (listed_) (void)host_.remove(path_);
}

bool ListedHold::is_released() const {
  return listed_ && !host_.info(file_->fd()).value_or(FileInfo{}).has_name;
}

std::vector<Hold> list_holds(const Context& context) {
  std::vector<Hold> holds;
  for_each_hold(context, [&](const std::string&, Hold hold) { holds.push_back(std::move(hold)); });
  std::ranges::sort(holds, {}, [](const Hold& hold) { return std::pair{hold.since, hold.pid}; });
  return holds;
}

std::size_t release_holds(const Context& context, const std::function<bool(const Hold&)>& chosen) {
  std::size_t released = 0;
  for_each_hold(context, [&](const std::string& path, const Hold& hold) {
    if (chosen(hold) && context.host.remove(path)) ++released;
  });
  return released;
}

}  // namespace ccguard
