#include "guard/task/system/place.hpp"

#include "guard/host/files.hpp"
#include "guard/task/core/item_text.hpp"
#include "guard/wire/text.hpp"

namespace cctask {

void say(ccguard::Host& host, std::string_view line) {
  std::string text = "cctask: ";
  for (std::size_t start = 0; start < line.size();) {
    const auto end = std::min(line.find('\n', start), line.size());
    text += fmt::format("{}{}\n", start == 0 ? "" : "  ",
                        ccguard::printable(line.substr(start, end - start)));
    start = end + 1;
  }
  (void)write_all(host, ccguard::standard_error, text);
}

Result<Place> Place::of(ccguard::Host& host, const std::string& manifest_path) {
  const auto name_start = manifest_path.rfind('/') + 1;
  return Git::around(name_start == 0 ? "." : manifest_path.substr(0, name_start)).map([&](Git git) {
    return Place{host, std::move(git), manifest_path.substr(name_start)};
  });
}

std::string Place::beside_manifest(std::string_view name) const {
  return fmt::format("{}/{}{}", git.top, git.prefix, name);
}

std::string Place::logs(std::string_view task_id) const {
  return beside_manifest("logs/" + safe_name(task_id));
}

std::string Place::private_file(std::string_view name) const {
  return fmt::format("{}/cctask/{}", git.git_folder, name);
}

std::string Place::task_file(std::string_view task_id, std::string_view name) const {
  return private_file(fmt::format("tasks/{}-{}/{}", safe_name(task_id),
                                  ccguard::fingerprint(tracked_manifest()), name));
}

bool Place::is_ours(const std::string& path, std::string_view task_id) const {
  const auto full = git.top + '/' + path;
  const auto is_or_stands_for = [&](const std::string& file) {
    return full == file || (full.starts_with(file + '.') && full.ends_with(".tmp"));
  };
  return is_or_stands_for(manifest()) || is_or_stands_for(breaker()) ||
         is_within(full, logs(task_id));
}

Result<std::optional<std::string>> Place::manifest_bytes() const {
  return read_file(host, manifest(), max_manifest_bytes);
}

Result<Manifest> Place::committed_manifest() const {
  return git.run({"cat-file", "blob", "HEAD:" + tracked_manifest()}).and_then(Manifest::parse);
}

Result<Place::Found> Place::find_manifest(const std::optional<std::string>& bytes) const {
  auto parsed = bytes ? Manifest::parse(*bytes) : failure("it is missing");
  if (parsed) return Found{std::move(*parsed)};
  if (auto committed = committed_manifest()) return Found{std::move(*committed), parsed.error()};
  if (!bytes) return failure("there is no {} here; make one with `cctask init`", manifest_name);
  return failure("{}: {}; the last commit has no good one either", manifest_name, parsed.error());
}

Result<Manifest> Place::peek_manifest() const {
  return manifest_bytes()
      .and_then([&](const auto& bytes) { return find_manifest(bytes); })
      .map([&](Found found) {
        if (!found.damage.empty()) {
          say(host, fmt::format("{}: {}; going by the last commit", manifest_name, found.damage));
        }
        return std::move(found.manifest);
      });
}

Breaker Place::read_breaker() const {
  const auto state =
      read_file(host, breaker()).and_then([](const std::optional<std::string>& bytes) {
        return bytes ? parse_breaker(*bytes) : Breaker{};
      });
  if (!state) {
    say(host, fmt::format("cb_state.json: {}; taking the breaker for closed", state.error()));
  }
  return state.value_or(Breaker{});
}

std::optional<Activity> Place::live_run() const {
  const auto file = ccguard::File::open(host, lock(), ccguard::OpenMode::read);
  const auto holder = file ? host.lock_holder(file->fd()).value_or(std::nullopt) : std::nullopt;
  const Json json =
      ccguard::parse_json(read_file(host, activity()).value_or("").value_or("")).value_or(Json{});
  // Whoever takes the lock removes what a killed run left.
  if (!holder || ccguard::member(json, "manifest") != tracked_manifest()) return std::nullopt;
  return activity_of(json);
}

Result<> Place::keep_aside(const std::string& bytes, std::string_view what) const {
  const auto path = private_file(fmt::format("manifest-{}.json", ccguard::fingerprint(bytes)));
  return replace_file(host, path, bytes).map([&] {
    say(host, fmt::format("{} is kept as {}", what, path));
  });
}

}  // namespace cctask
