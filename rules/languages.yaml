# How to tell code from comments in each language, and what its files depend on.
#
#   extensions, names, interpreters   how a file is recognised, in lower case; the interpreter is read from "#!"
#   aliases      other names of the language, for the attribute linguist-language
#   tokens       the ways to write a comment or a string; the first that matches is used
#     comment | string   the text that opens it
#     to         the text that closes it, where \1 is what `pattern` captured. Without it, the opening is the whole token
#     pattern    an RE2 expression for the whole opening
#     after      the prefixes of which one must come directly before it, in any letter case
#     at         where it may start: word-start, command-word (as in a shell), number (inside one) or operand
#     lines      it may span lines. Other tokens end at a line break, so that a stray quote does little harm
#     nests      it may be nested
#     escape     the text that escapes the next character
#     literals   sequences that have no special meaning inside it
#     code       the texts that open embedded code, which ends at the matching bracket
#     fields     the embedded code is a Python replacement field
#     here       it is a here-document. The body ends at a line that is `to`, either `exact` or `indented` with tabs
#     docstring  it counts as a comment where it is a statement of its own
#   modules      how imports are resolved: paths, python, dotted, rust or go
#   imports      RE2 expressions. Group 1 is what is imported, and group 2 is a list of names in it
#   suffixes     what an import may leave off the end of a path
#   packages     the files of a folder can use each other's names without an import
#   defines      an RE2 expression whose groups are names that other files may use

