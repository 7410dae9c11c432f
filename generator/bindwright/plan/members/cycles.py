"""Lets the garbage collector see the Python objects that a class's fields hold, private fields included.

An object whose callback refers back to it would otherwise never be freed.
"""

import re

from clang.cindex import Type

from bindwright.model import VOID, Kind, Record
from bindwright.plan.context import Context
from bindwright.plan.families.callbacks import closure_type
from bindwright.plan.families.common import like
from bindwright.plan.families.containers import SEQUENCES

_SHARED_WITH_THREADS = re.compile(r"mutex|atomic|std::j?thread|condition_variable")


def add_cycle_walks(context: Context) -> None:
    if not any(table.kind in ("function", "shared", "unique") for table in context.tables.values()):
        return
    for name in context.classes:
        record = context.records[name]
        if not record.complete or _has_locks(context, record):
            continue
        for offset, field in context.compiler.layout(record.type):
            if walk := _walk(context, field, f"static_cast<const char*>(bw[1].p) + {offset}", (name,)):
                context.table(context.keys[name]).operation(f"reach {offset}", walk)


def _has_locks(context: Context, record: Record) -> bool:
    """The collector could not take them."""
    fields = (field for base in context.lineage(record.type.name) for _, field in context.compiler.layout(base.type))
    return any(_SHARED_WITH_THREADS.search(field.name) for field in fields)


def _walk(context: Context, type: Type, address: str, within: tuple[str, ...]) -> str:
    """Return statements that visit each Python object that only the value at `address` holds."""
    if type.kind is not Kind.RECORD or type.name in within:
        return ""
    within = (*within, type.name)
    if not type.is_standard:
        fields = context.compiler.layout(type)
        if any(_SHARED_WITH_THREADS.search(field.name) for _, field in fields):
            return ""
        return " ".join(filter(None, (_walk(context, field, f"{address} + {at}", within) for at, field in fields)))
    value, item = f"(*reinterpret_cast<const {type.name}*>({address}))", f"item{len(within)}"

    def inside(part: Type, expression: str) -> str:
        return _walk(context, part, f"static_cast<const char*>(bwrt::address({expression}))", within)

    family = like(context, type)
    if family in (*SEQUENCES, "set", "map"):
        each = inside(type.parts[1], f"{item}.second") if family == "map" else inside(type.parts[0], item)
        return each and f"for (auto& {item} : {value}) {{ {each} }}"
    if family == "optional":
        each = inside(type.parts[0], f"*{value}")
        return each and f"if ({value}) {{ {each} }}"
    if family == "tuple":
        return " ".join(filter(None, (inside(part, f"std::get<{at}>({value})") for at, part in enumerate(type.parts))))
    return _visit(context, type, value)


def _visit(context: Context, type: Type, value: str) -> str:
    """The parts are those of `Link` in runtime/src/cycles.cc."""
    held = type.parts[0] if type.parts else VOID
    if type.template == "std::function":
        visit = "bw[0].p = bwrt::address(closure->callable); bwrt::visit(bw, 0);"
        return f"if (auto* closure = {value}.target<{closure_type(held)}>()) {{ {visit} }}"
    if held.name not in context.classes:
        return ""
    if type.template == "std::shared_ptr":
        return f"{{ std::shared_ptr<const void> copy = {value}; bw[0].p = &copy; bwrt::visit(bw, 1); }}"
    is_overridable = context.table(context.keys[held.name]).trampoline is not None
    if type.template == "std::unique_ptr" and is_overridable and type.parts[1].template == "std::default_delete":
        return f"bw[0].p = bwrt::pointer(dynamic_cast<const bwrt::Overrider*>({value}.get())); bwrt::visit(bw, 2);"
    return ""
