#!/usr/bin/env python3
"""Compares the lines that prsize takes for code with Python's tokenizer and AST, or with clang's raw lexer.

Run it in a repository, with prsize on PATH: compare.py python|clang COMMITS
Each of the last first-parent commits stands for a pull request. It fails if fewer than 99.5% of the files agree.
"""

import ast
import io
import json
import re
import subprocess
import sys
import tempfile
import tokenize
import warnings
from collections.abc import Callable

LEAST_SHARE = 0.995
NOT_CODE = {tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}
CLANG_TOKEN = re.compile(
    rb"(\w+) '(.*?)'\t(?: \[\w+\])*(?: \[UnClean='(.*?)'\])?\tLoc=<<stdin>:(\d+):\d+>\n",
    re.DOTALL,
)
SPLICES = re.compile(rb"\\[ \t]*\r?\n")


def output(*command: str) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def python_code_lines(source: bytes) -> set[int]:
    text = source.decode("utf-8-sig")
    docstring_ends: dict[tuple[int, int], int] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            docstring_ends[node.lineno, node.col_offset] = node.end_lineno or node.lineno
    lines: set[int] = set()
    docstring_end = 0
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.STRING:
            docstring_end = docstring_ends.get(token.start, docstring_end)
        if token.type not in NOT_CODE and not (token.type == tokenize.STRING and token.end[0] <= docstring_end):
            lines.update(range(token.start[0], token.end[0] + 1))
    return lines


def clang_code_lines(source: bytes) -> set[int]:
    command = ["clang", "-cc1", "-x", "c++", "-std=c++20", "-dump-raw-tokens", "-"]
    dump = subprocess.run(command, input=source, check=True, stderr=subprocess.PIPE).stderr
    lines: set[int] = set()
    for kind, spelling, written, first in CLANG_TOKEN.findall(dump):
        if kind != b"comment" and spelling.strip():
            # A token starts with the backslashes that join the lines before it.
            pieces = SPLICES.sub(b"\n", written).split(b"\n") if written else spelling.split(b"\n")
            lines.update(int(first) + offset for offset, piece in enumerate(pieces) if piece.strip() or not written)
    return lines


ORACLES: dict[str, tuple[Callable[[bytes], set[int]], tuple[str, ...]]] = {
    "python": (python_code_lines, (".py", ".pyi")),
    "clang": (clang_code_lines, (".c", ".h", ".cc", ".cpp", ".hpp", ".cu", ".cuh", ".inl")),
}


def added_lines(commit: str, path: str, old_path: str) -> set[int]:
    patch = output("git", "--literal-pathspecs", "diff", "-U0", "-M", f"{commit}^", commit, "--", old_path, path)
    lines: set[int] = set()
    for start, count in re.findall(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", patch, re.MULTILINE):
        lines.update(range(int(start), int(start) + int(count or 1)))
    return lines


def main(oracle: str, commits: str) -> int:
    code_lines, extensions = ORACLES[oracle]
    agreeing = files = total_lines = 0
    warnings.simplefilter("ignore")
    with tempfile.NamedTemporaryFile("w") as policy:
        # Tests and generated files are as good a trial of the lexer as any.
        json.dump({"rules": {"size": {"source": [f"*{extension}" for extension in extensions]}}}, policy)
        policy.flush()
        for commit in (
            output("git", "rev-list", "--first-parent", "--min-parents=1", "-n", commits, "HEAD").decode().split()
        ):
            report = json.loads(
                output("prsize", f"{commit}^", commit, "--lines", "--format=json", "--policy", policy.name)
            )
            for file in report["results"][0]["data"]["files"]:
                path = file["path"]
                if not path.endswith(extensions) or file["category"] != "source":
                    continue
                added = added_lines(commit, path, file.get("renamed_from", path))
                if not added:
                    continue
                source = output("git", "cat-file", "blob", f"{commit}:{path}")
                texts = source.split(b"\n")
                try:
                    expected = {line for line in added & code_lines(source) if texts[line - 1].strip()}
                except (SyntaxError, ValueError, tokenize.TokenError) as error:
                    print(f"{commit[:10]} {path}: left out, as {oracle} cannot read it: {error}")
                    continue
                differing = sorted(expected ^ {*file["counted_lines"], *file["moved_lines"]})
                files += 1
                total_lines += len(expected)
                agreeing += not differing
                if differing:
                    print(f"{commit[:10]} {path}: differs on lines {differing[:10]}")
    print(f"{agreeing} of {files} files agree, with {total_lines} added lines of code")
    return 0 if files > 0 and agreeing >= files * LEAST_SHARE else 1


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ORACLES or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], sys.argv[2]))
