"""What became of a declaration."""

import json
import re
from enum import StrEnum

from msgspec import Struct

from bindwright.model import Declaration, Function

MACHINE_DETAIL = re.compile(r" at /[^\s)']*|\b(?:__cxx11|__1)::| \(aka '[^']*'\)")


class Cause(StrEnum):
    """The category that the report counts a skip under."""

    UNSUPPORTED = "unsupported"
    RULE = "rule"
    DELETED = "deleted"
    TEMPLATE = "template"
    VARIADIC = "variadic"
    NOT_EXPORTED = "not exported"
    DOES_NOT_COMPILE = "does not compile"  # says libclang
    COMPILER = "compiler"  # says the real compiler
    DUPLICATE = "duplicate"
    MACRO = "macro"
    ALIAS = "alias"
    NOT_NEEDED = "not needed"


class Unbindable(Exception):
    """Why one declaration is skipped, and what would bind it."""

    def __init__(self, reason: str, hint: str = "", cause: Cause = Cause.UNSUPPORTED) -> None:
        super().__init__(reason)
        self.reason, self.hint, self.cause = reason, hint, cause

    @property
    def explanation(self) -> str:
        """The reason and the hint, with nothing in them that depends on the machine."""
        reason = MACHINE_DETAIL.sub("", self.reason)
        return f"{reason}. To bind it: {self.hint}" if self.hint else reason

    def within(self, place: str) -> "Unbindable":
        return Unbindable(f"{place}: {self.reason}", self.hint, self.cause)


def deleted() -> Unbindable:
    return Unbindable("it is deleted", cause=Cause.DELETED)


class Outcome(Struct, frozen=True):
    declaration: Declaration
    skip: Unbindable | None = None
    python: str = ""  # its dotted name, if it is bound
    note: str = ""
    rules: tuple[str, ...] = ()  # the places of those that match it
    home: tuple[str, str] | None = None  # the key of the scope in which Python would look for it, and its name there

    @property
    def rule_to_paste(self) -> str:
        """The rule that its hint describes, as TOML, if the hint is of a rule for it."""
        declaration, setting = self.declaration, self.skip and re.search(r"`(\w[\w.]* = [^`]*)`", self.skip.hint)
        is_one_overload = isinstance(declaration, Function) and not declaration.template and not declaration.is_instance
        name = declaration.id if is_one_overload else declaration.qualified
        return f"{{ match = {json.dumps(name, ensure_ascii=False)}, {setting[1]} }}" if setting else ""
