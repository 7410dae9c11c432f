"""Describes a thunk that calls C++. templates/cpp/call.j2 lays it out.

Arguments refer to each other by name. Their slots are numbered only when the thunk is rendered.
"""

from enum import Enum, auto

from msgspec import Struct

from bindwright.model import VOID, Function, Name, Type
from bindwright.plan.data.callback_code import PythonCall
from bindwright.plan.data.carriers import Carrier
from bindwright.preset.schema import Check, Status


class Passing(Enum):
    """How a slot becomes a C++ argument."""

    NOT_AT_ALL = auto()  # it only chooses the overload
    SLOT = auto()  # as it is, to a function of the runtime
    VALUE = auto()
    COPY = auto()  # for an rvalue reference to something that Python goes on using
    MOVE = auto()
    REFERENCE = auto()  # to the `type` that the slot points to
    POINTER = auto()  # to the `type` that the slot points to
    NEW_OBJECT = auto()  # a copy on the heap, which C++ takes over
    VARIABLE = auto()  # a local that starts with the slot's value
    IN_OUT_VARIABLE = auto()  # the same, and goes back in the slot afterwards
    OUT_VARIABLE = auto()  # starts as zero, and goes back in the slot afterwards
    OUT_ARRAY = auto()  # of `type`, with room for as many as `partner` says
    INITIALIZER_LIST = auto()
    WIDE_TEXT = auto()
    INPUT_STREAM = auto()
    OUTPUT_STREAM = auto()
    STATUS = auto()
    END = auto()  # of the buffer in `partner`
    CALLBACK = auto()  # a C function that calls Python
    USER_DATA = auto()  # the Python callable in `partner`
    WRITTEN = auto()  # C++ from a rule


class Extent(Struct, frozen=True):
    """The least that a buffer must hold."""

    length: str  # C++ over the parameters
    bytes_of: Type | None = None  # the buffer's element, if `length` is in bytes
    allows_null: bool = False
    integers: tuple[str, ...] = ()  # the parameters in it, if it is plain arithmetic that could overflow
    note: str = ""  # for the error


class ArgumentCode(Struct, frozen=True):
    name: str
    passing: Passing
    type: Type = VOID
    carrier: Carrier | None = None
    partner: str = ""  # the name of another parameter: its own, or a CALLBACK's that has the user data
    written: str = ""
    takes_address: bool = False
    is_dereferenced: bool = False
    is_format: bool = False  # it is finished text, so `"%s"` goes before it
    cast: Type | None = None
    extent: Extent | None = None
    length: str = ""  # from a rule: how much of an OUT_ARRAY was written
    bit_width: int = 0  # of the bit-field that it must fit
    status: Status | None = None
    callback: PythonCall | None = None
    names_in_rules: tuple[str, ...] = ()  # what the C++ in its contract calls it
    default: "Callee | None" = None  # what those names mean when the argument is left out


class Invocation(Enum):
    """What is done with the arguments. The comments call them a, b and c."""

    FUNCTION = auto()  # name(a, b)
    HIDDEN_FRIEND = auto()  # text(a, b), found only through its arguments
    METHOD = auto()  # a.name(b)
    CALL = auto()  # a(b)
    PROTECTED_METHOD = auto()  # of `type`, which Python knows as `text`
    CONSTRUCTOR = auto()  # new type(a, b)
    AGGREGATE = auto()  # new type{a, b}
    FACTORY = auto()  # new type(name(a, b))
    OVERRIDER = auto()  # new text(a, b)
    PREFIX = auto()  # -a, where `text` is the operator
    POSTFIX = auto()  # a++
    BINARY = auto()  # a + b
    REFLECTED = auto()  # b + a
    IN_PLACE = auto()  # a += b, giving a
    SUBSCRIPT = auto()  # a[b]
    ASSIGN_ITEM = auto()  # a[b] = c
    CONVERSION = auto()  # a.operator type()
    NUMBER = auto()  # static_cast<type>(a)
    FIRST_NUMBER = auto()  # the same, with the first of `types` that does not throw
    WHOLE_NUMBER = auto()  # the whole part of static_cast<type>(a)
    FOUND = auto()  # a.name(b) != a.end(), or != nullptr if `type` is a pointer
    TRUTH = auto()
    PRINT = auto()  # to a string
    HASH = auto()
    ITSELF = auto()  # a
    READ = auto()  # a.name, or name
    WRITE = auto()  # a.name = b, or name = a
    CAST_AND_WRITE = auto()  # the same, cast to the type of what is written to
    WRITE_CHARACTERS = auto()  # the same, for the array of `char` that is `type`
    MACRO = auto()  # text
    MACRO_CALL = auto()  # text(a, b)
    REFUSAL = auto()  # raises a TypeError that says `text`
    DEFAULT = auto()  # text, as the default of a parameter of `type`


class Callee(Struct, frozen=True):
    invocation: Invocation
    name: Name | None = None
    type: Type = VOID
    text: str = ""
    function: Function | None = None  # if it is picked from its overloads by its type, as a protected method is
    types: tuple[Type, ...] = ()
    operator: Name | None = None  # the free function behind an operator, which its operands may not lead to
    field: str = ""  # a protected one that is read or written, as `bwrt_field` would name it
    uses_room: bool = False  # it constructs inside the wrapper


class Returning(Enum):
    """How what the call gives gets into slot 0."""

    NOTHING = auto()
    VALUE = auto()
    VALUE_IN_ROOM = auto()  # inside its wrapper
    REFERENCE = auto()
    POINTER = auto()
    POINTEE = auto()  # the value that a pointer points to
    WIDE_TEXT = auto()
    SIZED_TEXT = auto()  # `length` characters
    CHARACTERS = auto()  # the array of `char` that is `type`
    STRING_LITERAL = auto()
    SPAN = auto()  # over `length` items of `type`
    COPIED_ARRAY = auto()  # of the same
    NEW_OBJECT = auto()
    NEW_OVERRIDER = auto()  # of the class `type`
    ITERATOR = auto()  # a new `type` over the object
    WALK = auto()  # a new `type` that owns the range


class ResultCode(Struct, frozen=True):
    returning: Returning
    carrier: Carrier | None = None
    type: Type = VOID
    status: Status | None = None
    cast: Type | None = None
    # C++ from a rule.
    length: str = ""
    replacement: str = ""
    owned_if: str = ""
    deleter: str = ""  # frees an array once it is copied


class CallCode(Struct, frozen=True):
    callee: Callee
    arguments: tuple[ArgumentCode, ...]  # one for each slot after the result's
    result: ResultCode
    is_void: bool = False  # the C++ expression has no value
    may_stop_at: tuple[str, ...] = ()  # the arguments from which on C++ can supply its own defaults
    before: tuple[Check | str, ...] = ()
    after: tuple[Check | str, ...] = ()
    result_is_named_in_rule: bool = False
    private_fields: tuple[str, ...] = ()  # that its contract's C++ reads with `bwrt_field`


class DeleterCode(Struct, frozen=True):
    """Frees a result or an output with the function that a rule names."""

    function: str
    type: Type
