#include "git/graph.hpp"

namespace gatehouse::git {
namespace {

const Strings graph_command{"rev-list",         "--topo-order",
                            "--reverse",        "--no-commit-header",
                            "--encoding=UTF-8", "--format=%H %ct %at %P%x09%s",
                            "--stdin"};

Repository with_buffered_output(const Repository& repository) {
  return repository.with("GIT_FLUSH", "0");
}

}  // namespace

void Graph::prepare(const Repository& repository) {
  with_buffered_output(repository).prepare(graph_command);
}

void Graph::add(const Oids& tips) {
  const auto unknown = filtered<Oids>(
      tips, [this](const Oid& tip) { return find(tip) == nullptr && !requested_.contains(tip); });
  if (unknown.empty()) {
    return;
  }
  const std::string reply =
      with_buffered_output(*repository_).run(graph_command, range_lines(unknown, trunk_));
  requested_.insert(unknown.begin(), unknown.end());
  histories_.clear();
  for (const std::string_view line : split(reply, '\n')) {
    const size_t tab = line.find('\t');
    const Views fields = split(line.substr(0, tab), ' ');
    if (!positions_.emplace(fields.at(0), commits_.size()).second) {
      continue;
    }
    const Commit& commit = commits_.emplace_back(Commit{.oid = Oid(fields[0]),
                                                        .parents = {fields.begin() + 3, fields.end()},
                                                        .committed = parse_number(fields[1]).value_or(0),
                                                        .authored = parse_number(fields[2]).value_or(0),
                                                        .subject = std::string(line.substr(tab + 1))});
    union_parents_.push_back(union_parents_.size());
    children_.emplace_back();
    for (const Oid& parent : commit.parents) {
      if (find(parent) != nullptr) {
        children_[positions_.at(parent.hex)].push_back(commits_.size() - 1);
        const size_t own = root_of(union_parents_.size() - 1);
        const size_t theirs = component_of(parent);
        union_parents_[std::max(own, theirs)] = std::min(own, theirs);
      }
    }
  }
}

Graph Graph::without(const Oids& old) const {
  Graph smaller = *this;
  smaller.histories_.clear();
  append(smaller.trunk_, old);
  Oids waiting = old;
  // A remote-tracking ref may name an annotated tag.
  Strings unknown;
  for (const Oid& object : old) {
    if (find(object) == nullptr && !includes(trunk_, object)) {
      unknown.push_back(object.hex);
    }
  }
  for (const std::optional<Oid>& commit : repository_->find_commits(unknown)) {
    append(waiting, commit ? Oids{*commit} : Oids{});
  }
  while (!waiting.empty()) {
    const auto removed = smaller.positions_.extract(waiting.back().hex);
    waiting.pop_back();
    if (removed) {
      append(waiting, commits_[removed.mapped()].parents);
    }
  }
  return smaller;
}

const Graph::Commit* Graph::find(const Oid& commit) const {
  const auto found = positions_.find(commit.hex);
  return found != positions_.end() ? &commits_[found->second] : nullptr;
}

const Oids& Graph::history(const Oid& tip) const {
  const auto [entry, is_new] = histories_.try_emplace(tip.hex);
  if (is_new) {
    std::set<size_t> seen;
    for (Oids waiting{tip}; !waiting.empty();) {
      const auto found = positions_.find(waiting.back().hex);
      waiting.pop_back();
      if (found != positions_.end() && seen.insert(found->second).second) {
        append(waiting, commits_[found->second].parents);
      }
    }
    for (const size_t position : seen) {
      entry->second.push_back(commits_[position].oid);
    }
  }
  return entry->second;
}

Oids Graph::first_parent_history(const Oid& tip) const {
  Oids commits;
  for (const Commit* commit = find(tip); commit != nullptr;
       commit = commit->parents.empty() ? nullptr : find(commit->parents.front())) {
    commits.push_back(commit->oid);
  }
  return commits;
}

bool Graph::reaches(const Oid& tip, const Oid& commit) const {
  const auto position_of = [this](const Oid& known) { return positions_.at(known.hex); };
  return find(commit) != nullptr &&
         std::ranges::binary_search(history(tip), position_of(commit), {}, position_of);
}

Oids Graph::trunk_bases(const Oid& tip) const {
  Oids found = find(tip) == nullptr ? Oids{tip} : Oids{};
  for (const Oid& commit : history(tip)) {
    for (const Oid& parent : find(commit)->parents) {
      add_missing(found, find(parent) == nullptr ? Oids{parent} : Oids{});
    }
  }
  return found;
}

Oids Graph::descendants(const Oid& commit) const {
  Oids found;
  // Children come after their parents, so each position is taken once.
  for (std::set waiting{positions_.at(commit.hex)}; !waiting.empty();) {
    const size_t position = waiting.extract(waiting.begin()).value();
    found.push_back(commits_[position].oid);
    waiting.insert(children_[position].begin(), children_[position].end());
  }
  return found;
}

size_t Graph::component_of(const Oid& commit) const {
  return root_of(positions_.at(commit.hex));
}

size_t Graph::root_of(size_t position) const {
  while (union_parents_[position] != position) {
    position = union_parents_[position];
  }
  return position;
}

}  // namespace gatehouse::git
