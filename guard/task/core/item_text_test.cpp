#include "guard/task/core/item_text.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdio>

#include "guard/wire/text.hpp"

namespace cctask {
namespace {

using ccguard::shell_quoted;

/// What `command` prints, and its status unless that is 0.
std::string printed_by(const std::string& command) {
  FILE* const pipe =
      popen((command + " 2>&1 </dev/null").c_str(), "r");  // NOLINT: a shell is the point.
  if (pipe == nullptr) return "no shell";
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  const int status = pclose(pipe);
  return status == 0 ? output : fmt::format("{}status {}", output, status);
}

/// `p` prints each of its arguments in brackets. `@` in `expected` stands for the item.
void expect_prints(const std::string& script, std::string_view expected) {
  const auto filled = with_item_reference(script);
  ASSERT_TRUE(filled) << script << ": " << filled.error();
  for (const char* item : {"a  b.js", "/*", R"(it's "x" \ \\ \n)", "$(echo no) `echo no` $0; }) #",
                           "one\nE\ntwo", "--help", "{item}", "é\xFF"}) {
    std::string wanted;
    for (const char character : expected) {
      wanted += character == '@' ? std::string{item} : std::string{character};
    }
    // /bin/sh is dash on some systems, and bash on others.
    for (const char* shell : {"/bin/sh", "bash --posix"}) {
      EXPECT_EQ(printed_by(fmt::format("{}={} {} -c {}", item_variable, shell_quoted(item), shell,
                                       shell_quoted("p() { printf '[%s]' \"$@\"; }\n" + *filled))),
                wanted)
          << shell << ": " << *filled;
    }
  }
}

TEST(ItemReference, IsOneWordInAnyQuotes) {
  expect_prints(R"(p {item} "{item}" '{item}' a{item}{item}.b)", "[@][@][@][a@@.b]");
  expect_prints(R"(p "it's {item}" 'a "{item}' \'{item} \"{item} "\"{item}\\{item}")",
                R"([it's @][a "@]['@]["@]["@\@])");
  expect_prints("x=1 y={item}; p $x{item} \"$x{item}\" \"$y\" \\\n{item}", "[1@][1@][@][@]");
}

TEST(ItemReference, IsNotMisledByAComment) {
  expect_prints("# don't\np {item} # \"{item} `\np '{item}';#'\np {item}", "[@][@][@]");
  expect_prints("p a#'{item}' $#'{item}' ''#{item} \"$(p)\"#{item}", "[a#@][0@][#@][[]#@]");
  expect_prints("p `: # don't` {item} \\\n# don't\np {item}", "[@][@]");
}

TEST(ItemReference, IsBareInAHereDocument) {
  expect_prints("cat <<E; p {item}\n# don't {item} '{item}' \"{item}\"\nE\np {item}",
                "# don't @ '@' \"@\"\n[@][@]");
  expect_prints("cat <<-E; cat << F\n\t{item}\n\tE\n$(p {item}) `p {item}` ${x:-{item}}\nF",
                "@\n[@] [@] @\n");
  expect_prints("cat <<E\na\\\nE\n'{item}\nE\np {item}", "aE\n'@\n[@]");
  expect_prints("cat <<'E'; cat <<\\F\ndon't $( \\\nE\n\"\nF\np {item}", "don't $( \\\n\"\n[@]");
  expect_prints("p $((1 << (2))) '<<E'\np {item}", "[4][<<E][@]");
}

TEST(ItemReference, StartsAfreshInASubstitution) {
  expect_prints(R"~(x=`p {item}`; p "$x" "`p {item} '{item}' "{item}"` {item}")~",
                "[[@]][[@][@][@] @]");
  expect_prints(R"~(p "$(p {item} "$( (p '{item}'); p {item})" ')') {item}")~",
                "[[@][[@][@]][)] @]");
  expect_prints(R"~(p "$(p case {item}) {item}" "`p \`p\``{item}")~", "[[case][@] @][[[]]@]");
}

TEST(ItemReference, IsNotMisledByThePatternsOfACase) {
  expect_prints("case {item} in a) ;; {item}) p {item};; esac; case /x in {item}) p no; esac",
                "[@]");
  expect_prints(R"~(p "$(case a in (b) ;; (a) p {item};; esac) {item}")~", "[[@] @]");
#ifndef __APPLE__  // The bash 3.2 of macOS is itself misled.
  expect_prints(R"~(p "$(if :; then case a in b) ;; a) p {item};; esac; fi) {item}")~", "[[@] @]");
#endif
}

