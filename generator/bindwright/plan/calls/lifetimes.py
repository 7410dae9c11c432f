"""Decides which arguments are kept alive, and by what. docs/lifetimes.md states the same rules."""

import re
from collections.abc import Sequence

from bindwright.model import Function, Kind, Parameter, Type
from bindwright.plan import counts
from bindwright.plan.calls.argument import Argument
from bindwright.plan.calls.results import Result
from bindwright.plan.context import Context
from bindwright.plan.tables import Unbindable
from bindwright.plan.values import Travel
from bindwright.preset.schema import ValueRule

_STORES = re.compile(r"(?i)(^|_)(set|attach|register|install|add|init|reset|use|bind)|inplace")


def mark(
    context: Context,
    function: Function,
    planned: Sequence[tuple[Parameter, ValueRule, Argument]],
    result: Result,
) -> None:
    for parameter, rule, argument in planned:
        if argument.name == "self" or not argument.is_passed or "consumed" in argument.words:
            continue
        keeps = _is_stored(context, function, parameter, argument, planned[0][0]) if rule.keep is None else rule.keep
        lends = (
            _is_lent(context, parameter, argument, result, planned[0][2].name == "self")
            if rule.lends is None
            else rule.lends
        )
        if parameter.lifetime_bound and rule.keep is None and rule.lends is None:
            keeps, lends = keeps or function.role == "constructor", function.role != "constructor"
        if argument.value and argument.value.travel is Travel.NUMBER:
            if keeps and parameter.type.kind in (Kind.REFERENCE, Kind.POINTER) and function.role == "constructor":
                raise Unbindable(
                    f"it may keep a reference to `{argument.name}`, and a Python number has no address",
                    "`keep = false`",
                )
            continue
        argument.words += ["keep"] * keeps + ["lends"] * lends
        if not keeps and rule.keep is None and _may_be_pointed_at_self(context, parameter, argument, planned[0][0]):
            argument.words.append("filled")
        is_explicit = rule.keep or rule.lends or parameter.lifetime_bound
        if (keeps or lends) and not is_explicit and _is_copied(context, function, parameter, argument, result):
            argument.words.append("copied")


def _may_point_at(context: Context, pointees: frozenset[str], type: Type) -> bool:
    """Say whether something that holds these pointers could point at an argument, or into it."""
    while type.is_reference or type.kind is Kind.POINTER:
        type = type.target
    inside = {part.name for part in type.parts[:2]} | set(context.ancestors(type.name))
    return "*" in pointees or type.kind is Kind.VOID or not pointees.isdisjoint(inside)


def _may_be_pointed_at_self(context: Context, parameter: Parameter, argument: Argument, first: Parameter) -> bool:
    """Say whether it is an output that can come back pointing at the object that filled it in."""
    value, type = argument.value, parameter.type
    if first.name != "self" or value is None or value.family != "class" or argument.output:
        return False
    is_mutable = type.kind in (Kind.REFERENCE, Kind.POINTER) and not type.target.const
    return is_mutable and not value.points_to.isdisjoint(context.ancestors(first.type.referent.name))


def _is_stored(
    context: Context, function: Function, parameter: Parameter, argument: Argument, first: Parameter
) -> bool:
    value, type = argument.value, parameter.type
    carries_pointers = (
        value is not None and bool(value.points_to) and value.family not in ("text", "pointer", "span", "shared")
    )
    is_object = value is not None and value.family == "class" and (type.is_reference or type.kind is Kind.POINTER)
    if argument.key == "callable":
        return True
    if function.role == "constructor":
        pointees = context.points_to(function.scope)
        if value is not None and value.travel is Travel.NUMBER:
            return type.referent.name in pointees and type.referent.name != "char"
        is_indirect = type.is_reference or type.kind is Kind.POINTER or (value is not None and bool(value.points_to))
        is_view = value is None or value.family in ("span", "pointer") or value.key in ("cstr", "strview")
        return bool(pointees) and (
            is_object or is_view or carries_pointers or (is_indirect and _may_point_at(context, pointees, type))
        )
    if value is not None and value.family == "unique":
        return carries_pointers
    is_mutable_pointer = type.kind is Kind.POINTER and not type.target.const and not counts.looks_like_output(parameter)
    owner = first.type.target if first.type.kind in (Kind.REFERENCE, Kind.POINTER) and first is not parameter else None
    if owner is None or owner.kind is not Kind.RECORD:
        # With no object to keep it, only a name such as `set_logger` says that it is stored.
        return (
            is_object
            and is_mutable_pointer
            and function.result.kind is Kind.VOID
            and bool(_STORES.match(function.name))
        )
    pointees = context.points_to(owner.name)
    has_place_for_it = is_object and not pointees.isdisjoint(context.ancestors(type.target.name))
    is_like_method = function.role != "function" or has_place_for_it or (pointees and _STORES.search(function.name))
    if owner.const or not is_like_method:
        return False
    if is_mutable_pointer:
        return is_object or (bool(pointees) and bool(_STORES.search(function.name)))
    is_mutable_reference = (
        type.kind is Kind.REFERENCE and not type.target.const and not counts.looks_like_output(parameter)
    )
    if is_object and is_mutable_reference and function.name != "swap":
        return _may_point_at(context, pointees, type)
    return bool(pointees) and carries_pointers


def _is_lent(context: Context, parameter: Parameter, argument: Argument, result: Result, has_self: bool) -> bool:
    value, type = argument.value, parameter.type
    if "detached" in result.words or not (result.borrows or result.points_to):
        return False
    is_object = (
        value is not None and value.travel is Travel.ADDRESS and value.family not in ("text", "function", "caster")
    )
    is_indirect = type.kind in (Kind.REFERENCE, Kind.POINTER)
    if result.borrows:
        if has_self:
            return is_object and is_indirect and argument.key == result.key
        return (
            (is_object and (is_indirect or bool(value and value.points_to)))
            or "buffer" in argument.words
            or (value is not None and value.family == "shared")
        )
    if value is not None and value.points_to and value.family not in ("text", "span", "pointer"):
        return True
    is_view = is_indirect or (value is not None and bool(value.points_to))
    return is_view and ((is_object and not has_self) or _may_point_at(context, result.points_to, type))


def _is_copied(context: Context, function: Function, parameter: Parameter, argument: Argument, result: Result) -> bool:
    """Say whether C++ can store only what the argument points to, and not the argument itself."""
    value, type = argument.value, parameter.type
    if (
        value is None
        or value.family in ("text", "span", "pointer")
        or (type.kind is Kind.POINTER and not type.target.const)
    ):
        return False
    if type.kind not in (Kind.REFERENCE, Kind.POINTER):
        return value.family != "shared"
    if "lends" in argument.words:
        return not result.borrows and argument.key == result.key
    if function.role == "constructor":
        return type.is_reference and type.target.name in context.ancestors(function.scope)
    return type.target.const
