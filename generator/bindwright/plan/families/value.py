"""How one C++ type crosses between a thunk and the runtime."""

from enum import Enum, auto

from msgspec import Struct

from bindwright.model import Type
from bindwright.plan.context import Context
from bindwright.plan.tables import Need, Table, Unbindable


class Travel(Enum):
    NUMBER = auto()  # in the slot
    POINTER = auto()  # a C++ pointer, in the slot
    VIEW = auto()  # data and size, in the slot
    ADDRESS = auto()  # an object somewhere else


class Value(Struct, frozen=True, kw_only=True):
    key: str  # the runtime's name for it
    cpp: str
    family: str
    travel: Travel
    accepts: str  # stub annotations: as an argument, as a result, and as a live view
    gives: str
    live: str = ""
    words: tuple[str, ...] = ()
    member: str = "i"  # of Slot, for a number
    rank: int = 50  # overloads with lower ranks are tried first
    has_table: bool = False
    points_to: frozenset[str] = frozenset()
    copyable: bool = True
    movable: bool = True
    assignable: bool = True

    @property
    def pointer(self) -> str:
        return f"bwrt::Pointer<{self.cpp}>" if self.cpp.endswith(("]", ")")) else f"{self.cpp}*"

    def needs(self, need: Need) -> dict[str, Need]:
        return {self.key: need} if self.has_table else {}

    def place(self, slot: str, const: bool = False) -> str:
        """Return the object that a slot points to."""
        return f"*static_cast<{f'{self.cpp} const*' if const else self.pointer}>({slot}.p)"

    def take(self, slot: str) -> str:
        """Return a C++ value made from a slot. Temporaries are moved from, and Python's objects copied."""
        if self.family == "nothing":
            return "std::nullopt" if self.cpp == "std::nullopt_t" else f"{self.cpp}{{}}"
        if self.travel is Travel.NUMBER:
            return f"static_cast<{self.cpp}>({slot}.{self.member})"
        if self.travel is Travel.POINTER:
            return f"static_cast<{self.cpp}>({slot}.p)"
        if self.travel is Travel.VIEW:
            return f"{self.cpp}(static_cast<const char*>({slot}.p), {slot}.n)"
        if self.family == "class" and self.copyable:
            return self.place(slot, const=True)
        return f"bwrt::move({self.place(slot)})"

    def show(self, slot: str, expression: str) -> str:
        """Return a statement that puts a value, which outlives the thunk, in a slot."""
        if self.family == "nothing":
            return f"(void)({expression});"
        if self.travel is Travel.NUMBER:
            number = f"static_cast<long long>({expression})" if self.family == "enum" else expression
            return f"{slot}.{self.member} = {number};"
        if self.travel is Travel.POINTER:
            return f"{slot}.p = bwrt::pointer({expression});"
        if self.travel is Travel.VIEW:
            return f"bwrt::text({slot}, {expression});"
        return f"{slot}.p = bwrt::address({expression});"

    def give(self, expression: str) -> str:
        """Return a statement that makes a temporary the thunk's result."""
        if self.travel is not Travel.ADDRESS:
            return self.show("bw[0]", expression)
        if self.key == "string":
            return f"new (bw[0].p) std::string({expression});"
        return f"bw[0].p = new {self.cpp}({expression});"

    def as_part(self, name: str, *more: str) -> str:
        """Describe it as an element of another type."""
        moved = ["moved"] if self.family == "class" and not self.copyable else []
        kept = ["keep"] if self.points_to else []
        return " ".join([f"{name}: {self.key}", *self.words, *moved, *kept, *more])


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
    "std::pair": "tuple",
    "std::basic_string": "string",
    "std::basic_string_view": "string",
    "std::filesystem::path": "string",
    "bwrt::Span": "span",
}
