"""Numbers, characters and enums."""

import re

from bindwright.model import Kind, Type
from bindwright.plan.data.annotations import BOOL, FLOAT, INT, NONE, STR, Annotation, bound
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.values import Rank, Value
from bindwright.plan.families.common import unsupported
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Builtin, TableKind

_BUILTINS = {(builtin.kind, builtin.size, builtin.signed): builtin for builtin in Builtin}
_COMPLEX = {"std::complex<float>": Builtin.C64, "std::complex<double>": Builtin.C128}
# As C++ chooses the type of a literal, and then the narrow ones.
_INTEGERS = (
    Builtin.I32,
    Builtin.I64,
    Builtin.U32,
    Builtin.U64,
    Builtin.I128,
    Builtin.U128,
    Builtin.I16,
    Builtin.U16,
    Builtin.I8,
    Builtin.U8,
)
_ORDERINGS = ("std::strong_ordering", "std::weak_ordering", "std::partial_ordering")
_MOST_BITS = 128
_FLOAT_RANKS = {2: Rank.FLOAT + 1, 4: Rank.FLOAT, 8: Rank.DOUBLE}


def builtin_value(builtin: Builtin, carrier: Carrier, annotation: Annotation, rank: int) -> Value:
    return Value(key=builtin.key, kind=builtin.kind, carrier=carrier, accepts=annotation, gives=annotation, rank=rank)


def integer_builtin(size: int, signed: bool) -> Builtin:
    return _BUILTINS[TableKind.WIDE if size > 8 else TableKind.INT, size, signed]


def number(type: Type) -> Value:
    if type.kind is Kind.BOOL:
        return builtin_value(Builtin.BOOL, Carrier(type, Carriage.SIGNED), BOOL, Rank.BOOL)
    if type.kind is Kind.CHAR:
        character = _BUILTINS[TableKind.CHAR, type.size, False]
        return builtin_value(character, Carrier(type, Carriage.SIGNED), STR, Rank.CHARACTER)
    if type.kind is Kind.FLOAT and type.size > 8:
        return builtin_value(Builtin.LONG_FLOAT, Carrier(type, Carriage.LONG_FLOAT), FLOAT, Rank.LONG_DOUBLE)
    if type.kind is Kind.FLOAT:
        floating = Builtin.F64 if type.size == 8 else Builtin.F32
        return builtin_value(floating, Carrier(type, Carriage.FLOATING), FLOAT, _FLOAT_RANKS[type.size])
    integer = integer_builtin(type.size, type.signed)
    carriage = Carriage.WIDE if type.size > 8 else Carriage.SIGNED if type.signed else Carriage.UNSIGNED
    return builtin_value(integer, Carrier(type, carriage), INT, Rank.INT + _INTEGERS.index(integer))


def standard_number(type: Type) -> Value | None:
    """A bitset is an `int`, and what `<=>` gives is -1, 0 or 1."""
    if type.name in _ORDERINGS:
        is_partial = type.name == _ORDERINGS[-1]
        builtin, annotation = (Builtin.F64, FLOAT) if is_partial else (Builtin.I32, INT)
        return builtin_value(builtin, Carrier(type, Carriage.ORDERING), annotation, Rank.ORDINARY)
    if type.template == "std::bitset" and int(re.sub(r"\D", "", type.name) or 0) <= _MOST_BITS:
        return builtin_value(Builtin.U128, Carrier(type, Carriage.BITS), INT, Rank.ORDINARY)
    return None


def is_buffer_element(type: Type) -> bool:
    """Say whether the runtime can read an array of these in place."""
    return type.is_machine_number or type.kind is Kind.VOID or type.name == "std::byte"


def is_complex(type: Type) -> bool:
    return type.name in _COMPLEX


def buffer_key(element: Type) -> str:
    if is_complex(element):
        return _COMPLEX[element.name].key
    if element.kind is Kind.VOID:
        return Builtin.VOID.key
    if element.name == "std::byte":
        return Builtin.U8.key
    return integer_builtin(element.size, False).key if element.kind is Kind.CHAR else number(element).key


def enumeration(inventory: Inventory, type: Type) -> Value:
    carrier = Carrier(type, Carriage.ENUMERATOR)
    if type.name == "std::byte":
        return builtin_value(Builtin.U8, carrier, INT, Rank.INT + len(_INTEGERS))
    key = inventory.names.key(type.name)
    if key is None:
        raise unsupported(type)
    declaration = inventory.selection.enums.get(type.name)
    takes_integers = declaration is not None and not declaration.scoped
    return Value(
        key=key,
        kind=TableKind.ENUM,
        carrier=carrier,
        accepts=bound(key) | INT if takes_integers else bound(key),
        gives=bound(key),
        rank=Rank.ENUM,
        has_table=True,
    )


def is_nothing(type: Type) -> bool:
    return type.kind is Kind.NULLPTR or type.name in ("std::monostate", "std::nullopt_t")


def nothing(type: Type) -> Value:
    return builtin_value(Builtin.NOTHING, Carrier(type, Carriage.NOTHING), NONE, Rank.NOTHING)


def is_table_row(type: Type) -> bool:
    """Say whether it is an array of numbers, such as the `double[2]` that C uses for a complex number."""
    return type.kind is Kind.ARRAY and type.size > 0 and (type.target.is_machine_number or is_table_row(type.target))
