"""Reads the signatures of what a preset's Python files add to its classes, for the stubs."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from bindwright.render.stub_member import Member


def read_additions(paths: Sequence[Path]) -> tuple[dict[str, list[Member]], list[str]]:
    """Return the members that each class gains, and the imports that their annotations need."""
    added: dict[str, list[Member]] = {}
    imports = set()
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_bytes(), str(path)))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.add(ast.unparse(node))
        elif isinstance(node, ast.ClassDef) and node.decorator_list and isinstance(node.decorator_list[0], ast.Call):
            members = added.setdefault(ast.literal_eval(node.decorator_list[0].args[0]), [])
            members += (_member(method) for method in node.body if isinstance(method, ast.FunctionDef))
    return added, sorted(line for line in imports if not re.search(r"__future__|_support|from \.", line))


def _member(method: ast.FunctionDef) -> Member:
    returns = f" -> {ast.unparse(method.returns)}" if method.returns else ""
    head = f"def {method.name}({ast.unparse(method.args)}){returns}:"
    return Member(method.name, head, list(map(ast.unparse, method.decorator_list)), is_block=True)
