"""Reads the signatures of what a preset's Python files add to its module and its classes, for the stubs."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from bindwright.render.stub_member import Member
from bindwright.vocabulary import ROOT_KEY

_EXPORTS = "exports"


def read_additions(paths: Sequence[Path]) -> tuple[dict[str, list[Member]], list[str]]:
    """Return the members that each class gains, and the imports that their annotations need."""
    added: dict[str, list[Member]] = {}
    imports = set()
    trees = [_with_private_imports(ast.parse(path.read_bytes(), str(path))) for path in paths]
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imports.add(ast.unparse(node))
        elif isinstance(node, ast.ClassDef):
            for extends in (decorator for decorator in node.decorator_list if isinstance(decorator, ast.Call)):
                members = added.setdefault(ast.literal_eval(extends.args[0]), [])
                members += (_attribute(field) for field in node.body if isinstance(field, ast.AnnAssign))
                members += (_member(method) for method in node.body if isinstance(method, ast.FunctionDef))
        elif isinstance(node, ast.FunctionDef) and _EXPORTS in map(ast.unparse, node.decorator_list):
            added.setdefault(ROOT_KEY, []).append(_member(node))
    return added, sorted(line for line in imports if not re.search(r"__future__|_support|from \.", line))


def _with_private_imports(tree: ast.Module) -> ast.Module:
    """Rename what the file imports from other packages, since the library may have a class called `Any` too."""
    renamed = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level:
            for alias in (alias for alias in node.names if alias.name != "*"):
                name = alias.asname or alias.name
                alias.asname = renamed[name] = f"_{name}"
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = renamed.get(node.id, node.id)
    return tree


def _attribute(field: ast.AnnAssign) -> Member:
    return Member(ast.unparse(field.target), ast.unparse(field))


def _member(method: ast.FunctionDef) -> Member:
    returns = f" -> {ast.unparse(method.returns)}" if method.returns else ""
    head = f"def {method.name}({ast.unparse(method.args)}){returns}:"
    decorators = [text for text in map(ast.unparse, method.decorator_list) if text != _EXPORTS]
    return Member(method.name, head, decorators, is_block=True)
