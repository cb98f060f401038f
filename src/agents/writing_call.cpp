#include "agents/call.hpp"
#include "base/pattern.hpp"

namespace gatehouse::agents {
namespace {

/// A program that changes the files which it is given.
struct Writer {
  std::string_view programs;
  /// If not empty, it does so only with one of these options.
  std::string_view in_place{};
  OptionSyntax syntax{};
  Operation::Kind kind = Operation::Kind::write;
};

constexpr Writer writers[] = {{"rm unlink shred trash", "", {}, Operation::Kind::remove},
                              {"tee sponge dos2unix unix2dos ed ex vi vim nvim nano emacs"},
                              {"touch truncate", "", {"-r -s -d -t --reference --size --date"}},
                              {"chmod chattr"},
                              {"sed gsed", "-i --in-place", {"-e -f -l --expression --file", "-i"}},
                              {"perl ruby", "-i", {"-e -E", "-i -I -M -m -r -x"}},
                              {"awk gawk clang-format yq", "-i --inplace"},
                              {"prettier markdownlint markdownlint-cli2", "--write -w --fix"}};

void read_copy(const Call& call) {
  const Arguments arguments(
      call.arguments,
      {call.program == "rsync" ? "-e --exclude --include" : "-t -m -o -g -S --target-directory --mode"});
  Strings sources = arguments.operands();
  Strings targets = arguments.values("-t --target-directory");
  if (targets.empty() && sources.size() > 1) {
    targets.push_back(sources.back());
    sources.pop_back();
  }
  std::error_code absent;
  for (const std::string& source : targets.empty() ? Strings{} : sources) {
    const bool goes_inside =
        !arguments.has("-T") &&
        (targets[0].ends_with('/') || fs::is_directory(call.state.folder / targets[0], absent));
    call.add_file(Operation::Kind::write,
                  goes_inside ? concat(targets[0], '/', fs::path(source).filename().native()) : targets[0]);
    if (call.program == "mv") {
      call.add_file(Operation::Kind::remove, source);
    }
  }
}

/// For `python -c` and `node -e`. It only recognises a file that is named directly or through one variable.
void read_inline_program(const Call& call) {
  static const BytePattern assignments_pattern(R"re(\b(\w+)\s*=\s*(?:[\w.]*Path\(\s*)?["']([^"'\n]+)["'])re");
  static const BytePattern writes(replace_all(
      R"re(\bopen\(\s*FILE\s*,\s*(?:mode\s*=\s*)?["'](?:[wax]|r\+)|(?:\bPath\(\s*FILE\s*\)|\b(\w+))\.(?:write_text|write_bytes|unlink)\(|)re"
      R"re(\b(?:os\.remove|os\.unlink|(?:write|append)File(?:Sync)?|unlinkSync|rmSync)\(\s*FILE)re",
      "FILE", R"re((["'][^"']+["']|\w+))re"));
  const std::string text = join(Arguments(call.arguments, {"-c -e"}).values("-c -e"), "\n") + call.input;
  const std::vector<Views> variables = assignments_pattern.all_groups(text);
  for (const Views& groups : writes.all_groups(text)) {
    const std::string_view file = *std::ranges::find_if_not(groups, std::mem_fn(&std::string_view::empty));
    std::string_view name =
        file.starts_with('"') || file.starts_with('\'') ? file.substr(1, file.size() - 2) : "";
    for (const Views& assignment : variables) {
      name = assignment[0] == file && assignment[0].data() < file.data() ? assignment[1] : name;
    }
    call.add_file(Operation::Kind::write, std::string(name));
  }
}

}  // namespace

void Call::add_file(Operation::Kind kind, const std::string& name) const {
  // These stand for descriptors of the command, and would lead to those of this hook.
  static const BytePattern descriptor(R"(^/(dev/std(in|out|err)|(dev|proc/self)/fd/\d+)$)");
  if (!is_known(name) || name.empty() || (state.folder_is_unknown && !name.starts_with('/'))) {
    return;
  }
  const size_t mark = name.find(search_separator);
  const fs::path path = (state.folder / name.substr(0, mark)).lexically_normal();
  if (!descriptor.occurs_in(path.native())) {
    operations.push_back({mark == std::string::npos ? kind : Operation::Kind::remove,
                          path,
                          program,
                          {},
                          mark == std::string::npos ? "" : name.substr(mark + 1)});
  }
}

Operations operations_of_patch(std::string_view patch, const fs::path& folder) {
  static const BytePattern heading(
      R"((?m)^(?:\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)|--- (?:a/)?([^\t\n]+).*\n\+\+\+ (?:b/)?([^\t\n]+)|rename (?:from|to) (.+)))");
  Operations operations;
  for (const Views& names : heading.all_groups(patch)) {
    for (const std::string_view name : names) {
      if (!name.empty() && trim(name) != "/dev/null") {
        operations.push_back({Operation::Kind::write, (folder / trim(name)).lexically_normal(), "the patch"});
      }
    }
  }
  return operations;
}

void read_patch_files(const Call& call, const Strings& names) {
  constexpr size_t max_patch_bytes = size_t{16} << 20;
  std::string patches = call.input;
  std::error_code absent;
  for (const std::string& name : names) {
    const fs::path file = call.state.folder / name;
    patches += fs::is_regular_file(file, absent) ? read_file(file, max_patch_bytes).value_or("") : "";
  }
  append(call.operations, operations_of_patch(patches, call.state.folder));
}

void read_writing_call(const Call& call) {
  const auto write_all = [&call](const Strings& names, Operation::Kind kind) {
    std::ranges::for_each(names, [&](const std::string& name) { call.add_file(kind, name); });
  };
  if (const auto* const writer = std::ranges::find_if(
          writers, [&call](const Writer& one) { return is_one_of(call.program, one.programs); });
      writer != std::end(writers)) {
    const Arguments arguments(call.arguments, writer->syntax);
    const bool is_recursive_on_git_dir = call.program == "chmod" && arguments.has("-R") &&
                                         contains(join(arguments.operands(), "/ ") + '/', ".git/");
    write_all(writer->in_place.empty() || arguments.has(writer->in_place) ? arguments.operands() : Strings{},
              is_recursive_on_git_dir ? Operation::Kind::remove : writer->kind);
  } else if (is_one_of(call.program, "cp mv install ln rsync")) {
    read_copy(call);
  } else if (is_one_of(call.program, "curl wget sort")) {
    const std::string_view output = call.program == "wget" ? "-O --output-document" : "-o --output";
    write_all(Arguments(call.arguments, {output}).values(output), Operation::Kind::write);
  } else if (call.program == "dd") {
    for (const std::string& word : call.arguments) {
      call.add_file(Operation::Kind::write, word.starts_with("of=") ? word.substr(3) : "");
    }
  } else if (const Arguments arguments(call.arguments, {"-i -p -d --input"});
             call.program == "patch" && !arguments.has("--dry-run")) {
    call.add_file(Operation::Kind::write, std::string(arguments.operand(0)));
    read_patch_files(call, arguments.values("-i --input"));
  } else if (is_one_of(call.program, "apply_patch applypatch")) {
    append(call.operations,
           operations_of_patch(concat(call.input, '\n', join(call.arguments, "\n")), call.state.folder));
  } else if (call.program.starts_with("python") || call.program == "node") {
    read_inline_program(call);
  }
}

}  // namespace gatehouse::agents
