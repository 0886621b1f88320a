#include "guard/task/notify/messages.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <algorithm>
#include <vector>

#include "guard/wire/json.hpp"
#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::Json;
using Characters = std::vector<std::string>;
using Escape = std::string (*)(const std::string& character);

constexpr std::size_t slack_limit = 3000;
constexpr std::size_t discord_limit = 2000;
constexpr std::size_t mail_subject_limit = 200;
constexpr std::size_t mail_body_limit = 50'000;
constexpr std::size_t mail_line_limit = 76;

std::string unescaped(const std::string& character) {
  return character;
}

/// The characters of `text`, each valid, printable and escaped, cut with an ellipsis to fit
/// `limit`. Neither service says what it counts as a character. We count UTF-16 units after
/// escaping, which is never fewer than code points, whether those are counted before or after.
Characters fitted(const std::string& text, std::size_t limit, Escape escape = unescaped) {
  const auto valid = utf8::replace_invalid(text);
  Characters kept;
  std::size_t length = 0;
  std::size_t count_before_ellipsis = 0;
  for (auto next = valid.begin(); next != valid.end();) {
    const auto first = next;
    utf8::next(next, valid.end());
    const std::string character{first, next};
    const bool is_layout = character == "\n" || character == "\t";
    kept.push_back(escape(is_layout ? character : ccguard::printable(character)));
    length += utf8::utf8to16(kept.back()).size();
    if (length < limit) count_before_ellipsis = kept.size();
    if (length > limit) {
      kept.resize(count_before_ellipsis);
      kept.emplace_back("…");
      break;
    }
  }
  return kept;
}

std::string joined(const Characters& characters) {
  return fmt::to_string(fmt::join(characters, ""));
}

std::string whole_text(const Notice& notice) {
  return fmt::format("{}\n{}", notice.subject, notice.body);
}

std::string slack_escaped(const std::string& character) {
  if (character == "&") return "&amp;";
  if (character == "<") return "&lt;";
  if (character == ">") return "&gt;";
  return character;
}

/// Nothing can escape a backtick within a code block, so a look-alike stands in.
std::string discord_escaped(const std::string& character) {
  return character == "`" ? "ˋ" : character;
}

/// libcurl would encode a bare line feed as data.
std::string mail_escaped(const std::string& character) {
  return character == "\n" ? "\r\n" : character;
}

bool is_ascii_except(const std::string& character, std::string_view except) {
  return character.size() == 1 && character[0] >= ' ' &&
         except.find(character) == std::string_view::npos;
}

std::string word_encoded(const std::string& character) {
  if (character == " " || character == "\n") return "_";
  if (is_ascii_except(character, "=?_")) return character;
  std::string encoded;
  for (const char byte : character) {
    encoded += fmt::format("={:02X}", static_cast<unsigned char>(byte));
  }
  return encoded;
}

/// RFC 2047, which libcurl lacks, unless the subject is short and simple. No encoded word may end
/// within a character.
std::string subject_header(const std::string& subject) {
  constexpr std::string_view name = "Subject: ";
  constexpr std::string_view opening = "=?UTF-8?Q?";
  constexpr std::string_view closing = "?=";
  constexpr auto word_limit = mail_line_limit - name.size() - opening.size() - closing.size();
  const auto characters = fitted(subject, mail_subject_limit);
  const auto is_simple = [](const auto& character) { return is_ascii_except(character, "="); };
  if (std::ranges::all_of(characters, is_simple) &&
      name.size() + characters.size() <= mail_line_limit) {
    return fmt::format("{}{}", name, joined(characters));
  }

  std::vector<std::string> words(1);
  for (const auto& character : characters) {
    const auto encoded = word_encoded(character);
    if (words.back().size() + encoded.size() > word_limit) words.emplace_back();
    words.back() += encoded;
  }
  for (auto& word : words) word = fmt::format("{}{}{}", opening, word, closing);
  return fmt::format("{}{}", name, fmt::join(words, "\r\n "));
}

}  // namespace

Message slack_message(const Notice& notice) {
  const auto escaped = [](const std::string& text) {
    return joined(fitted(text, slack_limit, slack_escaped));
  };
  // The channel shows the block, where a bare URL stays text. Push notifications show "text".
  const Json shown{{"type", "plain_text"}, {"text", escaped(whole_text(notice))}, {"emoji", false}};
  return {ccguard::to_text({{"text", escaped(notice.subject)},
                            {"mrkdwn", false},
                            {"unfurl_links", false},
                            {"unfurl_media", false},
                            {"blocks", Json::array({{{"type", "section"}, {"text", shown}}})}})};
}

Message discord_message(const Notice& notice) {
  // Discord has no plain text, but it makes no link and no markup within a code block.
  constexpr std::string_view opening = "```\n";
  constexpr std::string_view closing = "\n```";
  constexpr int suppress_embeds = 1 << 2;
  const auto room = discord_limit - opening.size() - closing.size();
  const auto text = joined(fitted(whole_text(notice), room, discord_escaped));
  return {ccguard::to_text({{"content", fmt::format("{}{}{}", opening, text, closing)},
                            {"allowed_mentions", {{"parse", Json::array()}}},
                            {"flags", suppress_embeds}})};
}

Message mail_message(const Notice& notice, const MailRoute& route, ccguard::Instant now) {
  const auto utc = fmt::gmtime(ccguard::whole_seconds(now.time_since_epoch()));
  Message mail{joined(fitted(notice.body, mail_body_limit, mail_escaped)),
               {fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} +0000", utc),
                fmt::format("From: cctask <{}>", route.from),
                fmt::format("To: {}", fmt::join(route.to, ",\r\n ")),
                subject_header(notice.subject), "Auto-Submitted: auto-generated"}};
  const auto id = ccguard::fingerprint(joined(mail.headers) + mail.body);
  mail.headers.push_back(fmt::format("Message-ID: <{}.{}>", id, route.from));
  return mail;
}

}  // namespace cctask
