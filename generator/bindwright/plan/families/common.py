"""What the families share: which one a type is of, and how its table starts."""

from bindwright.model import Type
from bindwright.plan.context import Context
from bindwright.plan.tables import Table, Unbindable
from bindwright.plan.values import Travel, Value


def new_table(context: Context, kind: str, type: Type, parts: dict[str, Value]) -> Table:
    """Start the table of a type that is converted or viewed, not bound as a class."""
    spelled = type.name.replace("std::", "").replace(", ", ",").replace(" *", "*").replace(" &", "&")
    key = context.keys.get(type.name) or spelled.translate(str.maketrans(" ()=|.", "_[]___"))
    table = Table(
        kind=kind,
        key=key,
        cpp=type.name,
        parts=[value.as_part(name) for name, value in parts.items()],
        part_keys=[value.key for value in parts.values() if value.has_table],
        flags=[] if type.name in context.keys else ["unnamed"],
    )
    if not type.name.endswith("]"):
        table.operation("destroy", f"delete static_cast<{type.name}*>(bw);", form="deleter", essential=True)
    return context.add_table(table)


def table_value(table: Table, parts: list[Value], accepts: str, gives: str, live: str = "") -> Value:
    return Value(
        key=table.key,
        cpp=table.cpp,
        family=table.kind,
        travel=Travel.ADDRESS,
        accepts=accepts,
        gives=gives,
        live=live,
        has_table=True,
        points_to=frozenset().union(*(part.points_to for part in parts)),
        assignable=all(part.assignable for part in parts)
        or table.kind in ("sequence", "mapping", "set", "unique", "shared", "span"),
        copyable=all(part.copyable for part in parts),
    )


def describe_type(table: Table, size: str = "0") -> None:
    """Give a view's Python class a C++ identity of its own, which no other module knows."""
    table.operation("type", f"bw[0].p = bwrt::address(typeid(bwrt::Tag<{table.cpp}>)); bw[0].n = {size};")


def unsupported(type: Type) -> Unbindable:
    if type.is_standard:
        return Unbindable(
            f"`{type.name}` is of the standard library, and has no Python form", "`caster`, or an adapter"
        )
    return Unbindable(f"`{type.name}` has no Python form", "`cast`, `caster`, or an adapter function")


def like(context: Context, type: Type) -> str:
    """Return the standard type that a rule, or the standard library, says this one is like."""
    ruled = context.rules.of_type(type).container
    return ruled.like if ruled else _STANDARD.get(type.template or type.name, "")


_STANDARD = {
    **{f"std::{name}": name for name in ("vector", "deque", "list", "array", "span", "optional", "variant", "tuple")},
    **{f"std::{name}": name for name in ("map", "set", "unique_ptr", "shared_ptr", "function", "reference_wrapper")},
    "std::unordered_map": "map",
    "std::unordered_set": "set",
    "std::auto_ptr": "unique_ptr",
    **{f"std::{prefix}multi{name}": f"multi{name}" for prefix in ("", "unordered_") for name in ("map", "set")},
    "std::weak_ptr": "weak_ptr",
    "std::pair": "tuple",
    "std::basic_string": "string",
    "std::basic_string_view": "string",
    "std::filesystem::path": "string",
    "bwrt::Span": "span",
}
