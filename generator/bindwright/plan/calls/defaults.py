"""Default arguments. A literal goes in the row. Any other is left to C++, or made by a thunk of its own."""

import math

from msgspec.structs import replace

from bindwright.model import Default, Kind
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.calls.results import plan_result
from bindwright.plan.data.annotations import NONE
from bindwright.plan.data.call_code import CallCode, Callee, Invocation
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import SupplementRow, Thunk
from bindwright.plan.data.uses import Literal, needs_of
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Supplement, TableKind, UseFlag

UNSHOWN = "..."  # in a signature, a default that has no Python literal


def with_default(site: Site, argument: Argument) -> Argument:
    default = site.parameter.default
    if default is None or not argument.is_passed or argument.use.has(UseFlag.COUNT):
        return argument
    literal = None if site.rule.cast else _as_literal(default, argument)
    if literal is None:
        return replace(argument.plus(UseFlag.OPTIONAL), shown_default=UNSHOWN)
    is_enumerator = argument.value is not None and argument.value.type.kind is Kind.ENUM
    is_finite = not isinstance(literal.value, float) or math.isfinite(literal.value)
    shown = repr(literal.value) if is_finite and not is_enumerator else UNSHOWN
    return replace(argument, use=replace(argument.use, default=literal), shown_default=shown)


def is_left_to_cpp(argument: Argument) -> bool:
    return argument.use.has(UseFlag.OPTIONAL) and not argument.use.has(UseFlag.COUNT)


def _as_literal(default: Default, argument: Argument) -> Literal | None:
    value, constant = argument.value, default.value
    if default.is_null:
        return Literal(None) if NONE in argument.accepts.choices else None
    if constant is None or value is None or not (value.carrier.is_number or value.kind is TableKind.C_STRING):
        return None
    if value.type.size > 8:
        return None  # libclang gives only 64 bits of it
    if not isinstance(constant, int):
        return Literal(constant)
    if value.kind is TableKind.CHAR:
        return Literal(chr(constant)) if constant >= 0 else None
    if value.kind is TableKind.BOOL:
        return Literal(bool(constant))
    return Literal(float(constant) if value.kind is TableKind.FLOAT else constant)


def respelled_default(site: Site) -> Callee:
    type, default = site.parameter.type, site.parameter.default
    assert default is not None
    is_shared = type.kind is Kind.REFERENCE and not type.target.const
    return Callee(Invocation.DEFAULT, type=type if is_shared else type.referent.unqualified(), text=default.code)


def default_maker(inventory: Inventory, site: Site, thunk_name: str) -> SupplementRow | None:
    """Plan a thunk that makes a default, for when a later argument is given and this one is not."""
    default = respelled_default(site)
    try:
        made = plan_result(inventory, default.type, raises=False)
    except Unbindable:
        return None
    code = CallCode(default, (), made.code)
    return SupplementRow(
        supplement=Supplement.DEFAULT,
        parameter=site.name,
        result=made.use,
        thunk=Thunk(thunk_name, code),
        needs=needs_of([made.use]),
    )
