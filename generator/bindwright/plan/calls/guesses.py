"""Guesses `keep` and `lends` from names and types, for the parameters of which the contract says nothing."""

import re
from typing import Any

from msgspec.structs import replace

from bindwright.model import Function, Kind, Parameter, Type
from bindwright.plan import counts
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.keeping import is_view
from bindwright.plan.calls.results import Result
from bindwright.plan.data.values import ANYTHING
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import TableKind, UseFlag

_STORES = re.compile(r"(?i)(^|_)(set|attach|register|install|add|init|reset|use|bind)|inplace")


def with_guesses(inventory: Inventory, function: Function, planned: Planned, result: Result) -> Planned:
    if not planned:
        return planned
    outputs_point = any(one.output and one.value and one.value.points_to for _, one in planned)
    if outputs_point and not result.borrows:
        result = replace(result, points_to=result.points_to | {ANYTHING})
    first = planned[0][0]
    sites = [_guessed(inventory, function, site, argument, first, result) for site, argument in planned]
    pointing_at_self: list[int | str] = [
        at - 1
        for at, (site, argument) in enumerate(planned)
        if at
        and site.rule.keep is None
        and sites[at].rule.keep is False
        and _may_be_pointed_at_self(inventory, site.parameter, argument, first.parameter)
    ]
    if pointing_at_self and first.rule.keep is None:
        sites[0] = _filled(first, keep=True, kept_by=pointing_at_self)
    return [(site, argument) for site, (_, argument) in zip(sites, planned, strict=True)]


def _filled(site: Site, **guesses: Any) -> Site:
    missing = {key: value for key, value in guesses.items() if getattr(site.rule, key) is None}
    return replace(
        site, rule=replace(site.rule, **missing), inferred=site.inferred.union(missing), open=site.open.union(missing)
    )


def _guessed(
    inventory: Inventory, function: Function, site: Site, argument: Argument, first: Site, result: Result
) -> Site:
    parameter, rule = site.parameter, site.rule
    if argument.is_self or not argument.is_passed or argument.use.has(UseFlag.CONSUMED):
        return site
    keeps, lends = rule.keep, rule.lends
    if keeps is None:
        keeps = _is_stored(inventory, function, parameter, argument, first.parameter)
    if lends is None:
        lends = _is_lent(inventory, parameter, argument, result, first.name == "self")
    if parameter.lifetime_bound and rule.keep is None and rule.lends is None:
        keeps, lends = keeps or function.role == "constructor", function.role != "constructor"
    is_explicit = rule.keep or rule.lends or parameter.lifetime_bound
    is_number = argument.value is not None and argument.value.carrier.is_number
    lent = argument.plus(UseFlag.LENDS) if lends else argument
    if not is_explicit and not is_number and _is_copied(inventory, function, parameter, lent, result):
        return _filled(site, keep=keeps and "pointees", lends=lends and "pointees")
    return _filled(site, keep=keeps, lends=lends)


def _may_point_at(inventory: Inventory, pointees: frozenset[str], type: Type) -> bool:
    """Say whether something that holds these pointers could point at an argument, or into it."""
    while type.is_reference or type.kind is Kind.POINTER:
        type = type.target
    inside = {part.name for part in type.parts[:2]} | set(inventory.hierarchy.ancestors(type.name))
    return ANYTHING in pointees or type.kind is Kind.VOID or not pointees.isdisjoint(inside)


def _may_be_pointed_at_self(inventory: Inventory, parameter: Parameter, argument: Argument, first: Parameter) -> bool:
    """Say whether it is an output that can come back pointing at the object that filled it in."""
    value, type = argument.value, parameter.type
    if first.name != "self" or value is None or not value.is_object or argument.output:
        return False
    is_mutable = type.kind in (Kind.REFERENCE, Kind.POINTER) and not type.target.const
    return is_mutable and not value.points_to.isdisjoint(inventory.hierarchy.ancestors(first.type.referent.name))


def _is_stored(
    inventory: Inventory, function: Function, parameter: Parameter, argument: Argument, first: Parameter
) -> bool:
    value, type = argument.value, parameter.type
    carries_pointers = (
        value is not None and bool(value.points_to) and not is_view(value) and value.kind is not TableKind.SHARED
    )
    is_object = value is not None and value.is_object and (type.is_reference or type.kind is Kind.POINTER)
    if argument.code.callback:
        return True
    if function.role == "constructor":
        pointees = inventory.points_to(function.scope)
        if value is not None and value.carrier.is_number:
            return type.referent.name in pointees and type.referent.name != "char"
        is_indirect = type.is_reference or type.kind is Kind.POINTER or (value is not None and bool(value.points_to))
        is_viewed = value is None or (is_view(value) and value.kind not in (TableKind.STRING, TableKind.TEXT))
        return bool(pointees) and (
            is_object or is_viewed or carries_pointers or (is_indirect and _may_point_at(inventory, pointees, type))
        )
    if value is not None and value.kind is TableKind.UNIQUE:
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
    pointees = inventory.points_to(owner.name)
    has_place_for_it = is_object and not pointees.isdisjoint(inventory.hierarchy.ancestors(type.target.name))
    is_like_method = function.role != "function" or has_place_for_it or (pointees and _STORES.search(function.name))
    if owner.const or not is_like_method:
        return False
    if is_mutable_pointer:
        return is_object or (bool(pointees) and bool(_STORES.search(function.name)))
    is_mutable_reference = (
        type.kind is Kind.REFERENCE and not type.target.const and not counts.looks_like_output(parameter)
    )
    if is_object and is_mutable_reference and function.name != "swap":
        return _may_point_at(inventory, pointees, type)
    return bool(pointees) and carries_pointers


def _is_lent(inventory: Inventory, parameter: Parameter, argument: Argument, result: Result, has_self: bool) -> bool:
    value, type = argument.value, parameter.type
    if result.has(UseFlag.DETACHED) or not (result.borrows or result.points_to):
        return False
    is_object = (
        value is not None
        and value.carrier.is_by_address
        and not value.is_text
        and value.kind not in (TableKind.FUNCTION, TableKind.CASTER)
    )
    is_indirect = type.kind in (Kind.REFERENCE, Kind.POINTER)
    if result.borrows:
        if has_self:
            return is_object and is_indirect and result.use is not None and argument.use.key == result.use.key
        return (
            (is_object and (is_indirect or bool(value and value.points_to)))
            or argument.use.has(UseFlag.BUFFER)
            or (value is not None and value.kind is TableKind.SHARED)
        )
    if value is not None and value.points_to and not is_view(value):
        return True
    is_viewed = is_indirect or (value is not None and bool(value.points_to))
    return is_viewed and ((is_object and not has_self) or _may_point_at(inventory, result.points_to, type))


def _is_copied(
    inventory: Inventory, function: Function, parameter: Parameter, argument: Argument, result: Result
) -> bool:
    """Say whether C++ can store only what the argument points to, and not the argument itself."""
    value, type = argument.value, parameter.type
    if value is None or is_view(value) or (type.kind is Kind.POINTER and not type.target.const):
        return False
    if type.kind not in (Kind.REFERENCE, Kind.POINTER):
        return value.kind is not TableKind.SHARED
    if argument.use.has(UseFlag.LENDS):
        return not result.borrows and result.use is not None and argument.use.key == result.use.key
    if function.role == "constructor":
        return type.is_reference and type.target.name in inventory.hierarchy.ancestors(function.scope)
    return type.target.const
