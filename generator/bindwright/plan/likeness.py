"""Which types are converted instead of bound as classes, and which standard type each is like."""

from enum import Enum

from bindwright.model import Kind, Type
from bindwright.plan import eigen
from bindwright.plan.rules import RuleBook
from bindwright.preset.schema import Caster, Status


class Like(Enum):
    """The value is the word that a rule uses."""

    VECTOR = "vector"
    DEQUE = "deque"
    LIST = "list"
    ARRAY = "array"
    VALARRAY = "valarray"
    FORWARD_LIST = "forward_list"
    SPAN = "span"
    MAP = "map"
    SET = "set"
    MULTIMAP = "multimap"
    MULTISET = "multiset"
    STRING = "string"
    OPTIONAL = "optional"
    VARIANT = "variant"
    TUPLE = "tuple"
    ANY = "any"
    UNIQUE_PTR = "unique_ptr"
    SHARED_PTR = "shared_ptr"
    WEAK_PTR = "weak_ptr"
    REFERENCE_WRAPPER = "reference_wrapper"
    FUNCTION = "function"

    @property
    def arity(self) -> int | None:
        """How many of its template arguments cross with it. None means all."""
        return _ARITIES.get(self, 1)


INPUT_STREAM, OUTPUT_STREAM = STREAMS = ("std::basic_istream<char>", "std::basic_ostream<char>")
SEQUENCES = (Like.VECTOR, Like.DEQUE, Like.LIST, Like.ARRAY)
_ARITIES = {Like.STRING: 0, Like.ANY: 0, Like.MAP: 2, Like.MULTIMAP: 2, Like.VARIANT: None, Like.TUPLE: None}
_STANDARD = {
    **{f"std::{like.value}": like for like in Like if like is not Like.STRING},
    **{f"std::unordered_{like.value}": like for like in (Like.MAP, Like.SET, Like.MULTIMAP, Like.MULTISET)},
    "std::auto_ptr": Like.UNIQUE_PTR,
    "std::pair": Like.TUPLE,
    "std::basic_string": Like.STRING,
    "std::basic_string_view": Like.STRING,
    "std::filesystem::path": Like.STRING,
    "bwrt::Span": Like.SPAN,
}
_STANDARD_CASTERS = {
    "std::complex": Caster(header="pybind11/complex.h", annotation="complex"),
    "std::chrono::duration": Caster(header="pybind11/chrono.h", annotation="datetime.timedelta"),
    "std::chrono::time_point": Caster(header="pybind11/chrono.h", annotation="typing.Any"),
}


def like(rules: RuleBook, type: Type) -> Like | None:
    ruled = rules.of_type(type).container
    return Like(ruled.like) if ruled else _STANDARD.get(type.template or type.name)


def is_container(rules: RuleBook, type: Type) -> bool:
    return like(rules, type) in (*SEQUENCES, Like.MAP, Like.SET)


def caster_of(rules: RuleBook, type: Type) -> Caster | None:
    known = eigen.CASTER if eigen.is_array(type) else _STANDARD_CASTERS.get(type.template)
    return rules.of_type(type).caster or known


def status_of(rules: RuleBook, type: Type) -> Status | None:
    """Return how to read a type that holds an error in place of a value."""
    ruled = rules.of_type(type).status
    if ruled or type.template != "std::expected":
        return ruled
    message, code = "bwrt::message_of(status.error(), 0)", "bwrt::code_of(status.error(), 0)"
    value = None if type.target.kind is Kind.VOID else "*status"
    return Status(ok="status.has_value()", message=message, code=code, value=value)


def is_future(type: Type) -> bool:
    """These are the standard types that become classes."""
    return type.template in ("std::future", "std::shared_future")


def is_standard_range(type: Type) -> bool:
    return type.template.startswith("std::ranges::") or type.template == "std::generator"


def converted_parts(rules: RuleBook, type: Type) -> tuple[Type, ...] | None:
    """Return the types that cross when this one does, or None if it is a class to be bound."""
    if type.kind is not Kind.RECORD or type.template == "std::initializer_list":
        return type.parts
    if caster_of(rules, type):
        return ()
    if standard := like(rules, type):
        return type.parts[: standard.arity]
    status = status_of(rules, type)
    return type.parts[:1] if status and status.value else None
