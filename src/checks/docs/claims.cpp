#include "settings/claims.hpp"

#include "base/error.hpp"
#include "checks/content/ban.hpp"
#include "code/markdown.hpp"
#include "engine/subtract.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {
namespace {

using SymbolClaim = ClaimsSettings::Symbol;
using ValueClaim = ClaimsSettings::Value;

/// A symbol or a value, and the place where a file has it.
struct Mention {
  std::string text;
  std::string path;
  size_t line = 0;
};
using Mentions = std::vector<Mention>;

struct ClaimFailure {
  Finding finding;
  /// The claim matches nothing, as opposed to being false.
  bool is_stale = false;

  std::string key() const { return concat(finding.path, '\0', finding.fingerprint_key); }
};

/// The first occurrence of `name` that is not part of a longer name.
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

Pattern capturing(const std::string& expression) {
  return Pattern(concat("(?m)(", expression, ')'));
}

/// What the first group of each match captures, or else the whole match. `pattern` comes from capturing().
Mentions captures_in(const TextFile& file, const Pattern& pattern) {
  std::map<size_t, std::string> found;
  const std::string_view text = file.text();
  // Prose is wrapped anywhere, so a statement may also run over one line break.
  const std::string unwrapped = file.is_markdown() ? replace_all(text, "\n", " ") : "";
  for (const std::string_view version : {text, std::string_view(unwrapped)}) {
    for (const Views& groups : pattern.all_groups(version)) {
      const auto group =
          std::find_if_not(groups.begin() + 1, groups.end(), std::mem_fn(&std::string_view::empty));
      const std::string_view value = group != groups.end() ? *group : groups.front();
      const auto breaks_in = [&](std::string_view part) {
        return std::ranges::count(text.substr(offset_in(version, part), part.size()), '\n');
      };
      if (!value.empty() &&
          (version.data() == text.data() || (breaks_in(groups.front()) == 1 && breaks_in(value) == 0))) {
        found.emplace(offset_in(version, value), trim(value));
      }
    }
  }
  Mentions mentions;
  mentions.reserve(found.size());
  for (const auto& [offset, value] : found) {
    mentions.push_back({value, file.path(), file.line_of(text.substr(offset))});
  }
  return mentions;
}

/// Prose writes 4,096 where code has 4096 or 4_096.
std::string without_separators(std::string value) {
  static const Pattern grouped(R"(\d{1,3}(?:[,_']\d{3})+)");
  if (grouped.matches_all_of(value)) {
    std::erase_if(value, [](char c) { return !is_digit(c); });
  }
  return value;
}

/// Checks one claim against one tree.
class ClaimChecker {
 public:
  template <typename Claim>
  static std::vector<ClaimFailure> run(const Claim& claim, const git::Repository& repository,
                                       const git::Tree& tree) {
    ClaimChecker checker(claim.name, claim.level, repository, tree);
    checker.check(claim);
    return std::move(checker.failures_);
  }

 private:
  ClaimChecker(std::string name, Level level, const git::Repository& repository, const git::Tree& tree)
      : name_(std::move(name)), level_(level), repository_(repository), tree_(tree) {}

  void check(const SymbolClaim& claim) {
    const Strings symbols = !claim.says.empty()   ? Strings{}
                            : claim.symbol.is_set ? Strings(claim.symbol)
                                                  : Strings{name_};
    Mentions missing = read_docs(claim.doc, claim.says, symbols);
    const auto drop_defined = [&missing](const TextFile& file) {
      const Lazy<std::string> code([&file] {
        return file.language() != nullptr ? without_comments(file.text(), *file.language())
                                          : std::string(file.text());
      });
      std::erase_if(missing, [&](const Mention& symbol) {
        return contains(file.text(), symbol.text) && find_name(*code, symbol.text);
      });
    };
    // Neither the doc nor the claim in the policy shows that a symbol exists.
    const auto is_evidence = [docs = Globs(claim.doc)](const std::string& path) {
      return !docs.matches(path) && path != policy_file_name;
    };
    if (!missing.empty() && read(claim.in, drop_defined, is_evidence)) {
      for (const Mention& symbol : missing) {
        fail("missing-symbol", concat(symbol.text, " is not in the code of ", join(claim.in, ", ")), symbol);
      }
    }
  }

