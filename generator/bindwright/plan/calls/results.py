"""Plans what a call gives back."""

from __future__ import annotations

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import BYTE, CHAR, VOID, Function, Kind, Type, instance_of
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import ARRAY_VIEW, BYTES, INT, MAYBE, NONE, STR, Annotation, as_bytes
from bindwright.plan.data.call_code import ResultCode, Returning
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.uses import ALL, NO_FLAGS, READ, Need, Use
from bindwright.plan.data.values import ANYTHING, Value
from bindwright.plan.families import open_pointers, text, walks
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import Like, like, status_of
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.survey import questions
from bindwright.preset.schema import ValueRule
from bindwright.spelling import spell
from bindwright.vocabulary import Builtin, UseFlag


class Result(Struct, frozen=True):
    code: ResultCode
    use: Use | None = None  # None if Python is given nothing
    annotation: Annotation = NONE
    borrows: bool = False  # it refers to something that Python does not own
    points_to: frozenset[str] = frozenset()
    rule: ValueRule = NO_VALUE_RULE
    inferred: frozenset[str] = frozenset()  # the keys of `rule` that no person wrote

    def plus(self, flags: UseFlag) -> Result:
        return replace(self, use=self.use.plus(flags)) if self.use else self

    def with_code(self, **changes: Any) -> Result:
        return replace(self, code=replace(self.code, **changes))

    def has(self, flags: UseFlag) -> bool:
        return self.use is not None and self.use.has(flags)

    def as_bytes(self, *, keeps_keys: bool = False) -> Result:
        is_one_string = self.code.returning is not Returning.REFERENCE and self.annotation == ARRAY_VIEW.of(INT)
        annotation = BYTES if is_one_string else as_bytes(self.annotation, keeps_keys=keeps_keys)
        flags = UseFlag.BYTES | UseFlag.TEXT_KEYS if keeps_keys else UseFlag.BYTES
        return replace(self.plus(flags), annotation=annotation)


NO_RESULT = Result(ResultCode(Returning.NOTHING))
NEW_OBJECT = Result(ResultCode(Returning.NEW_OBJECT))


def text_result(returning: Returning, **details: Any) -> Result:
    return Result(ResultCode(returning, **details), Use(Builtin.STRING_VIEW.key), STR)


def plan_result(inventory: Inventory, type: Type, rule: ValueRule = NO_VALUE_RULE, *, raises: bool = True) -> Result:
    """With `raises`, a status raises instead of being returned."""
    if rule is NO_VALUE_RULE:
        return _of_type(inventory, type, rule, raises)
    if rule.owned is False:
        rule = replace(rule, deleter=None)
    cast = inventory.selection.casts[rule.cast] if rule.cast else None
    if rule.text and not cast and type.kind is Kind.POINTER and type.target.size == 1:
        cast = CHAR.with_const(True).pointer()
    result = _of_type(inventory, cast or type, rule, raises).with_code(cast=cast, replacement=rule.value or "")
    if isinstance(rule.owned, str):
        result = replace(result.plus(UseFlag.MAYBE_OWNED).with_code(owned_if=rule.owned), borrows=True)
    if rule.const is not None and result.borrows and result.use:
        result = replace(result, use=result.use.plus(UseFlag.CONST) if rule.const else result.use.minus(UseFlag.CONST))
    if rule.lends is False:
        result = result.plus(UseFlag.DETACHED)
    if rule.nullable is not None:
        never_null = result.annotation.without(MAYBE, NONE)
        result = replace(result, annotation=never_null | NONE if rule.nullable else never_null)
    return replace(result, rule=rule)


def _of_type(inventory: Inventory, type: Type, rule: ValueRule, raises: bool) -> Result:
    if type.kind is Kind.VOID:
        return NO_RESULT
    if type.kind is Kind.POINTER and (found := _pointer(inventory, type, rule)):
        return found
    status = status_of(inventory.rules, type) if raises and type.kind in (Kind.RECORD, Kind.ENUM) else None
    if status and rule.by is None:
        return _of_type(inventory, type.parts[0] if status.value else VOID, rule, False).with_code(status=status)
    value = inventory.value(type.referent)
    if type.kind is Kind.REFERENCE and value.carrier.is_by_address:
        return _indirect(value, Returning.REFERENCE, type.target.const, rule)
    is_freed_text = (rule.owned or rule.deleter) and value.kind is Builtin.C_STRING.kind
    result = _new(value, Returning.VALUE, UseFlag.OWNED if is_freed_text else NO_FLAGS)
    if _holds_a_closure(inventory, value.type):
        return replace(result, points_to=frozenset({ANYTHING}))  # nothing shows what a closure has captured
    return result if value.is_text else replace(result, points_to=value.points_to)


