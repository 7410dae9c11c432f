"""C++ declarations as plain, frozen data: what the parse stage hands on."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from enum import Enum as _Enum
from enum import auto
from functools import cached_property
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace


class Kind(_Enum):
    VOID = auto()
    NULLPTR = auto()
    BOOL = auto()
    CHAR = auto()
    INT = auto()
    FLOAT = auto()
    ENUM = auto()
    RECORD = auto()
    POINTER = auto()
    REFERENCE = auto()
    RVALUE = auto()
    ARRAY = auto()
    FUNCTION = auto()
    MEMBER_POINTER = auto()
    OTHER = auto()


class Name(Struct, frozen=True, cache_hash=True):
    """How C++ names a class, enum, function or variable."""

    path: str  # with its namespaces; or just its own name, if it has an owner
    owner: Type | None = None  # the class that it is a member of
    arguments: tuple[Type | str, ...] | None = None  # of a template instance; a value or a template is C++ text
    is_macro: bool = False  # a macro has the same name


class Type(Struct, frozen=True, cache_hash=True):
    """A canonical type. `spelling.spell` makes C++ of it.

    `name` is how reports show it and rules match it, without its own `const`. It identifies the type.
    """

    kind: Kind
    name: str
    const: bool = False
    parts: tuple[Type, ...] = ()  # the pointee or element; template arguments; result and parameters
    template: str = ""
    size: int = 0  # bytes of a number, or elements of an array
    signed: bool = False
    declared: Name | None = None  # of a class or enum, unless nothing can name it
    keyword: str = ""  # `struct` if a function or variable hides its name; `decltype` if `declared` is a field of it
    volatile: bool = False
    variadic: bool = False
    qualifiers: str = ""  # of a function type, such as " const noexcept"

    @property
    def target(self) -> Type:
        return self.parts[0]

    @property
    def spelling(self) -> str:
        """Its name with its `const`, for people and rules."""
        if not self.const or self.kind is Kind.ARRAY:
            return self.name
        return f"{self.name}const" if self.kind is Kind.POINTER else f"const {self.name}"

    @property
    def is_reference(self) -> bool:
        return self.kind is Kind.REFERENCE or self.kind is Kind.RVALUE

    @property
    def referent(self) -> Type:
        return self.target if self.is_reference else self

    @property
    def is_number(self) -> bool:
        return self.kind in (Kind.BOOL, Kind.CHAR, Kind.INT, Kind.FLOAT)

    @property
    def is_standard(self) -> bool:
        return self.name.startswith(("std::", "__gnu_cxx::", "__va_list"))

    @property
    def is_unnamed(self) -> bool:
        return self.kind in (Kind.RECORD, Kind.ENUM) and self.declared is None

    @property
    def is_machine_number(self) -> bool:
        """Whether the runtime can read and write one where it lies in memory."""
        return self.is_number and self.size <= 8 and not (self.kind is Kind.FLOAT and self.size == 2)

    @property
    def is_narrow_character(self) -> bool:
        return self.kind is Kind.CHAR and self.size == 1

    @property
    def is_function_pointer(self) -> bool:
        return self.kind is Kind.POINTER and self.target.kind is Kind.FUNCTION

    def with_const(self, const: bool) -> Type:
        return self if const == self.const else replace(self, const=const)

    def unqualified(self) -> Type:
        return replace(self, const=False, volatile=False) if self.const or self.volatile else self

    def pointer(self) -> Type:
        return Type(Kind.POINTER, f"{self.spelling} *", parts=(self,))

    def reference(self) -> Type:
        return Type(Kind.REFERENCE, f"{self.spelling} &", parts=(self,))


VOID = Type(Kind.VOID, "void")
BOOL = Type(Kind.BOOL, "bool", size=1)
CHAR = Type(Kind.CHAR, "char", size=1)
INT32 = Type(Kind.INT, "int", size=4, signed=True)
INT64 = Type(Kind.INT, "long", size=8, signed=True)
INT128 = Type(Kind.INT, "__int128", size=16, signed=True)
DOUBLE = Type(Kind.FLOAT, "double", size=8)
LONG = Type(Kind.INT, "long long", size=8, signed=True)
SIZE = Type(Kind.INT, "unsigned long", size=8)
BYTE = Type(Kind.INT, "unsigned char", size=1)
STRING = Type(Kind.RECORD, "std::string", parts=(CHAR,), template="std::basic_string", declared=Name("std::string"))


def instance_of(template: str, *arguments: Type) -> Type:
    name = f"{template}<{', '.join(argument.spelling for argument in arguments)}>"
    return Type(Kind.RECORD, name, False, arguments, template, declared=Name(template, arguments=arguments))


class Declaration(Struct, frozen=True, kw_only=True, dict=True):
    name: str
    scope: str  # the namespace or class, without inline namespaces
    header: str = ""
    line: int = 0
    doc: str = ""
    heading: str = ""  # the nearest line comment above it
    deprecated: str | None = None  # its message, which may be empty

    @property
    def qualified(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name

    @property
    def id(self) -> str:
        return self.qualified

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @cached_property
    def key(self) -> str:
        """Unique among all declarations: a class and a variable can have one id."""
        return f"{self.kind} {self.id}"

    @property
    def is_public(self) -> bool:
        return True


class Default(Struct, frozen=True):
    code: str  # respelled so that it may compile at global scope
    is_literal: bool = False
    value: int | float | str | None = None

    @property
    def is_null(self) -> bool:
        return self.is_literal and self.value is None


class Parameter(Struct, frozen=True):
    name: str
    type: Type
    default: Default | None = None
    extent: int = 0  # N, if it was written as an array of N
    non_null: bool = False
    lifetime_bound: bool = False
    position: int = -1  # among its function's own; -1 for one that the planner adds, such as `self`
    written: str = ""  # the type of a pointer to bytes as the header spells it, with its typedefs
    callback_names: tuple[str, ...] = ()  # of a function pointer: the names of its own parameters
    is_scanned_into: bool = False  # the survey made it, as an output in the pack of a template like `scan`


class TemplateParameter(Struct, frozen=True):
    name: str
    placeholder: str  # what stands for it in the types of the function, such as `type-parameter-0-1`
    is_type: bool = True
    has_default: bool = False
    is_pack: bool = False


class Template(Struct, frozen=True):
    """What is known of a template before it is instantiated."""

    has_defaults: bool
    parameters: tuple[TemplateParameter, ...] = ()
    declared: tuple[tuple[str, ...], ...] = ()  # the arguments, as written, of the instances that its header names
    is_hidden: bool = False  # it is in an unnamed namespace
    method_count: int = 0  # of a class template: how many of its methods and constructors are public


class Function(Declaration, frozen=True, kw_only=True):
    role: str  # "function", "method", "constructor" or "conversion"
    result: Type = VOID
    parameters: tuple[Parameter, ...] = ()
    access: str = "public"
    const: bool = False
    static: bool = False
    virtual: bool = False
    pure: bool = False
    final: bool = False
    deleted: bool = False
    defaulted: bool = False
    explicit: bool = False
    variadic: bool = False
    noexcept: bool = False
    friend: bool = False
    inherited: bool = False  # a constructor that `using` brings in
    reference_qualifier: str = ""
    symbol: str = ""  # what must be linked; empty if a header defines it
    base_symbol: str = ""  # the same, for calling a virtual method without its vtable
    body_symbols: frozenset[tuple[str, str]] = frozenset()  # the symbol and name of each function that its body links
    template: Template | None = None
    handle: int = -1  # lets the parse stage find the declaration again; -1 if no header declares it
    is_instance: bool = False
    is_default_instance: bool = False  # no rule asked for it
    format: str = ""  # "printf" or "scanf", if an attribute says so
    needs_target: bool = False  # its header defines it for some particular processor, and may force it inline
    written_result: str = ""  # as `Parameter.written`
    template_arguments: str = ""  # of an instance, such as "<int>"

    @property
    def is_public(self) -> bool:
        return self.access == "public"

    @property
    def is_move_constructor(self) -> bool:
        types = [(parameter.type.kind, parameter.type.referent.name) for parameter in self.parameters]
        return self.role == "constructor" and types == [(Kind.RVALUE, self.scope)]

    @cached_property
    def signature(self) -> str:
        types = [parameter.type.spelling for parameter in self.parameters]
        suffix = " const" * self.const + f" {self.reference_qualifier}".rstrip()
        return f"({', '.join(types + ['...'] * self.variadic)}){suffix}"

    @property
    def id(self) -> str:
        return self.qualified + (self.template_arguments or "<>" * self.is_default_instance) + self.signature

    @property
    def kind(self) -> str:
        role = "method" if self.role == "conversion" else self.role
        return f"{role} template" if self.template else f"{role} instance" if self.is_instance else role


class Variable(Declaration, frozen=True, kw_only=True):
    type: Type
    field: bool = False
    bit_width: int = 0
    mutable: bool = False
    in_union: bool = False
    offset: int = -1
    has_initializer: bool = False
    initializer: str = ""  # of a field, as clang prints it
    written: str = ""  # these two are as a parameter's
    callback_names: tuple[str, ...] = ()
    symbol: str = ""

    @property
    def kind(self) -> str:
        return "field" if self.field else "variable"


class Enum(Declaration, frozen=True, kw_only=True):
    type: Type | None  # None if it has no name
    underlying: Type
    scoped: bool
    values: tuple[tuple[str, int], ...]


class Alias(Declaration, frozen=True, kw_only=True):
    type: Type
    introduces_type: bool = False  # as C's `typedef struct tag_s name_t` does


class Macro(Declaration, frozen=True, kw_only=True):
    is_expression: bool
    parameters: tuple[str, ...] | None = None  # if it is like a function
    body: str = ""  # without its comments, and with 0 for each string


class Other(Declaration, frozen=True, kw_only=True):
    """Something that is only ever reported, such as a class template."""

    what: str
    template: Template | None = None  # of a class template or an alias template

    @property
    def kind(self) -> str:
        return self.what


class Base(Struct, frozen=True):
    type: Type
    public: bool
    virtual: bool


class Record(Declaration, frozen=True, kw_only=True):
    type: Type
    complete: bool = True
    in_scope: bool = True
    bases: tuple[Base, ...] = ()
    members: tuple[Declaration, ...] = ()  # public ones, and all constructors and virtual methods
    protected_fields: tuple[Variable, ...] = ()
    method_names: frozenset[str] = frozenset()  # private ones too
    points_to: frozenset[str] = frozenset()  # the types it can hold a pointer to; "*" for any
    holds_unique: bool = False  # its implicit copy would copy a unique_ptr
    type_info_symbol: str = ""  # like the next two, empty unless a library has to supply it
    vtable_symbol: str = ""
    destructor_symbol: str = ""

    @property
    def id(self) -> str:
        return self.type.name

    @property
    def kind(self) -> str:
        return "class"

    @property
    def functions(self) -> list[Function]:
        return [member for member in self.members if isinstance(member, Function)]


def types_of(declaration: Declaration) -> tuple[Type, ...]:
    """Return the types of the values that cross when a function or variable is used."""
    if isinstance(declaration, Function) and not declaration.template and not declaration.deleted:
        return (declaration.result, *(parameter.type for parameter in declaration.parameters))
    return (declaration.type,) if isinstance(declaration, Variable) else ()


def links(exported: Container[str], *symbols: str) -> bool:
    """Say whether the libraries export these symbols. An empty one stands for something that needs none."""
    return all(not symbol or symbol in exported for symbol in symbols)


class Unit(Struct, frozen=True):
    """All that the headers in scope declare outside classes."""

    umbrella: str  # the source that was parsed, which every shard includes
    declarations: tuple[Declaration, ...]
    namespace_aliases: tuple[tuple[str, str], ...]
    files: tuple[str, ...]  # every file that was read
    uses_threads: bool
    macros: frozenset[str]  # of every file, in scope or not


class Compiler(Protocol):
    """The planner's questions. Each is asked in a batch, and None means "does not compile"."""

    @property
    def prerequisites(self) -> Iterable[Type]:
        """The template instances that have to be instantiated before others can be."""

    @property
    def thrown(self) -> Iterable[str]:
        """The types that the inline functions read so far throw."""

    def layout(self, type: Type) -> list[tuple[str, int, Type]]:
        """Return the name, offset and type of each of a class's own fields, private ones too."""

    def records(self, types: Sequence[Type]) -> list[Record]: ...

    def enum(self, type: Type) -> Enum: ...

    def types(self, spellings: Sequence[str]) -> list[Type | None]: ...

    def integers(self, expressions: Sequence[str]) -> list[int | None]: ...

    def callees(self, expressions: Sequence[str]) -> list[Function | None]: ...

    def all_callees(self, expressions: Sequence[str]) -> list[list[Function] | None]:
        """Return every function that each expression calls, conversions included."""

    def errors(self, pieces: Sequence[str], includes: Iterable[str] = (), tied: Container[int] = ()) -> dict[int, str]:
        """Return the first error of each piece of C++ that has one. `tied` pieces compile only with each other."""
