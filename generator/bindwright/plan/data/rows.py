"""The rows of a table, and the thunks that they point to."""

import re
import zlib

from msgspec import Struct

from bindwright.contracts.facts import Contract
from bindwright.model import Name
from bindwright.plan.data.annotations import NONE, Annotation
from bindwright.plan.data.call_code import CallCode, DeleterCode
from bindwright.plan.data.callback_code import OverrideCode
from bindwright.plan.data.type_code import NextCode, OperationCode, Subject
from bindwright.plan.data.uses import ALL, Literal, Need, Use
from bindwright.vocabulary import CallFlag, Operation, Supplement, Verb, word

NO_CALL_FLAGS = CallFlag(0)
CONSTRUCTORS = (Verb.INIT, Verb.INIT_SUBCLASS)
FUNCTIONS = (Verb.DEF, Verb.METHOD, *CONSTRUCTORS)
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9]+")


class Thunk(Struct, frozen=True):
    """One C++ function. Its name identifies it: several rows may share one."""

    name: str
    code: CallCode | DeleterCode | OperationCode | NextCode | OverrideCode
    includes: tuple[str, ...] = ()
    is_trusted: bool = False  # libclang need not try it
    fallback: "Thunk | None" = None  # takes its place if it does not compile


class Row(Struct, frozen=True, kw_only=True):
    name: str = ""  # in Python
    thunk: Thunk | None = None
    needs: dict[str, Need] = {}  # the tables that it relies on
    wanted: Need = ALL  # the uses of its own table that call for it
    essential: bool = False  # what it belongs to is no use without it
    needs_overrider: bool = False
    declarations: tuple[str, ...] = ()  # the keys of those that it binds


class OperationRow(Row, frozen=True, kw_only=True):
    operation: Operation
    operand: str = ""  # the key of a base, or the name of a built-in exception


class DataRow(Row, frozen=True, kw_only=True):
    verb: Verb
    value: Literal | None = None
    key: str = ""  # of an enumerator's enum, or of what an alias names
    annotation: Annotation | None = NONE  # None keeps it out of the stubs


class SupplementRow(Row, frozen=True, kw_only=True):
    supplement: Supplement
    parameter: str  # empty for the result
    result: Use | None = None


class PythonParameter(Struct, frozen=True):
    name: str
    annotation: Annotation
    default: str | None = None  # as it is shown


class OverloadOrder(Struct, frozen=True, order=True):
    """Of two overloads the lower is tried first."""

    is_extra: bool = False  # it is a further way to call a function that has outputs
    argument_ranks: tuple[int, ...] = ()
    is_default_instance: bool = False
    constness_mismatches: tuple[bool, ...] = ()
    tie_break: tuple[int, ...] = ()


class Choice(Struct, frozen=True):
    """The subscript that reaches an overload."""

    arguments: tuple[str, ...]  # C++, as reports show it
    template: str  # the qualified name that a rule would match
    is_required: bool = False  # its arguments alone do not choose it
    is_of_template: bool = True  # or else, of the types of its outputs

    @property
    def spelling(self) -> str:
        return ", ".join(self.arguments)


class CallRow(Row, frozen=True, kw_only=True):
    """A function, or one half of a property."""

    verb: Verb | Operation  # a conversion operator has a signature, but only the runtime calls it
    parameters: tuple[Use, ...] = ()
    result: Use | None = None
    flags: CallFlag = NO_CALL_FLAGS
    field: Name | None = None  # whose offset takes the place of a thunk
    supplements: tuple[SupplementRow, ...] = ()
    python_parameters: tuple[PythonParameter, ...] = ()
    returns: Annotation = NONE
    order: OverloadOrder = OverloadOrder()
    checks_index: bool = False
    invalidates: bool = False  # it may free what `self` lent
    contract: Contract | None = None
    doc: str = ""
    deprecated: str | None = None
    choice: Choice | None = None
    output_types: tuple[str, ...] = ()
    is_shown: bool = True  # in stubs and docstrings
    is_protected: bool = False  # of `field`

    @property
    def is_function(self) -> bool:
        return self.verb in FUNCTIONS

    @property
    def needs_subscript(self) -> bool:
        return self.choice is not None and self.choice.is_required


def turned_off(name: str) -> DataRow:
    """Return the row that takes a special method away, which Python would otherwise supply."""
    return DataRow(verb=Verb.VALUE, name=name, value=Literal(None))


def support_row(name: str, function: str) -> DataRow:
    """`function` is one of runtime/python/, named as `_part.function`."""
    return DataRow(verb=Verb.SUPPORT, name=name, key=function, annotation=None)


def identifier(key: str, name: str, detail: str = "") -> str:
    """Return a C++ name that is readable, unique, and the same whatever else is bound."""
    readable = _NOT_IN_A_NAME.sub("_", f"{key[-48:]} {name}").strip("_")
    return f"bw_{readable}_{zlib.crc32(f'{key} {name} {detail}'.encode()):08x}"


class Operations:
    """Makes the operation rows of one table."""

    def __init__(self, key: str, subject: Subject) -> None:
        self._key, self._subject = key, subject

    def optional(
        self, operation: Operation, wanted: Need = ALL, *, operand: str = "", detail: str = ""
    ) -> OperationRow:
        """If its thunk does not compile, the type does without it. `detail` tells apart several of one operation."""
        thunk = Thunk(identifier(self._key, word(operation), operand + detail), OperationCode(self._subject, operation))
        return OperationRow(operation=operation, operand=operand, thunk=thunk, wanted=wanted)

    def essential(self, operation: Operation, wanted: Need = ALL) -> OperationRow:
        """If its thunk does not compile, the type is not bound."""
        thunk = self.optional(operation).thunk
        return OperationRow(operation=operation, thunk=thunk, wanted=wanted, essential=True)

    def trusted(self, operation: Operation, wanted: Need = ALL, *, essential: bool = False) -> OperationRow:
        """Libclang does not try its thunk."""
        name = identifier(self._key, word(operation))
        thunk = Thunk(name, OperationCode(self._subject, operation), is_trusted=True)
        return OperationRow(operation=operation, thunk=thunk, wanted=wanted, essential=essential)
