"""How one C++ type crosses between a thunk and the runtime."""

from enum import Enum, auto

from msgspec import Struct

from bindwright.plan.tables import Need

COLLECTIONS = ("sequence", "mapping", "set")  # the families that have live views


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
