#include "git/history.hpp"

#include "base/error.hpp"
#include "git/invocation.hpp"

namespace gatehouse::git {
namespace {

Commit parse_commit(const Oid& oid, std::string_view raw) {
  const size_t blank = std::min(raw.find("\n\n"), raw.size());
  Commit commit;
  commit.oid = oid;
  commit.message = raw.substr(std::min(blank + 2, raw.size()));
  int parents = 0;
  for (const std::string_view header : split(raw.substr(0, blank), '\n')) {
    const std::string_view name = header.substr(0, header.find(' '));
    if (name == "parent") {
      ++parents;
    } else if (name == "author" || name == "committer") {
      (name == "author" ? commit.author : commit.committer) =
          Lazy<Identity>::of(Identity::parse(header.substr(name.size())));
    } else if (name == "gpgsig" || name == "gpgsig-sha256") {
      commit.is_signed = true;
    }
  }
  commit.is_merge = Lazy<bool>::of(parents > 1);
  return commit;
}

Lazy<Identity> configured_identity(const char* name) {
  return Lazy<Identity>([name] {
    const Completed reply = run_here({"var", name});
    if (!reply.ok()) {
      throw Blocked("git does not know who you are; set user.name and user.email with `git config`");
    }
    return Identity::parse(reply.out);
  });
}

Oids oid_lines(std::string_view text) {
  const Views lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

Strings trunk_names(const std::string& prefix, const std::string& name) {
  return name.empty() ? Strings{prefix + "HEAD", prefix + "main", prefix + "master"} : Strings{prefix + name};
}

std::optional<Oid> first_commit(const Repository& repository, const Strings& revisions) {
  for (auto& commit : repository.find_commits(revisions)) {
    if (commit) {
      return commit;
    }
  }
  return std::nullopt;
}

}  // namespace

Identity Identity::parse(std::string_view text) {
  const size_t open = std::min(text.find('<'), text.size());
  const std::string_view rest = text.substr(std::min(open + 1, text.size()));
  return {std::string(trim(text.substr(0, open))), std::string(trim(rest.substr(0, rest.find('>'))))};
}

Commit pending_commit(std::string message) {
  Commit commit;
  commit.message = std::move(message);
  commit.author = configured_identity("GIT_AUTHOR_IDENT");
  commit.committer = configured_identity("GIT_COMMITTER_IDENT");
  commit.is_merge = Lazy<bool>([] {
    const bool amends = Invocation::of_ancestor().value_or(Invocation()).amends;
    return run_here({"rev-parse", "--verify", "--quiet", amends ? "HEAD^2" : "MERGE_HEAD"}).ok();
  });
  return commit;
}

Range commits_since(const Repository& repository, const Oid& head, const Oids& old, Published published) {
  std::string request = concat(head.hex, '\n');
  for (const Oid& commit : old) {
    request += concat('^', commit.hex, '\n');
  }
  Strings arguments{"rev-list", "--boundary", "--topo-order", "--reverse", "--stdin"};
  if (published == Published::left_out) {
    arguments.insert(arguments.end(), {"--not", "--remotes"});
  }
  const std::string reply = repository.run(arguments, request);

  Range range;
  Oids added;
  for (const std::string_view line : split(reply, '\n')) {
    if (line.starts_with('-')) {
      range.bases.emplace_back(line.substr(1));
    } else {
      added.emplace_back(line);
    }
  }
  range.bases = added.empty() ? Oids{head} : newest_of(repository, range.bases);
  const Strings raw = repository.read(added);
  for (size_t i = 0; i < added.size(); ++i) {
    range.commits.push_back(parse_commit(added[i], raw[i]));
  }
  return range;
}

std::vector<std::pair<Oid, std::string>> messages_between(const Repository& repository, const Oid& base,
                                                          const Oid& head) {
  const Completed reply =
      repository.attempt({"rev-list", "--topo-order", "--no-commit-header", "--encoding=UTF-8",
                          "--format=%x00%H%x00%B", head.hex, '^' + base.hex, "--"});
  const Views fields = split(reply.out, '\0');
  std::vector<std::pair<Oid, std::string>> messages;
  for (size_t i = 1; reply.ok() && i + 1 < fields.size(); i += 2) {
    messages.emplace_back(fields[i], fields[i + 1]);
  }
  return messages;
}

Oids newest_of(const Repository& repository, const Oids& commits) {
  if (commits.size() < 2) {
    return commits;
  }
  Strings arguments{"merge-base", "--independent"};
  std::ranges::transform(commits, std::back_inserter(arguments), &Oid::hex);
  return oid_lines(repository.run(arguments));
}

std::optional<Oid> merge_base(const Repository& repository, const Oid& left, const Oid& right) {
  const Completed reply = repository.attempt({"merge-base", left.hex, right.hex});
  return reply.ok() ? std::optional(Oid(trim(reply.out))) : std::nullopt;
}

Oids next_parents(const Repository& repository) {
  // MERGE_HEAD is a plain file under every ref format, and rev-parse would give only its first line.
  Oids parents = oid_lines(read_file(repository.git_dir() / "MERGE_HEAD").value_or(""));
  if (repository.head()) {
    parents.insert(parents.begin(), *repository.head());
  }
  return parents;
}

std::map<Oid, Strings> paths_by_commit(const Repository& repository, const Oids& commits) {
  std::string request;
  for (const Oid& commit : commits) {
    request += concat(commit.hex, '\n');
  }
  const std::string reply =
      repository.run({"diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "-c", "--no-renames"}, request);
  const Views records = split(reply, '\0');
  std::map<Oid, Strings> paths;
  Oid current;
  for (size_t i = 0; i < records.size(); ++i) {
    if (records[i].starts_with(':')) {
      paths[current].emplace_back(records.at(++i));
    } else {
      current = Oid(records[i]);
    }
  }
  return paths;
}

Oids advertised_commits(const Repository& repository, const std::string& url) {
  const Completed reply =
      repository.with("GIT_TERMINAL_PROMPT", "0").attempt({"ls-remote", "--heads", "--", url});
  Strings tips;
  for (const std::string_view line : split(reply.out, '\n')) {
    tips.emplace_back(line.substr(0, line.find('\t')));
  }
  Oids known;
  for (const auto& commit : repository.find_commits(tips)) {
    if (commit) {
      known.push_back(*commit);
    }
  }
  return known;
}

std::optional<Oid> remote_trunk(const Repository& repository, const std::string& remote,
                                const std::string& name) {
  Strings candidates = trunk_names(concat("refs/remotes/", remote, '/'), name);
  std::ranges::copy(trunk_names("refs/remotes/origin/", name), std::back_inserter(candidates));
  if (!name.empty()) {
    candidates.push_back("refs/remotes/" + name);
  }
  return first_commit(repository, candidates);
}

std::optional<Oid> trunk(const Repository& repository, const std::string& name) {
  const std::string remotes = repository.run({"remote"});
  const bool has_origin = includes(split(remotes, '\n'), "origin");
  if (auto found = remote_trunk(repository, has_origin ? "origin" : std::string(first_line(remotes)), name)) {
    return found;
  }
  return first_commit(repository, name.empty() ? Strings{"refs/heads/main", "refs/heads/master"}
                                               : Strings{"refs/heads/" + name, name});
}

}  // namespace gatehouse::git
