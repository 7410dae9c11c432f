"""A type in one place, as a row describes it to the runtime."""

from collections.abc import Iterable, Mapping
from enum import Flag, auto
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from bindwright.vocabulary import UseFlag


class Need(Flag):
    """What is done with values of a type. A container gets only the operations that this calls for."""

    IN = auto()  # made from Python's
    OUT = auto()  # copied to Python
    VIEW = auto()  # read in place
    EDIT = auto()  # changed in place


NO_NEED = Need(0)
READ = Need.OUT | Need.VIEW
WRITE = Need.IN | Need.EDIT
ALL = READ | WRITE
NO_FLAGS = UseFlag(0)
NOT_PASSED = UseFlag.OUT | UseFlag.HIDDEN


class Literal(Struct, frozen=True):
    """A Python value that a row can spell."""

    value: int | float | str | None


class Fact(Struct, frozen=True):
    """Where a rule would say it."""

    function: str
    key: str  # such as `params.item.keep`


# What can keep or adopt an argument, besides a parameter. A constructor's result is its `self`.
RESULT = ""
MODULE = "<module>"


class Use(Struct, frozen=True):
    key: str  # of a table, or of a built-in type
    flags: UseFlag = NO_FLAGS
    need: Need = NO_NEED  # none, for a built-in type
    name: str = ""  # a parameter's name also identifies its slot
    count: str = ""  # the name of the parameter that holds this buffer's count
    least: int = 0  # the shortest buffer that will do
    arity: int | None = None  # of a callback
    default: Literal | None = None
    # `Setting` says what each of these means.
    keepers: tuple[str, ...] = ()
    adopter: str | None = None
    fields: tuple[str, ...] = ()
    shifts: tuple[str, ...] = ()
    inferred: Fact | None = None
    open: Fact | None = None

    def has(self, any_of: UseFlag) -> bool:
        return bool(self.flags.value & any_of.value)

    def plus(self, flags: UseFlag) -> "Use":
        return replace(self, flags=self.flags | flags)

    def minus(self, flags: UseFlag) -> "Use":
        return replace(self, flags=self.flags & ~flags)

    def named(self, name: str) -> "Use":
        return replace(self, name=name)


def field_word(name: str) -> str:
    """Spell a field's name as one word of a row. The runtime only compares these."""
    return quote(name, safe=":<>")


def needs_of(uses: Iterable[Use | None]) -> dict[str, Need]:
    """Return the tables that these uses rely on, with what they need of each."""
    needs: dict[str, Need] = {}
    for use in uses:
        if use and use.need is not NO_NEED:
            needs[use.key] = needs[use.key] | use.need if use.key in needs else use.need
    return needs


def flags_where(conditions: Mapping[UseFlag, object]) -> UseFlag:
    """Return the flags whose conditions are true."""
    flags = NO_FLAGS
    for flag, condition in conditions.items():
        if condition:
            flags |= flag
    return flags
