"""Describes C++ that calls Python. templates/cpp/callback.j2 and overrider.j2 lay it out."""

from enum import Enum, auto

from msgspec import Struct

from bindwright.model import Function, Name, Type
from bindwright.plan.data.carriers import Carrier
from bindwright.plan.data.uses import Use


class Handing(Enum):
    """How one of C++'s arguments reaches Python."""

    NOT_AT_ALL = auto()
    VALUE = auto()
    VALUE_AND_BACK = auto()  # Python returns its new value
    TEXT = auto()  # characters, with their count
    SPAN = auto()  # other items, with their count
    FORMATTED = auto()  # a printf format, as the text that it makes of the `...` after it
    STRING_BACK = auto()  # a `std::string*` that Python only returns a value for


class Handed(Struct, frozen=True):
    use: Use  # its name is the C++ parameter's too
    type: Type
    handing: Handing
    carrier: Carrier | None = None
    count: str = ""  # C++ over the parameters


class PythonCall(Struct, frozen=True):
    name: str
    parameters: tuple[Handed, ...]
    result_type: Type
    result: Use | None
    result_carrier: Carrier | None
    noexcept: bool
    is_variadic: bool = False

    @property
    def uses(self) -> list[Use | None]:
        return [*(parameter.use for parameter in self.parameters), self.result]


class OverrideCode(Struct, frozen=True):
    """One virtual method of an overrider."""

    function: Function
    name: Name  # of the method that it replaces
    call: PythonCall | None  # None if Python cannot override it
    failure: str  # the message to raise where Python has no override; empty if C++'s own body runs