  void check(const ValueClaim& claim) {
    const Mentions stated = read_docs(claim.doc, claim.says, {});
    const Pattern equals = capturing(claim.equals);
    Mentions actual;
    const auto add_value = [&](const TextFile& file) {
      // A value that is commented out counts only if the file has no other.
      const std::string code =
          file.language() != nullptr ? without_comments(file.text(), *file.language()) : "";
      const Mentions in_code = captures_in({file.path(), Pattern("(?m) +$").replace_all(code, "")}, equals);
      if (const Mentions found = in_code.empty() ? captures_in(file, equals) : in_code; !found.empty()) {
        actual.push_back(found.front());
      }
    };
    if (!stated.empty() && read(claim.in, add_value) && actual.empty()) {
      fail_as_stale("`equals` matches nothing in " + join(claim.in, ", "));
    }
    for (const Mention& said : stated) {
      const auto other = std::ranges::find_if(actual, [&said](const Mention& value) {
        return without_separators(value.text) != without_separators(said.text);
      });
      if (other != actual.end()) {
        fail("wrong-value", concat("the doc says ", said.text, ", but ", other->path, " has ", other->text),
             said);
      }
    }
  }

  /// The mentions of `symbols` and the captures of `says`, except those that are waived.
  Mentions read_docs(const Strings& docs, const std::string& says, const Strings& symbols) {
    const auto pattern = says.empty() ? std::nullopt : std::optional(capturing(says));
    std::set<std::string> seen;
    Mentions kept;
    const bool has_doc = read(docs, [&](const TextFile& file) {
      Mentions mentions = pattern ? captures_in(file, *pattern) : Mentions{};
      for (const std::string& symbol : symbols) {
        if (const auto found = find_name(file.text(), symbol)) {
          mentions.push_back({symbol, file.path(), file.line_of(*found)});
        }
      }
      for (const Mention& mention : mentions) {
        seen.insert(mention.text);
        if (!is_waived(file, mention.line, ClaimsSettings::id, name_)) {
          kept.push_back(mention);
        }
      }
    });
    if (has_doc && pattern && seen.empty()) {
      fail_as_stale("`says` matches nothing in " + join(docs, ", "));
    }
    for (const std::string& symbol : symbols) {
      if (has_doc && !seen.contains(symbol)) {
        fail_as_stale(concat(symbol, " is not named in ", join(docs, ", ")));
      }
    }
    return kept;
  }

  /// If no file matches, the claim is stale and this returns false.
  bool read(const Strings& patterns, const std::function<void(const TextFile&)>& visit,
            const std::function<bool(const std::string&)>& accepts = nullptr) {
    const Globs wanted(patterns);
    auto files = filtered<std::vector<git::Entry>>(tree_.entries(), [&](const git::Entry& entry) {
      return entry.is_file() && wanted.matches(entry.path) && (!accepts || accepts(entry.path));
    });
    repository_.read_texts(oids_of(files), [&](size_t index, std::string_view text) {
      visit({files[index].path, replace_all(text, "\r\n", "\n")});
    });
    if (files.empty()) {
      fail_as_stale("no file matches " + join(patterns, ", "));
    }
    return !files.empty();
  }

  /// `message` is part of the fingerprint, so baselines depend on its wording.
  void fail(std::string_view kind, const std::string& message, const Mention& where) {
    failures_.push_back({{.code = concat("claims/", kind),
                          .message = concat(name_, ": ", message),
                          .hint = "update the doc to match the code",
                          .path = where.path,
                          .line = where.line,
                          .level = level_,
                          .fingerprint_key = name_ + message}});
  }

  void fail_as_stale(const std::string& message) {
    fail("stale", message, {"", std::string(policy_file_name)});
    failures_.back().finding.hint =
        "the claim no longer checks anything, so correct it or remove it from the policy";
    failures_.back().is_stale = true;
  }

