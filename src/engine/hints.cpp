#include "engine/hints.hpp"

#include "base/environment.hpp"
#include "base/shell.hpp"
#include "git/index.hpp"

namespace gatehouse {

std::string fix_hint(const Change& change, const Strings& paths, std::string_view program) {
  std::string command = concat(program, " fix");
  if (change.kind == Change::Kind::staged) {
    if (!git::index_is_temporary() || paths.empty()) {
      return concat(git::index_is_temporary() ? "stage your edits and " : "", "run `", command, "`");
    }
    std::string words;
    for (const std::string& path : paths) {
      words += concat(' ', shell_quote(env_value("GIT_PREFIX").empty() ? path : ":/" + path));
    }
    return concat("run `git add --", words, " && ", command, "`");
  }
  for (const git::Oid& base : change.bases) {
    command += concat(" --base ", base.abbreviated());
  }
  const bool checked_out = !change.head || change.is_for_author || change.head == change.repository->head();
  return concat(checked_out ? "" : concat("check out the branch at ", change.head->abbreviated(), ", "),
                "run `", command, change.bases.empty() ? " --all" : "", "` and commit the result");
}

std::string reword_hint(const Change& change, const git::Commit& commit) {
  if (!commit.oid) {
    return "";
  }
  if (commit.oid == change.head && (change.is_for_author || change.head == change.repository->head())) {
    return "`git commit --amend`";
  }
  return concat("`git rebase -i ", change.bases.size() > 1 || *commit.is_merge ? "--rebase-merges " : "",
                change.bases.empty() ? "--root" : commit.oid->abbreviated() + "^", "`");
}

}  // namespace gatehouse
