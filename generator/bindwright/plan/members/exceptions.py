"""Finds the classes that are exceptions."""

import re

from bindwright.model import Record, types_of
from bindwright.plan.context import Context
from bindwright.plan.tables import Table

_EXCEPTIONS = {
    "std::bad_alloc": "MemoryError",
    "std::out_of_range": "IndexError",
    "std::overflow_error": "OverflowError",
    **dict.fromkeys(
        ("std::invalid_argument", "std::domain_error", "std::length_error", "std::range_error"), "ValueError"
    ),
    "std::exception": "RuntimeError",
}
_NAMED_AS_ONE = re.compile(r"(?i)(error|exception)$")
_TELLS_WHY = re.compile(r"(?i)what|message|msg|description|reason")


def find_exceptions(context: Context) -> dict[str, str]:
    """Map each exception class to the built-in one that it derives from in Python."""
    found, others = {}, []
    for name in context.classes:
        if builtin := next((python for base, python in _EXCEPTIONS.items() if base in context.ancestors(name)), ""):
            found[name] = builtin
        elif _seems_thrown(context, context.records[name]):
            others.append(name)
    others = _less_those_passed_around(context, others) if others else []
    ruled = {name: context.rules.of(context.records[name]).exception for name in context.classes}
    for name in context.classes:
        said = next((said for base in context.ancestors(name) if (said := ruled.get(base)) is not None), None)
        if said or (said is None and name in others):
            found.setdefault(name, "RuntimeError")
        elif said is False:
            found.pop(name, None)
    return found


def _seems_thrown(context: Context, record: Record) -> bool:
    """Of a class that does not derive from std::exception. A whole hierarchy is thrown, or none of it."""
    lineage = context.lineage(record.type.name)
    if not (record.in_scope and record.complete) or sum(not base.bases for base in lineage) != 1:
        return False
    root = next(base for base in lineage if not base.bases)
    if any(root.type.name in context.ancestors(thrown) for thrown in context.compiler.thrown):
        return root.in_scope
    return bool(_NAMED_AS_ONE.search(root.name)) and any(_TELLS_WHY.search(member.name) for member in root.members)


def _less_those_passed_around(context: Context, names: list[str]) -> list[str]:
    """Python has to be able to make and name an object that the rest of the library takes or gives."""
    members = (member for name, found in context.members.items() if name not in names for member in found)
    waiting = [type for declaration in (*context.free, *members) for type in types_of(declaration)]
    passed: set[str] = set()
    while waiting:
        type = waiting.pop()
        waiting += type.parts
        if type.name in names:
            passed.update(context.ancestors(type.name))
    return [name for name in names if passed.isdisjoint(context.ancestors(name))]


def add_catch(context: Context, table: Table, builtin: str, has_rtti: bool) -> None:
    """Slot 1 holds the std::exception that is being handled, or null if something else is."""
    cpp = context.spell(table.cpp)
    if not has_rtti:
        caught = "bw[0].p = nullptr;"
    elif "std::exception" in context.ancestors(table.cpp):
        caught = f"bw[0].p = dynamic_cast<{cpp}*>(static_cast<std::exception*>(bw[1].p));"
    else:
        handler = f"catch ({cpp}& error) {{ bw[0].p = bwrt::address(error); }}"
        caught = f"if (!bw[1].p) try {{ throw; }} {handler} catch (...) {{}}"
    table.stub_bases = table.stub_bases or [builtin]
    table.operation(f"catch {builtin}", caught)