c:
  extensions: [c, h, cc, hh, cpp, hpp, cxx, hxx, c++, h++, inl, inc, ipp, tpp, tcc, cppm, ixx, ino, mm,
               cu, cuh, hip, metal, cl, sycl, glsl, hlsl, vert, frag, comp]
  aliases: [c++, cpp, cuda, hip, metal, opencl, objective-c, objective-c++, glsl, hlsl]
  tokens:
    - {comment: '//', to: "\n", escape: '\'}
    - &block {comment: '/*', to: '*/', lines: true}
    - &splice {comment: '\', pattern: '\\[ \t]*\r?\n'}
    - {string: '"', after: [R, LR, uR, u8R], pattern: '"([^\s()\\]{0,16})\(', to: ')\1"', lines: true}
    - &double {string: '"', to: '"', escape: '\'}
    - {string: "'", at: number, pattern: "'\\w[\\w'.]*"}
    - &single {string: "'", to: "'", escape: '\'}
  modules: paths
  imports: ['^[ \t]*#[ \t]*(?:include|import)[ \t]*["<]([^">\n]+)']
  defines: '^(?:#[ \t]*define|struct|class|enum(?: class)?|using) (\w+)|^\w[^\n(=;]*[ *&](\w+)\('

python:
  extensions: [py, pyi, pyw, pyx, pxd, bzl, star]
  names: [sconstruct, sconscript, build.bazel]
  interpreters: [python, pypy, uv]
  aliases: [cython, starlark]
  tokens:
    - &hash {comment: '#', to: "\n"}
    - *splice
    - {string: '"""', to: '"""', lines: true, <<: &formatted {
        after: [f, fr, rf, t, tr, rt], escape: '\', literals: ['{{'], code: ['{'], fields: true}}
    - {string: "'''", to: "'''", lines: true, <<: *formatted}
    - {string: '"', to: '"', <<: *formatted}
    - {string: "'", to: "'", <<: *formatted}
    - {string: '"""', to: '"""', lines: true, escape: '\', docstring: true}
    - {string: "'''", to: "'''", lines: true, escape: '\', docstring: true}
    - {<<: *double, docstring: true}
    - {<<: *single, docstring: true}
  modules: python
  imports:
    - '^[ \t]*from[ \t]+([\w.]+)[ \t]+import\s*(\([^)]*\)|(?:.*,[ \t\r]*\n)*.*)'
    - '^[ \t]*import\s+()((?:.*,[ \t\r]*\n)*.*)'
    - '\bimport_module\(\s*["'']([\w.]+)["'']'
  suffixes: [/__init__.py, .py, .pyi, .pyx]
  defines: '^(?:(?:async )?def|class) (\w+)|^([A-Z_][A-Z0-9_]+)[ \t]*[:=]'

rust:
  extensions: [rs]
  tokens:
    - &slashes {comment: '//', to: "\n"}
    - &nested {<<: *block, nests: true}
    - {string: '#', after: [r, br, cr], pattern: '(#+)"', to: '"\1', lines: true}
    - {string: '"', after: [r, br, cr], to: '"', lines: true}
    - {<<: *double, lines: true}
    # A quote that this does not match starts a lifetime.
    - {string: "'", pattern: "'(?:[^\\\\']|\\\\.[\\w{}]*|[\\x80-\\xff]{2,4})'"}
  modules: rust
  imports:
    - '^[ \t]*(?:pub(?:\([^)]*\))? )?mod ()(\w+);'
    - '\b((?:crate|super|self)(?:::\w+)*)(?:::(\{[^;]*\}))?'
  suffixes: [.rs, /mod.rs, /lib.rs]
  defines: '^pub(?:\([^)]*\))? (?:async |unsafe )*(?:fn|struct|enum|trait|type|const|static) (\w+)'

go:
  extensions: [go]
  tokens: [*slashes, *block, *double, *single, {string: '`', to: '`', lines: true}]
  modules: go
  packages: true
  imports: ['^(?:import)?[ \t]+(?:[\w.]+ )?"([^"\s]+)"[ \t\r]*$']
  defines: '^(?:func(?: \([^)]*\))?|type|var|const) (\w+)'

swift:
  extensions: [swift]
  tokens:
    - &slash {string: '\/'}
    - *slashes
    - *nested
    - {string: '#', pattern: '(#+)"""[ \t\r]*\n', to: '"""\1', lines: true}
    - {string: '#', pattern: '(#+)"', to: '"\1'}
    - {string: '#', pattern: '(#+)/', to: '/\1', lines: true}
    - {string: '"""', to: '"""', lines: true, escape: '\', code: ['\(']}
    - {<<: *double, code: ['\(']}
  packages: true
  defines: '^(?:\w+ )*(?:class|struct|enum|protocol|actor|typealias|func) (\w+)'

java:
  extensions: [java]
  tokens: [*slashes, *block, {string: '"""', to: '"""', lines: true, escape: '\'}, *double, *single]
  modules: dotted
  suffixes: [.java, .kt]
  packages: true
  imports: &dotted ['^import (?:static )?([\w.]*\w)']
  defines: '^(?:\w+ )*(?:class|interface|enum|record) (\w+)'

kotlin:
  extensions: [kt, kts]
  tokens:
    - *slashes
    - *nested
    - {string: '"""', to: '"""', lines: true, code: ['${']}
    - {<<: *double, code: ['${']}
    - *single
    - {string: '`', to: '`'}
  modules: dotted
  suffixes: [.java, .kt]
  packages: true
  imports: *dotted
  defines: '^(?:\w+ )*(?:class|interface|object|typealias|fun|val) (\w+)'

javascript:
  extensions: [js, jsx, mjs, cjs, ts, tsx, mts, cts]
  interpreters: [node, deno, bun, tsx]
  aliases: [typescript, tsx]
  tokens:
    # A glob in JSX text.
    - {string: '/*.', pattern: '/\*\.\w'}
    - *slashes
    - *block
    - {comment: '#!', to: "\n"}
    - *double
    - *single
    - {string: '`', to: '`', lines: true, escape: '\', code: ['${']}
    - {string: '/', at: operand, pattern: '/(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+/'}
    # Pieces of a pattern where a division could also stand.
    - {string: '/[', pattern: '/\[[^\]\s]*\]'}
    - *slash
  modules: paths
  imports: ['\b(?:from|import|require)[ \t(]*["''](\.[^"''\n]*)', '\bfrom[ \t]*["''][@~]/([^"''\n]+)']
  suffixes: ['', .ts, .tsx, .js, .jsx, .mjs, .d.ts, /index.ts, /index.tsx, /index.js, /index.jsx]
  defines: '^export (?:async |abstract )?(?:function|class|const|interface|type|enum) (\w+)'

shell:
  extensions: [sh, bash, zsh, ksh, bats, sbatch, slurm]
  interpreters: [sh, bash, zsh, ksh, dash]
  aliases: [bash, sh]
  tokens:
    - {<<: *hash, at: command-word}
    - {string: '\', pattern: '\\.'}
    - {string: "$'", to: "'", lines: true, escape: '\'}
    - {string: "'", to: "'", lines: true}
    - {<<: *double, lines: true, code: ['$(', '${']}
    - {string: '`', to: '`', lines: true, escape: '\'}
    # In these, "<<" and "#" start nothing.
    - {string: '<<<'}
    - {string: '((', pattern: '\(\([^\n]*?\)\)'}
    - {string: '${', pattern: '\$\{[^\n"''{}]*\}'}
    - {string: '<<-', here: indented, to: '\1',
       pattern: '<<-[ \t]*(?:''([^''\n]+)''|"([^"\n]+)"|\\?([^\s;|&<>()$]+))'}
    - {string: '<<', here: exact, to: '\1',
       pattern: '<<[ \t]*(?:''([^''\n]+)''|"([^"\n]+)"|\\?([^\s;|&<>()$\d][^\s;|&<>()]*))'}
  modules: paths
  imports: &named-files ['([\w.+/-]*\w\.\w+)']

cmake:
  extensions: [cmake]
  names: [cmakelists.txt]
  tokens:
    - {comment: '#[', pattern: '#\[(=*)\[', to: ']\1]', lines: true}
    - *hash
    - {string: '\', pattern: '\\.'}
    - {<<: *double, lines: true}
    - {string: '[', at: command-word, pattern: '\[(=*)\[', to: ']\1]', lines: true}
  modules: paths
  imports: ['([\w.+/-]*\w\.\w+)', '\b(?i:include|add_subdirectory)\([ \t"]*([\w.+/-]+)']
  suffixes: ['', .cmake, /CMakeLists.txt]

nix:
  extensions: [nix]
  tokens:
    - *hash
    - *block
    - {<<: *double, lines: true, literals: [$$], code: ['${']}
    - {string: "''", at: word-start, to: "''", lines: true, escape: "''\\", literals: ["'''", "''$", $$], code: ['${']}
    # A name may hold quotes, and a bare URL may hold "/*".
    - {string: "''", pattern: "'+"}
    - {string: '://', pattern: '://[\w%/?:@&=+$,.!~*''-]*'}
  modules: paths
  imports: ['(\.\.?/[\w.+/-]+)']
  suffixes: ['', /default.nix]

mlir:
  extensions: [mlir]
  tokens: [*slashes, *double]

tablegen:
  extensions: [td]
  tokens: [*slashes, *nested, *double, {string: '[{', to: '}]', lines: true}]
  modules: paths
  imports: ['^[ \t]*include[ \t]+"([^"\n]+)"']

llvm:
  extensions: [ll]
  tokens: [{comment: ';', to: "\n"}, {string: '"', to: '"'}]

ptx:
  extensions: [ptx]
  tokens: [*slashes, *block, *double]

protobuf:
  extensions: [proto, fbs]
  aliases: [protocol-buffer]
  tokens: [*slashes, *block, *double, *single]
  modules: paths
  imports: ['^(?:import|include)[ \t]+(?:public )?"([^"\n]+)"']

make:
  extensions: [mk, mak]
  names: [makefile, gnumakefile, makefile.am]
  aliases: [makefile]
  tokens: [{string: '\#'}, {<<: *hash, escape: '\'}]
  modules: paths
  imports: *named-files

css:
  extensions: [css]
  tokens: [*block, *double, *single, {string: 'url(', pattern: 'url\([^"''\n)]*\)'}]

settings:
  extensions: [yaml, yml, toml, cfg, dockerfile]
  names: [dockerfile, containerfile]
  aliases: [yaml, toml, dockerfile]
  tokens:
    - {<<: *hash, at: command-word}
    - {string: '"""', to: '"""', lines: true, escape: '\', at: command-word}
    - {<<: *double, at: word-start}
    - {string: "'", to: "'", at: word-start}
