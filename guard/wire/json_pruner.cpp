#include "guard/wire/json_pruner.hpp"

#include <algorithm>
#include <cctype>

#include "guard/wire/json.hpp"
#include "guard/wire/json_framer.hpp"

namespace ccguard {
namespace {

constexpr int max_kept_depth = 5;

/// Each `take` moves past one piece of RFC 8259's grammar, or gives false.
class Pruner {
 public:
  Pruner(std::string_view text, std::span<const std::string_view> keys)
      : text_{text}, rest_{text}, keys_{keys} {}

  Result<std::string> prune() && {
    take_word("\xEF\xBB\xBF");
    if (!take_mark('{')) return failure("not a JSON object");
    const bool valid = take_members(1, true);
    skip_blanks();
    if (valid && rest_.empty()) return std::move(kept_);
    return failure("not valid JSON at byte {}", text_.size() - rest_.size() + 1);
  }

 private:
  bool take_value(int depth, bool keep) {
    if (take_mark('{')) {
      const bool keep_members = keep && depth < max_kept_depth;
      if (keep && !keep_members) kept_ += "null";
      return depth < max_json_depth && take_members(depth + 1, keep_members);
    }
    if (take_mark('[')) {
      if (keep) kept_ += "null";
      return depth < max_json_depth && take_elements(depth + 1);
    }
    const auto start = rest_;
    const bool valid = take_scalar();
    if (keep) kept_ += taken_since(start);
    return valid;
  }

  bool take_members(int depth, bool keep) {
    if (keep) kept_ += '{';
    if (!take_mark('}')) {
      do {
        if (!take_member(depth, keep)) return false;
      } while (take_mark(','));
      if (!take_mark('}')) return false;
    }
    if (keep) kept_ += '}';
    return true;
  }

  bool take_member(int depth, bool may_keep) {
    skip_blanks();
    const auto start = rest_;
    if (!take_string()) return false;
    const auto quoted_key = taken_since(start);
    const bool keep = may_keep && is_wanted(quoted_key);
    if (keep) kept_.append(kept_.back() == '{' ? "" : ",").append(quoted_key) += ':';
    return take_mark(':') && take_value(depth, keep);
  }

  bool take_elements(int depth) {
    if (take_mark(']')) return true;
    do {
      if (!take_value(depth, false)) return false;
    } while (take_mark(','));
    return take_mark(']');
  }

  bool take_scalar() {
    if (rest_.starts_with('"')) return take_string();
    return take_word("true") || take_word("false") || take_word("null") || take_number();
  }

  bool take_string() {
    if (!take('"')) return false;
    for (had_escape_ = false;; had_escape_ = true) {
      rest_.remove_prefix(plain_text_size(rest_));
      if (!take('\\')) return take('"');
      if (!take_escaped()) return false;
    }
  }

  bool take_escaped() {
    if (!take('u')) return take_one_of(R"("\/bfnrt)");
    return take_while([](unsigned char byte) { return std::isxdigit(byte) != 0; }) >= 4;
  }

  bool take_number() {
    take('-');
    if (!take('0') && !take_digits()) return false;
    if (take('.') && !take_digits()) return false;
    if (!take_one_of("eE")) return true;
    take_one_of("+-");
    return take_digits();
  }

  bool take_digits() {
    return take_while([](char byte) { return byte >= '0' && byte <= '9'; }) > 0;
  }

  bool take_mark(char mark) {
    skip_blanks();
    return take(mark);
  }

  void skip_blanks() {
    take_while(
        [](char byte) { return byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t'; });
  }

  bool take(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_one_of(std::string_view bytes) {
    return std::ranges::any_of(bytes, [&](char byte) { return take(byte); });
  }

  bool take_word(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <class Predicate>
  std::size_t take_while(Predicate holds) {
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(rest_, holds) - rest_.begin());
    rest_.remove_prefix(count);
    return count;
  }

  [[nodiscard]] std::string_view taken_since(std::string_view start) const {
    return start.substr(0, start.size() - rest_.size());
  }

  [[nodiscard]] bool is_wanted(std::string_view quoted_key) const {
    const auto key = quoted_key.substr(1, quoted_key.size() - 2);
    if (!had_escape_) return is_listed(key);
    return is_listed(string_of(Json::parse(quoted_key, nullptr, false)));
  }

  [[nodiscard]] bool is_listed(std::string_view key) const {
    // The first byte settles most comparisons without a call.
    return !key.empty() && std::ranges::any_of(keys_, [&](std::string_view each) {
      return each.size() == key.size() && each.front() == key.front() && each == key;
    });
  }

  std::string_view text_;
  std::string_view rest_;
  std::span<const std::string_view> keys_;
  std::string kept_;
  bool had_escape_ = false;  // In the last string.
};

}  // namespace

Result<std::string> prune_json(std::string_view text, std::span<const std::string_view> keys) {
  return Pruner{text, keys}.prune();
}

}  // namespace ccguard
