#include "guard/setup/plan.hpp"

#include "guard/host/files.hpp"

namespace ccguard {

void Plan::add(FileChange change) {
  if (change.before != change.after) changes.push_back(std::move(change));
}

Result<> carry_out(Host& host, const Plan& plan) {
  for (const auto& change : plan.changes) {
    const auto done = change.after ? save_user_file(host, change.path, *change.after)
                                   : remove_user_file(host, change.path);
    if (!done) return error_of(done);
  }
  for (const auto& folder : plan.folders_to_prune) {
    // A link to a folder would go even if the folder is full.
    if (!host.read_link(folder)) (void)host.remove(folder);
  }
  return {};
}

}  // namespace ccguard