  std::string name_;
  Level level_;
  const git::Repository& repository_;
  const git::Tree& tree_;
  std::vector<ClaimFailure> failures_;
};

TextFindings find_phrases(const TextFile& file, const std::vector<const Ban*>& bans) {
  using Span = markdown::Document::Span;
  const auto passages = file.is_markdown() ? markdown::parse(file.text()).prose
                                           : std::vector<Span>{{replace_all(file.text(), "\r\n", "\n"), 1}};
  TextFindings findings;
  for (const Span& passage : passages) {
    const std::string unwrapped = replace_all(passage.text, "\n", " ");
    const TextFile lines(file.path(), passage.text);
    for (const Ban* ban : bans) {
      for (const std::string_view found : ban->pattern.matches(unwrapped)) {
        const size_t line = lines.line_of(lines.bytes().substr(offset_in(unwrapped, found)));
        findings.push_back(ban->finding(file, found, passage.line + line - 1));
      }
    }
  }
  return findings;
}

/// The rule's settings before the change. Nothing if the change cannot have edited them.
std::optional<ClaimsSettings> claims_at_base(const RuleInput& input) try {
  const Change& change = input.change;
  const auto is_policy = [&input](const git::Entry& file) { return includes(input.policy.files, file.path); };
  // In CI the policy is the base's, so the change has written none of its claims.
  if (change.bases.empty() || (input.policy.commit && input.policy.commit != change.head) ||
      std::ranges::none_of(*change.files, is_policy)) {
    return std::nullopt;
  }
  return policy_at(*change.repository, change.bases.front()).settings_for<ClaimsSettings>();
} catch (const UsageError&) {
  return ClaimsSettings{};
}

/// Every failure of a claim that the change adds or edits is new. `old_claims` is null if it edits none.
template <typename Claim>
void check_claim(const Claim& claim, const List<Claim>* old_claims, const RuleInput& input, Result& result) {
  const Change& change = input.change;
  const bool is_new = old_claims != nullptr && std::ranges::none_of(*old_claims, [&claim](const Claim& old) {
                        return old.name == claim.name && old.fingerprint() == claim.fingerprint();
                      });
  const git::Oids bases = is_new ? git::Oids{} : change.bases;
  const auto is_involved = [docs = Globs(claim.doc), sources = Globs(claim.in)](const git::Entry* file) {
    return docs.matches(file->path) || sources.matches(file->path);
  };
  result.cached = false;
  if (claim.level == Level::off || (!bases.empty() && std::ranges::none_of(input.files, is_involved))) {
    return;
  }
  std::vector<ClaimFailure> failures = ClaimChecker::run(claim, *change.repository, *change.tree);
  for (size_t i = 0; i < bases.size() && !failures.empty(); ++i) {
    auto old = ClaimChecker::run(claim, *change.repository, git::Tree(*change.repository, bases[i]));
    // The change is not to blame for a claim that was already stale, but its doc has not been checked.
    for (ClaimFailure& failure : failures) {
      if (failure.is_stale && std::ranges::find(old, failure.key(), &ClaimFailure::key) != old.end()) {
        failure.finding.level = Level::warn;
      }
    }
    std::erase_if(old, std::mem_fn(&ClaimFailure::is_stale));
    failures = subtract_old(std::move(failures), old, &ClaimFailure::key);
  }
  std::ranges::transform(failures, std::back_inserter(result.findings), &ClaimFailure::finding);
}

Result check_claims(const RuleInput& input, const ClaimsSettings& settings) {
  std::vector<Ban> bans;
  for (const ClaimsSettings::Phrase& phrase : settings.phrases) {
    bans.emplace_back(phrase, "(?i)").only_in_docs = phrase.paths.empty();
  }
  Result result = scan_with(input, ban_check(bans, find_phrases));
  const std::optional<ClaimsSettings> old = claims_at_base(input);
  for (const SymbolClaim& claim : settings.symbols) {
    check_claim(claim, old ? &old->symbols : nullptr, input, result);
  }
  for (const ValueClaim& claim : settings.values) {
    check_claim(claim, old ? &old->values : nullptr, input, result);
  }
  return result;
}

}  // namespace

Rule claims_rule() {
  return make_rule(Reads::files, check_claims);
}

}  // namespace gatehouse
