"""Compares every Python function's complexity and nesting in `risk scan` with a count from Python's own `ast`.

python benchmarks/risk_agreement.py FOLDER
"""

import argparse
import ast
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

Figures = tuple[str, int, int, int]  # file, first line, complexity, nesting

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_CONTROLS = ast.If | ast.For | ast.AsyncFor | ast.While | ast.ExceptHandler | ast.IfExp


def _paths_added(node: ast.AST) -> int:
    match node:
        case ast.BoolOp():
            return len(node.values) - 1
        case ast.comprehension():
            return 1 + len(node.ifs)
        case ast.match_case():
            is_default = isinstance(node.pattern, ast.MatchAs) and node.pattern.name is None
            return (not is_default) + (node.guard is not None)
    return isinstance(node, _CONTROLS)


def _is_elif(node: ast.AST, parent: ast.AST) -> bool:
    """`ast` gives `elif` and `else: if` one shape; only the column tells them apart."""
    both_ifs = isinstance(node, ast.If) and isinstance(parent, ast.If)
    return both_ifs and parent.orelse == [node] and node.col_offset == parent.col_offset


def _own_nodes(parent: ast.AST, depth: int, left_out: list[ast.expr]) -> Iterator[tuple[ast.AST, int]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, _FUNCTIONS):  # only its decorators run in the function around it
            yield from _own_nodes(ast.Tuple(getattr(node, "decorator_list", []), ast.Load()), depth, [])
        elif node not in left_out:
            inner = depth + (isinstance(node, _CONTROLS | ast.Match) and not _is_elif(node, parent))
            yield node, inner
            yield from _own_nodes(node, inner, [])


def counted_by_ast(folder: Path, file: str) -> Iterator[Figures]:
    for function in ast.walk(ast.parse((folder / file).read_bytes())):
        if isinstance(function, _FUNCTIONS):
            nodes = list(_own_nodes(function, 0, getattr(function, "decorator_list", [])))
            complexity = 1 + sum(_paths_added(node) for node, _ in nodes)
            yield file, function.lineno, complexity, max((depth for _, depth in nodes), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    command = [sys.executable, "-m", "shipworthy", "risk", "scan", folder, "--json", "--no-cache"]
    rows = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["functions"]
    ours = Counter((r["file"], r["start"], r["complexity"], r["depth"]) for r in rows if r["file"].endswith(".py"))
    files = (path.relative_to(folder).as_posix() for path in folder.rglob("*.py"))
    theirs = Counter(figures for file in files for figures in counted_by_ast(folder, file))
    for side, figures in (("ast", theirs - ours), ("shipworthy", ours - theirs)):
        for file, line, complexity, nesting in sorted(figures):
            print(f"only {side}: {file}:{line} complexity {complexity}, nesting {nesting}")
    print(f"{(ours & theirs).total():,} of {theirs.total():,} functions agree")
    sys.exit(ours != theirs)


if __name__ == "__main__":
    main()