TEST(ItemReference, CanBeADefault) {
  expect_prints(R"(p ${x:-{item}} "${x-{item}}" ${x:-'{item}'} "${x:-"{item}"}" "${0:+'{item}'}")",
                "[@][@][@][@]['@']");
  expect_prints(R"(x=a; p "${x#'"'}" ${#x} ${y:- #} {item})", "[a][1][#][@]");
}

TEST(ItemReference, LeavesTheUsersOwnVariableAndAnEscapedPlaceholder) {
  expect_prints(R"(item=mine; p ${item} "${item}" '${item}' "\${item}" \{item} {item})",
                "[mine][mine][${item}][${item}][{item}][@]");
}

TEST(ItemReference, CanBeAnArgumentOfAnotherShell) {
  expect_prints(R"(sh -c 'printf %s "$1"' sh {item})", "@");
}

TEST(ItemReference, IsRefusedWhereItCouldGiveAnotherName) {
  for (const auto& [script, where] : std::vector<std::pair<const char*, const char*>>{
           {"cat <<'E'\n{item}\nE", "quoted here-document"},
           {"cat <<\\E\n{item}\nE", "quoted here-document"},
           {"cat <<{item}\na\n{item}", "delimiter"},
           {"p $(((1) + {item}))", "arithmetic"},
           {"(({item}))", "arithmetic"},
           {"p ${x:={item}}", "${...}"},
           {"p \"${x#{item}}\"", "${...}"},
           {"p ${{item}%.js}", "${...}"},
           {R"(p `p \`p {item}\``)", "backticks"},
           {R"(p "`p \"{item}\"`")", "backticks"},
           {R"(p "a\{item}")", "backslash"},
           {"p $'{item}'", "$'...'"},
           {R"(p $'\'' {item} \')", "$'...'"},
           {"p '{item}", "unclosed"},
           {"p $(p {item}", "unclosed"},
           {"p `p {item}", "unclosed"},
           {"eval p {item}", "as code"},
           {"trap 'p {item}' EXIT", "as code"},
           {"env /bin/sh -ec 'p {item}'", "as code"}}) {
    const auto filled = with_item_reference(script);
    ASSERT_FALSE(filled) << script;
    EXPECT_THAT(filled.error(), ::testing::HasSubstr(where)) << script;
    EXPECT_THAT(filled.error(), ::testing::HasSubstr(R"(write "$CCTASK_ITEM")"));
  }
}

TEST(ItemReference, AScriptWithNoPlaceholderIsLeftToTheShell) {
  EXPECT_EQ(with_item_reference("p 'a $("), "p 'a $(");
}

TEST(ItemAsOption, InAScript) {
  for (const char* script :
       {"python3 -m py_compile {item}", "p '{item}'", "p \"\"{item}.js", "p -- a; p {item}",
        "p -- a | p {item}", "p -- \"$(p {item})\"", "p $(p --) {item}", "p `p {item}`",
        "p {item} --", "p $x{item}", "p ${x:-{item}}", "p \\\n{item}", "grep -c a {item}"}) {
    EXPECT_TRUE(may_be_read_as_option(script)) << script;
  }
  for (const char* script : {"", "p -- {item}", "p '--' a 2>&1 \"{item}\"", "p ./{item}",
                             "p --file={item}", "p \"a {item}\"", "p <{item}", "p # {item}",
                             "p ${item}", "cat <<E\n{item}\nE", "sh -c 'p -- \"$1\"' sh {item}"}) {
    EXPECT_FALSE(may_be_read_as_option(script)) << script;
  }
}

TEST(ItemAsOption, InTheWordsOfACommand) {
  using Words = std::vector<std::string>;
  for (const auto& words :
       {Words{"p", "{item}"}, Words{"p", "{item}.js", "--"}, Words{"wc", "-c", "a", "{item}"},
        Words{"sh", "port.sh", "{item}"}, Words{"sh", "port.sh", "-c", "a", "{item}"}}) {
    EXPECT_TRUE(may_be_read_as_option(words)) << ::testing::PrintToString(words);
  }
  for (const auto& words : {Words{}, Words{"p", "--", "{item}"}, Words{"p", "./{item}"},
                            Words{"sh", "-c", "p", "name", "{item}"},
                            Words{"bash", "-o", "pipefail", "-c", "p", "name", "{item}"},
                            Words{"env", "/bin/bash", "-ec", "p", "{item}"}}) {
    EXPECT_FALSE(may_be_read_as_option(words)) << ::testing::PrintToString(words);
  }
}

TEST(SafeName, KeepsWhatIsHarmless) {
  EXPECT_EQ(safe_name("src/é-1.test.js"), "src_é-1.test.js");
  EXPECT_EQ(safe_name("yarn.lock"), "yarn_lock");
}

TEST(SafeName, IsAShortPartOfARefThatGitAccepts) {
  for (const auto& name : std::vector<std::string>{
           "", ".", "..", "a.", "a..", "a...b", ".a", "-a", "@", "a@{1}", "a.lock", ".lock",
           "a.lock.", "a.lock/b", "a ~^:?*[\\\x7F\n", std::string(179, 'a') + ".b",
           std::string(175, 'a') + ".locked", std::string(300, '\x80')}) {
    const auto safe = safe_name(name);
    EXPECT_EQ(printed_by("git check-ref-format " + shell_quoted("refs/a/" + safe)), "") << safe;
    EXPECT_LT(safe.size(), 184U);
  }
}

}  // namespace
}  // namespace cctask
