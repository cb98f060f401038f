#include "checks/docs/claim.hpp"

#include <set>

#include "engine/text/text_rule.hpp"

namespace gatehouse::docs {
namespace {

struct Statement {
  std::string text;
  std::string path;
  size_t line = 0;
  bool is_waived = false;
};

/// Where `name` stands, other than as part of a longer one.
std::optional<std::string_view> find_name(std::string_view text, std::string_view name) {
  const auto continues = [hyphens = contains(name, "-")](char c) {
    return is_identifier_byte(c) || (hyphens && c == '-');
  };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !continues(text[at - 1]) || !continues(name.front())) &&
        (end == text.size() || !continues(text[end]) || !continues(name.back()))) {
      return text.substr(at, name.size());
    }
  }
  return std::nullopt;
}

/// Finds what the first group captures, or else the whole match.
class Capture {
 public:
  explicit Capture(const Node& pattern) : pattern_(concat("(?m)(", pattern.text, ')')) {}

  std::vector<Statement> in(const content::Text& text) const {
    std::map<size_t, std::string> found;
    const std::string_view bytes = text.bytes();
    // Prose is wrapped anywhere, so a statement may also run over one line break.
    const std::string unwrapped = text.is_markdown() ? replace_all(bytes, "\n", " ") : "";
    for (const std::string_view version : {bytes, std::string_view(unwrapped)}) {
      for (const Views& groups : pattern_.all_groups(version)) {
        const auto group =
            std::find_if_not(groups.begin() + 1, groups.end(), std::mem_fn(&std::string_view::empty));
        const std::string_view value = group != groups.end() ? *group : groups.front();
        const auto breaks_in = [&](std::string_view part) {
          return std::ranges::count(bytes.substr(offset_in(version, part), part.size()), '\n');
        };
        if (!value.empty() &&
            (version.data() == bytes.data() || (breaks_in(groups.front()) == 1 && breaks_in(value) == 0))) {
          found.emplace(offset_in(version, value), trim(value));
        }
      }
    }
    std::vector<Statement> statements;
    statements.reserve(found.size());
    for (const auto& [offset, value] : found) {
      statements.push_back({value, text.path(), text.line_of(bytes.substr(offset))});
    }
    return statements;
  }

 private:
  Pattern pattern_;
};

/// Prose writes 4,096 where code has 4096 or 4_096.
std::string plain_value(std::string value) {
  static const Pattern grouped(R"(\d{1,3}(?:[,_']\d{3})+)");
  if (grouped.matches_all_of(value)) {
    std::erase_if(value, [](char c) { return !is_digit(c); });
  }
  return value;
}

class ClaimTest {
 public:
  ClaimTest(const Node& claim, const git::Repository& repository, const git::Tree& tree)
      : claim_(claim), repository_(repository), tree_(tree) {}

  std::vector<Finding> run() && {
    const std::vector<Statement> statements = read_statements();
    if (!statements.empty()) {
      claim_["equals"] ? compare_values(statements) : look_up_symbols(statements);
    }
    return std::move(findings_);
  }

 private:
  std::string listed(const char* key) const { return join(claim_[key].texts(), ", "); }

  void add(std::string_view kind, const std::string& message, std::string hint, const Statement& where) {
    findings_.push_back({.code = concat("claims/", kind),
                         .message = concat(claim_.key, ": ", message),
                         .hint = std::move(hint),
                         .path = where.path,
                         .line = where.line,
                         .level = level_of(claim_["level"]),
                         .fingerprint_key = concat(claim_.key, message)});
  }

  void add_stale(const std::string& message) {
    add("stale", message, "a claim that matches nothing checks nothing; correct or remove it in the policy",
        {"", std::string(policy_file_name)});
  }

