#include "git/history.hpp"

#include "base/unicode.hpp"
#include "git/invocation.hpp"

namespace gatehouse::git {
namespace {

/// Like `git log`, this leaves a commit as it is if it is not valid in the encoding that it declares.
std::string commit_in_utf8(const std::string& raw) {
  constexpr std::string_view label = "\nencoding ";
  const size_t header = std::string_view(raw).substr(0, raw.find("\n\n")).find(label);
  return header == std::string_view::npos
             ? raw
             : reencoded(raw, std::string(first_line(raw.substr(header + label.size()))), "UTF-8")
                   .value_or(raw);
}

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

Lazy<Identity> configured_identity(const char* name, const CommitEncoding& encoding) {
  return Lazy<Identity>([name, encoding] {
    const ProcessResult reply = run_here({"var", name});
    if (!reply.ok()) {
      throw UnknownIdentity();
    }
    return Identity::parse(encoding.decode(reply.out));
  });
}

}  // namespace

Identity Identity::parse(std::string_view text) {
  const size_t open = std::min(text.find('<'), text.size());
  const std::string_view rest = text.substr(std::min(open + 1, text.size()));
  return {std::string(trim(text.substr(0, open))), std::string(trim(rest.substr(0, rest.find('>'))))};
}

std::string Identity::github_login() const {
  const size_t at = email.find('@');
  const size_t start = email.find('+') < at ? email.find('+') + 1 : 0;
  return contains(lower(email), "@users.noreply.") ? email.substr(start, at - start) : "";
}

Commit pending_commit(std::string message, const CommitEncoding& encoding) {
  Commit commit;
  commit.message = std::move(message);
  commit.author = configured_identity("GIT_AUTHOR_IDENT", encoding);
  commit.committer = configured_identity("GIT_COMMITTER_IDENT", encoding);
  commit.is_merge = Lazy<bool>([] {
    const bool amends = Invocation::of_ancestor().value_or(Invocation()).amends;
    return run_here({"rev-parse", "--verify", "--quiet", amends ? "HEAD^2" : "MERGE_HEAD"}).ok();
  });
  return commit;
}

Range commits_since(const Repository& repository, const Oid& head, const Oids& old) {
  const std::string reply = repository.run({"rev-list", "--boundary", "--topo-order", "--reverse", "--stdin"},
                                           range_lines({head}, old));

  Oids added;
  Oids boundary;
  for (const std::string_view line : split(reply, '\n')) {
    if (line.starts_with('-')) {
      boundary.emplace_back(line.substr(1));
    } else {
      added.emplace_back(line);
    }
  }
  return range_of(repository, added, added.empty() ? Oids{head} : boundary);
}

Range range_of(const Repository& repository, const Oids& added, const Oids& boundary) {
  Range range;
  range.bases = independent_commits(repository, boundary);
  const Strings raw = repository.read(added);
  for (size_t i = 0; i < added.size(); ++i) {
    range.commits.push_back(parse_commit(added[i], commit_in_utf8(raw[i])));
  }
  return range;
}

Peeled peel(const Repository& repository, const Oid& object) {
  constexpr std::string_view label = "object ";
  Peeled peeled{.tags = {}, .object = object};
  for (;;) {
    const std::string type = repository.run({"cat-file", "-t", peeled.object.hex});
    if (trim(type) != "tag") {
      peeled.is_blob = trim(type) == "blob";
      return peeled;
    }
    const std::string raw = repository.read({peeled.object}).front();
    peeled.tags.push_back({peeled.object, raw.substr(std::min(raw.find("\n\n"), raw.size() - 2) + 2)});
    peeled.object = Oid(first_line(raw).substr(label.size()));
  }
}

std::vector<std::pair<Oid, std::string>> messages_between(const Repository& repository, const Oid& base,
                                                          const Oid& head) {
  const ProcessResult reply =
      repository.try_run({"rev-list", "--topo-order", "--no-commit-header", "--encoding=UTF-8",
                          "--format=%x00%H%x00%B", head.hex, '^' + base.hex, "--"});
  const Views fields = split(reply.out, '\0');
  std::vector<std::pair<Oid, std::string>> messages;
  for (size_t i = 1; reply.ok() && i + 1 < fields.size(); i += 2) {
    messages.emplace_back(fields[i], fields[i + 1]);
  }
  return messages;
}

Oids independent_commits(const Repository& repository, const Oids& commits) {
  if (commits.size() < 2) {
    return commits;
  }
  Strings arguments{"merge-base", "--independent"};
  std::ranges::transform(commits, std::back_inserter(arguments), &Oid::hex);
  return oids_in_lines(repository.run(arguments));
}

std::optional<Oid> merge_base(const Repository& repository, const Oid& left, const Oid& right) {
  const ProcessResult reply = repository.try_run({"merge-base", left.hex, right.hex});
  return reply.ok() ? std::optional(Oid(trim(reply.out))) : std::nullopt;
}

Oids next_parents(const Repository& repository) {
  // MERGE_HEAD is a plain file under every ref format, and rev-parse would give only its first line.
  Oids parents = oids_in_lines(read_file(repository.git_dir() / "MERGE_HEAD").value_or(""));
  if (repository.head()) {
    parents.insert(parents.begin(), *repository.head());
  }
  return parents;
}

std::map<Oid, Strings> paths_by_commit(const Repository& repository, const Oids& commits) {
  const std::string reply = repository.run(
      {"diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "-c", "--no-renames"}, oid_lines(commits));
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

std::optional<std::map<std::string, Oid>> advertised_refs(const Repository& repository,
                                                          const std::string& url) {
  const ProcessResult reply =
      repository.with("GIT_TERMINAL_PROMPT", "0").try_run({"ls-remote", "--heads", "--tags", "--", url});
  std::map<std::string, Oid> tips;
  for (const std::string_view line : split(reply.out, '\n')) {
    const size_t tab = line.find('\t');
    tips.emplace(line.substr(tab + 1), line.substr(0, tab));
  }
  return reply.ok() ? std::optional(std::move(tips)) : std::nullopt;
}

bool is_ancestor(const Repository& repository, const std::string& older, const std::string& newer) {
  return repository.try_run({"merge-base", "--is-ancestor", "--", older, newer}).ok();
}

Oids parents_in_object(const Repository& repository, const Oid& commit) {
  constexpr std::string_view label = "parent ";
  const std::string object = repository.read({commit}).front();
  Oids parents;
  for (const std::string_view line : split(std::string_view(object).substr(0, object.find("\n\n")), '\n')) {
    if (line.starts_with(label)) {
      parents.emplace_back(line.substr(label.size()));
    }
  }
  return parents;
}

bool has_message_with(const Repository& repository, const Oid& head, const Oids& old,
                      const std::string& text) {
  return !repository
              .run({"rev-list", "-1", "-i", "-F", "--grep=" + text, "--stdin"}, range_lines({head}, old))
              .empty();
}

Strings recent_messages(const Repository& repository, size_t limit) {
  const std::string reply =
      repository.head()
          ? repository.run({"rev-list", "--no-merges", concat("--max-count=", limit), "--no-commit-header",
                            "--format=%x00%B", repository.head()->hex, "--"})
          : "";
  const Views messages = split(reply, '\0');
  return {messages.begin() + (messages.empty() ? 0 : 1), messages.end()};
}

Oids commits_changing(const Repository& repository, const Oid& base, const Oid& head,
                      const std::string& path) {
  return oids_in_lines(repository.run(
      {"rev-list", "--reverse", concat(base.hex, "..", head.hex), "--", ":(top,literal)" + path}));
}

std::optional<Oid> commit_adding(const Repository& repository, const std::string& revision,
                                 const std::string& text, const std::string& path) {
  const Oids commits =
      oids_in_lines(repository.run({"log", "--reverse", "--no-show-signature", "--no-patch", "--no-textconv",
                                    "--format=%H", "-S" + text, revision, "--", ":(top,literal)" + path}));
  return commits.empty() ? std::nullopt : std::optional(commits.front());
}

std::string trusted_signer_of(const Repository& repository, const Oid& commit) {
  const std::string reply =
      repository.run({"log", "-1", "--no-show-signature", "--no-patch", "--format=%G?%GS", commit.hex, "--"});
  return std::string(reply.starts_with('G') ? first_line(reply).substr(1) : "");
}

std::optional<std::string> fetch(const Repository& repository, const Strings& options,
                                 const std::string& remote, const Strings& wanted) {
  const Strings command{"fetch",        "--quiet",   "--no-tags", "--no-recurse-submodules",
                        "--no-auto-gc", "--no-prune"};
  const ProcessResult reply =
      repository.with("GIT_TERMINAL_PROMPT", "0").try_run(command + options + Strings{remote} + wanted);
  return reply.ok() ? std::nullopt : std::optional(std::string(first_line(reply.err)));
}

}  // namespace gatehouse::git
