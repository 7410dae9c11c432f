"""Pointers and non-const references: which are objects, which are outputs and which are buffers."""

from msgspec.structs import replace

from bindwright.model import Kind, Type
from bindwright.plan import eigen
from bindwright.plan.calls import buffers
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data.call_code import Passing
from bindwright.plan.data.uses import NO_FLAGS, Need
from bindwright.plan.data.values import COLLECTIONS, Value
from bindwright.plan.families import text
from bindwright.plan.families.scalars import is_buffer_element, is_complex, is_table_row
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import TableKind, UseFlag

_BOTH_WAYS = Need.IN | Need.OUT
_DIRECTIONS = {"in": NO_FLAGS, "out": UseFlag.OUT, "inout": UseFlag.IN_OUT}
_VARIABLES = {"in": Passing.VARIABLE, "out": Passing.OUT_VARIABLE, "inout": Passing.IN_OUT_VARIABLE}


def by_pointer(inventory: Inventory, site: Site, type: Type) -> Argument:
    target, rule = type.target, site.rule
    if site.count and rule.direction == "out":
        return buffers.output_array(inventory, site, target)
    if target.is_narrow_character and target.const:
        return buffers.narrow_text(inventory, site, type)
    if text.is_wide(target) and not site.has_end and not site.parameter.extent:
        return buffers.wide_text(inventory, site, target)
    least = rule.length if isinstance(rule.length, int) else site.parameter.extent
    if site.is_array or least or rule.array or isinstance(rule.length, str):
        return buffers.buffer(inventory, site, target, least)
    if (is_buffer_element(target) or is_complex(target)) and rule.direction not in ("out", "inout"):
        return buffers.buffer(inventory, site, target, 0 if target.kind is Kind.VOID else 1)
    if is_table_row(target) and (not rule.direction or "direction" in site.inferred):
        return buffers.buffer(inventory, site, target, 1)
    if target.const:
        return _to_const(inventory, site, target)
    status = inventory.rules.of_type(target).status
    if status and not rule.direction and site.name != "self":
        return site.hidden(Passing.STATUS, type=target, status=status)
    return mutable(inventory, site, target, is_pointer=True)


def _to_const(inventory: Inventory, site: Site, target: Type) -> Argument:
    value = inventory.value(target)
    if not value.carrier.is_by_address:
        return buffers.buffer(inventory, site, target, 1)
    return site.passing(value, Passing.POINTER, UseFlag.PTR | UseFlag.CONST, const=True).taking_none()


def mutable(inventory: Inventory, site: Site, target: Type, *, is_pointer: bool) -> Argument:
    value = inventory.value(target)
    direction = site.rule.direction or _usual_direction(site, value, is_pointer)
    flags = _DIRECTIONS[direction]
    if not value.carrier.is_by_address:
        argument = site.passing(value, _VARIABLES[direction], flags, _BOTH_WAYS).with_code(takes_address=is_pointer)
    elif direction == "in":
        argument = _changed_in_place(site, value, is_pointer)
    else:
        argument = site.passing(value, _indirect(site, value, is_pointer), flags, _BOTH_WAYS)
    if direction == "in":
        return argument
    argument = replace(argument, output=value.gives)
    return argument.plus(UseFlag.OWNED) if site.rule.owned or site.rule.deleter else argument


def _changed_in_place(site: Site, value: Value, is_pointer: bool) -> Argument:
    flags = UseFlag.PTR if is_pointer else UseFlag.REF
    if value.kind in COLLECTIONS:
        flags |= UseFlag.INVALIDATES
    argument = site.passing(value, _indirect(site, value, is_pointer), flags, _BOTH_WAYS)
    return argument.taking_none() if is_pointer else argument


def _indirect(site: Site, value: Value, is_pointer: bool) -> Passing:
    if not is_pointer:
        return Passing.REFERENCE
    return Passing.NEW_OBJECT if site.rule.consumed and not value.is_object else Passing.POINTER


def _usual_direction(site: Site, value: Value, is_pointer: bool) -> str:
    is_live = not is_pointer and value.kind in (*COLLECTIONS, TableKind.FUNCTION)
    changes_in_place = value.is_object or is_live or eigen.changes_in_place(value.type)
    # A constructor returns only its object.
    if changes_in_place or site.in_constructor:
        return "in"
    return "out" if is_pointer or value.is_object_pointer else "inout"
