"""Picks the declarations that `--only` names."""

from collections.abc import Sequence

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Alias, Declaration, Function, Record
from bindwright.plan.patterns import Pattern


def narrow(declarations: Sequence[Declaration], only: Sequence[str]) -> list[Declaration]:
    return list({found.key: found for name in only for found in _named(declarations, name)}.values())


def _named(declarations: Sequence[Declaration], name: str) -> list[Declaration]:
    pattern = Pattern(name)
    itself = [d for d in declarations if pattern.match([d.qualified, d.id], _signature(d))]
    its_class: list[Declaration] = [
        d for d in declarations if isinstance(d, Record | Alias) and name.startswith(f"{d.id}::")
    ]
    its_contents = [d for d in declarations if d.scope == name or d.scope.startswith(f"{name}::")]
    if found := itself or its_class or its_contents:
        return found
    cure = suggestion(name, (declaration.qualified for declaration in declarations))
    raise BindwrightError(f"--only {name}: the headers declare no such name", cure or "Give a qualified C++ name.")


def _signature(declaration: Declaration) -> str:
    return declaration.signature if isinstance(declaration, Function) else ""
