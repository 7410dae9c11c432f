"""What shows what a function does? Its attributes, its body, its comment and its class's fields, as plain data.

The parse stage reads these with libclang, and the contracts stage reasons about them without it. A body is handed on
in a language much smaller than C++: a reference is a pointer, `p[i]` is `*(p + i)`, `for` is `while`, and every
operator of a class is a call.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import Literal, Protocol

from msgspec import Struct

from bindwright.model import VOID, Function, Type, Variable

# What a fact is about: a parameter's position from 0, or one of these. A variable's value is its "result".
Of = int | Literal["self", "result", "call"]


class Site(Struct, frozen=True):
    """A line of a source file."""

    path: str
    line: int


class Claim(Struct, frozen=True):
    """What an attribute or a comment says, as a rule's key and value."""

    of: Of
    key: str
    value: bool | int | str | list[int | str]
    quote: str


class Field(Struct, frozen=True, cache_hash=True):
    name: str
    owner: str  # the class that declares it
    type: Type
    is_public: bool
    is_mutable: bool
    destructor: str  # the key of the owner's, which may free what this points to; empty if it cannot

    @property
    def qualified(self) -> str:
        return f"{self.owner}::{self.name}"


class Layout(Struct, frozen=True):
    """What a class is made of, whether public or not."""

    fields: tuple[Field, ...]  # its own
    bases: tuple[Type, ...]
    is_union: bool
    is_polymorphic: bool
    is_plain_data: bool
    has_implicit_copy: bool  # nobody wrote or deleted its copy constructor
    has_public_destructor: bool
    has_virtual_destructor: bool
    destructor: str  # the key of its body; empty if nobody wrote one


class Shape(Struct, frozen=True):
    """What the analysis needs to know of an expression's type."""

    type: Type = VOID
    size: int = 0  # in bytes; 0 if unknown
    stride: int = 0  # the size of what it points to, or of its element
    points_to: frozenset[str] = frozenset()  # the types that it can hold a pointer to; "*" for any
    carries_addresses: bool = False  # it can hold a pointer, if only a smart one


class Callee(Struct, frozen=True):
    key: str  # finds its body, in whichever file that is
    name: str
    scope: str
    parameters: tuple[Shape, ...]
    owner: Shape | None = None  # the class of a method or constructor, whose first argument is then `this`
    is_constructor: bool = False
    is_const: bool = False
    is_public: bool = True
    is_memberwise: bool = False  # a copy, move or assignment that the compiler wrote
    is_standard: bool = False
    is_noexcept: bool = False

    @property
    def qualified(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name


class Op(IntEnum):
    """The kinds of node. Each comment lists the node's parts."""

    NOTHING = auto()  # an empty statement, or a value that holds no address
    UNKNOWN = auto()  # the operands of something that is not understood; `value` is "call" for one through a pointer
    NUMBER = auto()  # `value`
    NULL = auto()
    THIS = auto()
    VARIABLE = auto()  # `value` numbers it, starting with the parameters
    GLOBAL = auto()  # a variable, function or string that outlives the call
    MEMBER = auto()  # a pointer to the object that has `field`
    DEREFERENCE = auto()  # pointer
    ADDRESS = auto()  # object
    ASSIGN = auto()  # target, value
    UPDATE = auto()  # target, operand; `value` is the operator, as "+" for `+=` and for `++x`
    UPDATE_AFTER = auto()  # the same, for `x++`, which gives the old value
    UNARY = auto()  # operand; `value` is the operator
    BINARY = auto()  # left, right; `value` is the operator, or "[]" for the address of an element
    CAST = auto()  # operand
    AGGREGATE = auto()  # the members' values
    CALL = auto()  # the arguments of `callee`, objects by address; `value` is true if the call is virtual
    NEW = auto()  # the initialiser; `value` is "delete" or "delete[]", whichever frees it
    DELETE = auto()  # pointer
    LAMBDA = auto()  # body, captured values; `value` lists the numbers of its parameters
    BLOCK = auto()  # statements
    IF = auto()  # condition, then, else; also for `?:`, `&&` and `||`, which `value` then names
    LOOP = auto()  # condition, body, step
    ELEMENT = auto()  # a pointer to a range, of which this is any element's address; `shape` is the range's
    SOME = auto()  # statements, any of which may or may not run: the cases of a switch, or a "try", which is `value`
    ASSERT = auto()  # condition
    RETURN = auto()  # value
    THROW = auto()  # value
    GOTO = auto()
    BREAK = auto()
    CONTINUE = auto()


class Node(Struct, gc=False):
    op: Op
    parts: tuple[Node, ...] = ()
    shape: Shape = Shape()
    value: int | float | str | tuple[int, ...] | None = None
    field: Field | None = None
    callee: Callee | None = None
    line: int = 0  # of a statement

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.parts


AN_ADDRESS = Shape(carries_addresses=True)
NOTHING = Node(Op.NOTHING)


def address_of(node: Node) -> Node:
    return node.parts[0] if node.op is Op.DEREFERENCE else Node(Op.ADDRESS, (node,), AN_ADDRESS)


class Body(Struct, frozen=True):
    parameters: tuple[Shape, ...]
    statements: tuple[Node, ...]  # a constructor's start with its initialisers
    site: Site
    initialisers: int = 0  # how many of the statements those are
    callees: tuple[Callee, ...] = ()
    is_coroutine: bool = False


class Evidence(Protocol):
    asserts_are_active: bool

    def prepare(self, functions: Sequence[Function], classes: Sequence[Type]) -> None:
        """Instantiate the bodies of those that are templates, which is much cheaper in one batch."""

    def key(self, function: Function) -> str:
        """Return what finds a function's body; empty for a function that no header declares."""

    def can_be_overridden(self, function: Function) -> bool: ...

    def class_named(self, name: str) -> Type | None: ...

    def body(self, key: str) -> Body | None: ...

    def attributes(self, declaration: Function | Variable) -> Sequence[Claim]: ...

    def comments(self, function: Function) -> Sequence[Claim]: ...

    def layout(self, type: Type) -> Layout | None:
        """Return None if it is not a class whose definition can be seen."""

    def shape(self, type: Type) -> Shape: ...
