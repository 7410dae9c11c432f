"""Describes the thunks that the runtime calls on a type.

Each kind of subject has a template in templates/cpp/types/, with a macro for each operation.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct

from bindwright.model import VOID, Name, Type
from bindwright.plan.data.call_code import ResultCode
from bindwright.plan.data.callback_code import PythonCall
from bindwright.plan.data.carriers import Carrier
from bindwright.preset.schema import Array
from bindwright.vocabulary import Operation


class Subject(Struct, frozen=True):
    """A type that needs only the operations which all kinds share."""

    template: ClassVar[str] = "common"
    type: Type


class Enumeration(Subject, frozen=True):
    template = "enum"


class Caster(Subject, frozen=True):
    template = "caster"


class NamedFunction(Struct, frozen=True):
    """One that a rule names, and that takes only the object."""

    name: str
    is_method: bool


class Class(Subject, frozen=True, kw_only=True):
    template = "class"
    is_complete: bool = True
    has_rtti: bool = True
    destructor_may_throw: bool = False
    is_standard_exception: bool = False
    deleter: NamedFunction | None = None
    retain: NamedFunction | None = None
    uses_room: bool = False  # a copy is constructed inside its wrapper


class Derived(Subject, frozen=True):
    template = "derived"
    base: Type


class Overridden(Subject, frozen=True):
    template = "overridden"
    overrider: str


class Indexing(Enum):
    SUBSCRIPT = auto()
    WALK = auto()  # from begin()
    DATA = auto()  # through data()


class Sequence(Subject, frozen=True, kw_only=True):
    template = "sequence"
    item: Carrier
    indexing: Indexing = Indexing.SUBSCRIPT
    is_sorted: bool = False  # the container chooses where an item goes
    own_append: str = ""  # from a rule


class Valarray(Sequence, frozen=True, kw_only=True):
    template = "valarray"


class ForwardList(Sequence, frozen=True, kw_only=True):
    template = "forward_list"


class CArray(Subject, frozen=True):
    template = "c_array"


class Keyed(Subject, frozen=True, kw_only=True):
    """A mapping, or a set if it has no `item`."""

    template = "keyed"
    key: Carrier
    item: Carrier | None = None
    is_item_assignable: bool = True
    is_standard: bool = True
    is_hashed: bool = False


class Optional(Subject, frozen=True):
    template = "optional"
    item: Carrier
    is_boxed: bool  # it is a smart pointer to a plain value


class Variant(Subject, frozen=True):
    template = "variant"
    alternatives: tuple[tuple[int, Carrier], ...]  # each with its index in C++, in the order of the table's parts


class AnyValue(Subject, frozen=True):
    """A std::any, as a variant. It may also be empty, or hold some other type: those are its last two parts."""

    template = "any"
    alternatives: tuple[Carrier, ...]


class ReferenceWrapper(Subject, frozen=True):
    template = "reference_wrapper"
    pointer: Carrier


class Tuple(Subject, frozen=True):
    template = "tuple"
    items: tuple[Carrier, ...]


class UniquePointer(Subject, frozen=True):
    template = "unique_pointer"
    target: Type


class SharedPointer(Subject, frozen=True):
    template = "shared_pointer"
    target: Type
    pointee: Carrier
    is_weak: bool


class Text(Subject, frozen=True, kw_only=True):
    template = "text"
    unit: Type
    is_path: bool = False
    own_text: str = ""  # from a rule


class Function(Subject, frozen=True):
    template = "function"
    call: PythonCall
    closure: Type  # what the std::function holds of a Python callable


class FunctionPointer(Subject, frozen=True):
    template = "function_pointer"
    call: PythonCall | None = None  # for its ENTRY
    function: Name | None = None  # for an ADDRESS


class OpenPointer(Subject, frozen=True):
    """Its `type` is what it points to. AT and SET reach one value, and DATA makes a `span` over several."""

    template = "open_pointer"
    span: Type
    item: Carrier


class Walk(Subject, frozen=True):
    """Its `type` is a `bwrt::Walk`, and GET is its `__next__`."""

    template = "walk"
    item: Carrier


class ArrayClass(Subject, frozen=True):
    template = "array_class"
    rule: Array


class Iterator(Subject, frozen=True):
    """Its `type` is a `bwrt::Iteration`."""

    template = "iterator"


class Step(Enum):
    """How a search gets from a value to its parts."""

    FIELD = auto()  # at the offset `position`
    BASE = auto()  # the class `part`
    ELEMENTS = auto()  # that are side by side, in the value itself
    ARRAY = auto()  # side by side, on the heap
    UNNAMED_ARRAY = auto()  # a std::vector of what generated code may not name, so it is read as bytes
    ITEMS = auto()  # one by one
    MAPPED_ITEMS = auto()
    OPTIONAL = auto()
    ALTERNATIVE = auto()  # of a variant, at `position`
    TUPLE_ITEM = auto()  # at `position`
    POINTEE = auto()  # of a smart pointer
    # These end the way.
    RAW_POINTER = auto()
    CLOSURE = auto()
    SHARED_POINTER = auto()
    OVERRIDER = auto()


class BlockKind(Enum):
    """As table.h's `Block`, which says what each means."""

    ARRAY = auto()
    ITEM = auto()
    NODE = auto()
    SHARED = auto()
    INLINE = auto()


class Block(Struct, frozen=True):
    """How a step reports the memory that it arrives at."""

    kind: BlockKind
    tag: int  # stands for the type of what is there
    holds_pointers: bool


class Route(Struct, frozen=True):
    step: Step
    type: Type = VOID  # of the value that the step starts from
    position: int = 0
    part: Type = VOID  # a BASE, or the type of a CLOSURE
    block: Block | None = None
    then: tuple[Route, ...] = ()

    @property
    def loops_further(self) -> bool:
        """Say whether there is a container beyond this step."""
        return any(route.step in _CONTAINERS or route.loops_further for route in self.then)


_CONTAINERS = (Step.ARRAY, Step.UNNAMED_ARRAY, Step.ITEMS, Step.MAPPED_ITEMS)


class Holder(Subject, frozen=True):
    """A class with a field that can hold Python objects, or that owns memory."""

    template = "holder"
    route: Route


class OperationCode(Struct, frozen=True):
    subject: Subject
    operation: Operation


class NextCode(Struct, frozen=True):
    """The `__next__` of an iterator."""

    iteration: Type
    result: ResultCode
