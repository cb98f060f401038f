#include "engine/change.hpp"

#include "base/shell.hpp"
#include "git/index.hpp"

namespace gatehouse {
namespace {

using Files = std::vector<git::ChangedFile>;

Change between(Change::Kind kind, const git::Repository& repository, const git::Oids& bases,
               const std::optional<git::Oid>& head) {
  Change change;
  change.kind = kind;
  change.repository = Lazy<git::Repository>::of(repository);
  change.bases = bases;
  change.build_bases = Lazy<git::Oids>::of(bases);
  change.head = head;
  change.tree = Lazy<git::Tree>([opened = change.repository, head] { return git::Tree(*opened, head); });
  change.files =
      Lazy<Files>([opened = change.repository, bases, head] { return changed_files(*opened, bases, head); });
  if (!bases.empty()) {
    change.gate_base = Lazy<std::optional<git::Oid>>::of(bases.front());
  }
  return change;
}

}  // namespace

Strings Sending::branches() const {
  Strings names;
  std::ranges::transform(refs, std::back_inserter(names), &Ref::branch);
  return names;
}

const Sending::Ref* Sending::find(const std::string& branch, const git::Branches& all) const {
  auto found = std::ranges::find(refs, branch, &Ref::branch);
  if (found == refs.end()) {
    found =
        std::ranges::find_if(refs, [&](const Ref& ref) { return all.named_by(ref.local_side) == branch; });
  }
  return found != refs.end() ? &*found : nullptr;
}

std::string Proposal::label_among(const Strings& wanted) const {
  // Projects group their labels, as in "type: bug" and "kind/bug".
  const auto is_same = [](const std::string& name, const std::string& label) {
    return includes(Strings{lower(trim(label)), lower(trim(label.substr(label.find_last_of(":/") + 1)))},
                    lower(name));
  };
  const auto found = std::ranges::find_first_of(wanted, labels, is_same);
  return found != wanted.end() ? *found : "";
}

bool Proposal::is_by_one_of(const Strings& logins) const {
  return std::ranges::any_of(logins, [this](const std::string& login) {
    return lower(login) == lower(author) || (lower(login) == "bots" && author.ends_with("[bot]"));
  });
}

Change Change::of_message(std::string message, bool in_repository) {
  Change change;
  change.kind = Kind::message;
  change.commits = {git::pending_commit(std::move(message))};
  change.repository = Lazy<git::Repository>(git::Repository::discover);
  if (in_repository) {
    change.files = Lazy<Files>([opened = change.repository] { return *of_index(*opened).files; });
  }
  return change;
}

Change Change::of_index(const git::Repository& repository, std::optional<git::Oids> bases) {
  return between(Kind::staged, repository, bases ? *bases : next_parents(repository), std::nullopt);
}

Change Change::of_range(const git::Repository& repository, const git::Oid& head, git::Range range) {
  Change change = between(Kind::range, repository, range.bases, head);
  change.commits = std::move(range.commits);
  return change;
}

Change Change::of_whole_tree(const git::Repository& repository, const std::optional<git::Oid>& head) {
  return between(Kind::whole_tree, repository, {}, head);
}

std::optional<git::Oid> Change::start() const try {
  // What another branch has published is still new to a mainline.
  const bool is_pull_request = *fork && (*fork)->from != published_fork;
  return is_pull_request || (*fork && !*gate_base) ? (*fork)->commit : *gate_base;
} catch (const Blocked&) {
  return *gate_base;
}

std::string Change::fix_hint(const Strings& paths, std::string_view program) const {
  std::string command = concat(program, " fix");
  if (kind == Kind::staged) {
    if (!git::index_is_provisional() || paths.empty()) {
      return concat(git::index_is_provisional() ? "stage your edits and " : "", "run `", command, "`");
    }
    std::string words;
    for (const std::string& path : paths) {
      words += concat(' ', shell_quote(variable("GIT_PREFIX").empty() ? path : ":/" + path));
    }
    return concat("run `git add --", words, " && ", command, "`");
  }
  for (const git::Oid& base : bases) {
    command += concat(" --base ", base.brief());
  }
  const bool checked_out = !head || is_for_author || head == repository->head();
  return concat(checked_out ? "" : concat("check out the branch at ", head->brief(), ", "), "run `", command,
                bases.empty() ? " --all" : "", "` and commit the result");
}

std::string Change::reword_hint(const git::Commit& commit) const {
  if (!commit.oid) {
    return "";
  }
  if (commit.oid == head && (is_for_author || head == repository->head())) {
    return "`git commit --amend`";
  }
  return concat("`git rebase -i ", bases.size() > 1 || *commit.is_merge ? "--rebase-merges " : "",
                bases.empty() ? "--root" : commit.oid->brief() + "^", "`");
}

Change change_since(const git::Repository& repository, const git::Oid& base, const std::string& base_name,
                    const git::Oid& head) {
  const git::Fork fork{require_whole_range(repository, base, head), base_name};
  Change change = Change::of_range(repository, head, commits_since(repository, head, {base}));
  change.fork = Lazy<std::optional<git::Fork>>::of(fork);
  return change;
}

}  // namespace gatehouse