  /// False, and the claim is stale, if `key` matches no file.
  bool read(const char* key, const std::function<void(const content::Text&)>& visit) {
    const Globs wanted(claim_[key].texts());
    // A doc is no evidence for itself, and neither is the claim.
    const Globs unfit(std::string_view(key) == "in" && !claim_["equals"] ? claim_["doc"].texts() : Strings{});
    Strings paths;
    git::Oids objects;
    for (const git::Entry& entry : tree_.entries()) {
      if (entry.is_file() && wanted.matches(entry.path) && !unfit.matches(entry.path) &&
          (claim_["equals"] || entry.path != policy_file_name)) {
        paths.push_back(entry.path);
        objects.push_back(entry.oid);
      }
    }
    repository_.read_texts(objects, [&](size_t index, std::string_view bytes) {
      visit(content::Text(paths[index], replace_all(without_bom(bytes), "\r\n", "\n")));
    });
    if (paths.empty()) {
      add_stale(concat("no file matches ", listed(key)));
    }
    return !paths.empty();
  }

  std::vector<Statement> read_statements() {
    std::vector<Statement> statements;
    const auto says = claim_["says"] ? std::make_unique<Capture>(claim_["says"]) : nullptr;
    const Strings symbols = says               ? Strings{}
                            : claim_["symbol"] ? claim_["symbol"].texts()
                                               : Strings{claim_.key};
    const bool has_doc = read("doc", [&](const content::Text& text) {
      const size_t first = statements.size();
      if (says) {
        std::ranges::move(says->in(text), std::back_inserter(statements));
      }
      for (const std::string& symbol : symbols) {
        if (const auto found = find_name(text.bytes(), symbol)) {
          statements.push_back({symbol, text.path(), text.line_of(*found)});
        }
      }
      for (size_t i = first; i < statements.size(); ++i) {
        content::TextFinding fault{.kind = claim_.key, .message = "", .line = statements[i].line};
        statements[i].is_waived = !stands(fault, "claims", text);
      }
    });
    if (has_doc && says && statements.empty()) {
      add_stale(concat("`says` matches nothing in ", listed("doc")));
    }
    for (const std::string& symbol : has_doc ? symbols : Strings{}) {
      if (std::ranges::find(statements, symbol, &Statement::text) == statements.end()) {
        add_stale(concat(symbol, " is not named in ", listed("doc")));
      }
    }
    std::erase_if(statements, std::mem_fn(&Statement::is_waived));
    return statements;
  }

  void look_up_symbols(std::vector<Statement> missing) {
    const bool has_code = read("in", [&missing](const content::Text& text) {
      const Lazy<std::string> code([&text] {
        return text.language() != nullptr ? without_comments(text.bytes(), *text.language())
                                          : std::string(text.bytes());
      });
      std::erase_if(missing, [&](const Statement& symbol) {
        return contains(text.bytes(), symbol.text) && find_name(*code, symbol.text);
      });
    });
    for (const Statement& symbol : has_code ? missing : std::vector<Statement>()) {
      add("missing-symbol", concat(symbol.text, " is not in the code of ", listed("in")),
          "bring the doc in line with the code", symbol);
    }
  }

  void compare_values(const std::vector<Statement>& statements) {
    const Capture equals(claim_["equals"]);
    std::vector<Statement> truths;
    const bool has_source = read("in", [&](const content::Text& text) {
      // A value that is commented out counts only where there is no other.
      const std::string code =
          text.language() != nullptr ? without_comments(text.bytes(), *text.language()) : "";
      const auto in_code = equals.in(content::Text(text.path(), Pattern("(?m) +$").replace_all(code, "")));
      if (const auto found = in_code.empty() ? equals.in(text) : in_code; !found.empty()) {
        truths.push_back(found.front());
      }
    });
    if (has_source && truths.empty()) {
      add_stale(concat("`equals` matches nothing in ", listed("in")));
    }
    for (const Statement& said : statements) {
      const auto other = std::ranges::find_if(truths, [&said](const Statement& truth) {
        return plain_value(truth.text) != plain_value(said.text);
      });
      if (other != truths.end()) {
        add("wrong-value", concat("the doc says ", said.text, ", but ", other->path, " has ", other->text),
            "bring the doc in line with the code", said);
      }
    }
  }

  const Node& claim_;
  const git::Repository& repository_;
  const git::Tree& tree_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> test_claim(const Node& claim, const git::Repository& repository, const git::Tree& tree) {
  return ClaimTest(claim, repository, tree).run();
}

}  // namespace gatehouse::docs
