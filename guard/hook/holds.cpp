#include "guard/hook/holds.hpp"

#include <algorithm>

namespace ccguard {
namespace {

/// A file gets its real name only once it is locked and written.
constexpr std::string_view unfinished = ".new";
constexpr std::size_t max_hold_bytes = std::size_t{16} << 10;

void for_each_hold(const Context& context, std::string_view own_path,
                   const std::function<void(const std::string& path, std::optional<Hold>)>& visit) {
  Host& host = context.host;
  const auto folder = context.paths.holds();
  for (const auto& name : host.list_directory(folder).value_or(std::vector<std::string>{})) {
    const auto path = fmt::format("{}/{}", folder, name);
    if (path == own_path) continue;
    const auto file = File::open(host, path, OpenMode::read);
    const auto holder =
        file.and_then([&](const File& open) { return host.lock_holder(open.fd()); });
    if (holder && !*holder) (void)host.remove(path);
    if (!holder || !*holder || name.ends_with(unfinished)) continue;
    visit(path, parse_hold(read_on(host, file->fd(), max_hold_bytes, '\n').value_or("")));
  }
}

}  // namespace

ListedHold::ListedHold(const Context& context, const Hold& hold)
    : host_{context.host},
      path_{context.paths.holds() + '/' + host_.unique_name()},
      file_{File::create(host_, path_ + std::string{unfinished}, OpenMode::overwrite)} {
  const auto draft = path_ + std::string{unfinished};
  if (!file_) return;
  if (host_.try_lock(file_->fd()).value_or(false)) {
    is_written_ = write_all(host_, file_->fd(), hold_bytes(hold)).has_value();
    has_name_ = host_.rename(draft, path_).has_value();
  }
  if (!has_name_) (void)host_.remove(draft);
}

ListedHold::~ListedHold() {
  if (has_name_) (void)host_.remove(path_);
}

bool ListedHold::is_released() const {
  // As with any other error in a hold, the work goes on if the file cannot be looked at.
  return has_name_ && !host_.info(file_->fd()).value_or(FileInfo{.has_name = false}).has_name;
}

std::vector<Hold> list_holds(const Context& context, std::string_view own_path) {
  std::vector<Hold> holds;
  for_each_hold(context, own_path, [&](const std::string&, std::optional<Hold> hold) {
    if (hold) holds.push_back(std::move(*hold));
  });
  std::ranges::sort(holds, {}, [](const Hold& hold) { return std::pair{hold.since, hold.pid}; });
  return holds;
}

std::size_t release_holds(const Context& context, const std::function<bool(const Hold&)>& chosen) {
  std::size_t released = 0;
  for_each_hold(context, {}, [&](const std::string& path, const std::optional<Hold>& hold) {
    if ((!hold || chosen(*hold)) && context.host.remove(path)) ++released;
  });
  return released;
}

}  // namespace ccguard
