"""Strings of all kinds."""

from msgspec.structs import replace

from bindwright.model import CHAR, Kind, Type, instance_of
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import NONE, STR, TEXT, dotted
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.uses import READ, Need
from bindwright.plan.data.values import Rank, Value
from bindwright.plan.families.common import Draft
from bindwright.plan.families.scalars import builtin_value, number
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Builtin, Operation, TableKind, TypeFlag

_CHARS = frozenset({"char"})


def c_string(type: Type) -> Value:
    value = builtin_value(Builtin.C_STRING, Carrier(type, Carriage.POINTER), STR | NONE, Rank.C_STRING)
    return replace(value, accepts=TEXT | NONE, points_to=_CHARS)


def is_wide(pointee: Type) -> bool:
    return pointee.kind is Kind.CHAR and pointee.const and pointee.size > 1


def wide_string(inventory: Inventory, unit: Type) -> Value:
    """A `const wchar_t*` crosses in a string of its own kind."""
    return inventory.value(instance_of("std::basic_string", unit.unqualified()))


def string(inventory: Inventory, type: Type) -> Value:
    if type.name == "std::string":
        return replace(builtin_value(Builtin.STRING, Carrier(type, Carriage.STRING), STR, Rank.STRING), accepts=TEXT)
    if type.name == "std::string_view":
        view = builtin_value(Builtin.STRING_VIEW, Carrier(type, Carriage.CHARACTERS), STR, Rank.STRING)
        return replace(view, accepts=TEXT, points_to=_CHARS)
    return _other_string(inventory, type)


def _other_string(inventory: Inventory, type: Type) -> Value:
    """Any class that is made from a pointer and a size."""
    has_wide_units = bool(type.parts) and is_wide(type.parts[0].with_const(True))
    unit = type.parts[0] if type.parts and type.parts[0].kind is Kind.CHAR else CHAR
    is_path = type.name == "std::filesystem::path"
    ruled = inventory.rules.of_type(type).container
    subject = type_code.Text(type, unit=unit, is_path=is_path, own_text=(ruled and ruled.text) or "")
    draft = Draft(inventory, TableKind.TEXT, subject)
    draft.rows += [
        draft.operations.optional(Operation.NEW, Need.IN),
        draft.operations.essential(Operation.MAKE, Need.IN),
        draft.operations.essential(Operation.DATA, READ),
    ]
    accepts, gives, parts = TEXT, STR, []
    if is_path or subject.own_text:
        draft.includes.append("string")
    if is_path:
        draft.flags |= TypeFlag.PATH
        accepts, gives = STR | dotted("os.PathLike").of(STR), dotted("pathlib.Path")
    if has_wide_units:
        draft.flags |= TypeFlag.WIDE
        parts.append(number(unit).as_part("unit"))
    value = draft.value(parts, [], accepts=accepts, gives=gives)
    return replace(value, rank=Rank.OTHER_TEXT, points_to=_CHARS if "view" in type.name.lower() else frozenset())