def range_result(inventory: Inventory, function: Function) -> Result:
    """The type of a view may have no name, so the compiler is asked about a call that gives one."""
    call = questions.call(function, inventory.cpp_name(function), [spell(one.type) for one in function.parameters])
    (item,) = inventory.compiler.types([questions.type_of_items_in(call)])
    if item is None:
        raise Unbindable(f"`{function.result.name}` cannot be iterated", hints.ADAPTER)
    value = inventory.value(instance_of(walks.TEMPLATE, item.referent.unqualified()))
    return replace(_new(value, Returning.WALK).with_code(type=value.type), points_to=value.points_to)


def _holds_a_closure(inventory: Inventory, type: Type) -> bool:
    is_closure = type.kind is Kind.RECORD and like(inventory.rules, type) is Like.FUNCTION
    return is_closure or any(_holds_a_closure(inventory, part) for part in type.parts)


def _new(value: Value, returning: Returning, flags: UseFlag = NO_FLAGS, need: Need = Need.OUT) -> Result:
    return Result(ResultCode(returning, value.carrier), value.use(need, flags), value.gives)


def _pointer(inventory: Inventory, type: Type, rule: ValueRule) -> Result | None:
    """Return None for a pointer that is a value like any other, as a C string is."""
    target = type.target
    if rule.length is not None:
        return _array(inventory, target, rule)
    if text.is_wide(target):
        return replace(_new(text.wide_string(inventory, target), Returning.WIDE_TEXT), annotation=STR | NONE)
    if target.kind in (Kind.RECORD, Kind.VOID):
        value = inventory.value(target)
        if not value.carrier.is_by_address:
            return None
        result = _indirect(value, Returning.POINTER, target.const, rule)
        is_never_null = rule.by == "ref" and target.kind is Kind.RECORD
        return result if is_never_null else replace(result, annotation=result.annotation | MAYBE)
    if rule.by in ("val", "ref"):
        return _new(inventory.value(target), Returning.POINTEE)
    if target.is_narrow_character or target.kind is Kind.FUNCTION:
        return None
    values = inventory.value(instance_of(open_pointers.TEMPLATE, target.unqualified()))
    # Only a deleter that is named can free them.
    result = _indirect(values, Returning.POINTER, target.const, rule if rule.deleter else replace(rule, owned=None))
    return replace(result, annotation=result.annotation | MAYBE)


def _indirect(value: Value, returning: Returning, const: bool, rule: ValueRule) -> Result:
    flags = UseFlag.PTR if returning is Returning.POINTER else UseFlag.REF
    if const:
        flags |= UseFlag.CONST
    if rule.owned or rule.deleter:
        return replace(_new(value, returning, flags | UseFlag.OWNED), points_to=value.points_to)
    if rule.by == "val":
        if not value.copyable:
            raise Unbindable(f"a rule copies the result, and `{value.type.name}` cannot be copied", cause=Cause.RULE)
        return _new(value, returning, UseFlag.REF | UseFlag.COPIED)
    result = _new(value, returning, flags, READ if const else ALL)
    return replace(result, annotation=value.in_place, borrows=not value.is_text)


def _array(inventory: Inventory, item: Type, rule: ValueRule) -> Result:
    """A pointer whose length a rule gives: text, a copy, or a view of the memory."""
    length = str(rule.length)
    if item.is_narrow_character:
        is_freed = rule.owned is True or rule.deleter
        return text_result(Returning.SIZED_TEXT, length=length).plus(UseFlag.OWNED if is_freed else NO_FLAGS)
    item = BYTE.with_const(item.const) if item.kind is Kind.VOID else item
    if rule.by == "val" or rule.deleter:
        copied = _new(inventory.value(instance_of("std::vector", item.unqualified())), Returning.COPIED_ARRAY)
        return copied.with_code(type=item, length=length, deleter=rule.deleter or "")
    view = _new(inventory.value(instance_of("bwrt::Span", item)), Returning.SPAN)
    return replace(view.with_code(type=item, length=length), borrows=True)
