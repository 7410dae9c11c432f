"""An output can be left out, and then joins the result. It can also be passed, as any other pointer is.

So one parameter may have two forms, and its function several rows. All of them share one thunk.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Kind
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.data.annotations import Annotation, builtin
from bindwright.plan.data.call_code import Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import Use
from bindwright.plan.data.values import COLLECTIONS
from bindwright.plan.families.scalars import is_complex, number
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import UseFlag

_OF_A_PASSED_VALUE = UseFlag.REF | UseFlag.PTR | UseFlag.NON_NULL | UseFlag.INVALIDATES | UseFlag.IN_OUT
_MOST_MIXED = 4  # with more outputs than this, Python passes all of them or none


class Forms(Struct, frozen=True):
    site: Site
    usual: Argument  # what a rule asks for, or else what the type alone gives
    passed: Argument
    short: Argument  # Python leaves it out, or passes a number in place of a buffer of one


def forms_of(inventory: Inventory, site: Site, plan: Callable[[Site], Argument]) -> Forms:
    """A direction that is inferred only adds a way to call."""
    direction, is_ruled = site.rule.direction, "direction" not in site.inferred
    if direction is None or (is_ruled and (direction == "in" or site.in_constructor)):
        return _only(site, plan(site))
    if site.is_array or site.rule.array:
        return _only(site, plan(site if is_ruled_capacity(site) else _undirected(site)))
    try:
        by_type = plan(_undirected(site))
    except Unbindable:
        return _only(site, plan(site))
    if by_type.use.has(UseFlag.OUT) and by_type.code.passing is not Passing.OUTPUT_STREAM:
        passed = plan(site)
        short = _left_out(passed) if direction == "inout" else passed
        return Forms(site, passed if is_ruled else short, passed, short)
    # C++'s own default is never replaced.
    may_be_left_out = is_ruled or not (site.parameter.default or site.in_constructor)
    shortened = _shortened(inventory, by_type, direction) if may_be_left_out else None
    if shortened is None:
        return _only(site, plan(site) if is_ruled else by_type)
    return Forms(site, shortened if is_ruled else by_type, by_type, shortened)


def is_ruled_capacity(site: Site) -> bool:
    """Say whether Python passes only this array's capacity, and is given what C++ wrote in it."""
    return (
        bool(site.count) and site.rule.direction == "out" and "direction" not in site.inferred and not site.rule.array
    )


def ways_to_call(forms: Sequence[Forms], *, only_usual: bool) -> list[Planned]:
    """Return the usual way, and then each way to pass the first few outputs and leave the rest out."""
    usual = [(one.site, one.usual) for one in forms]
    outputs = [at for at, one in enumerate(forms) if one.passed is not one.short]
    if only_usual or not outputs:
        return [usual]
    ways: list[Planned] = [usual]
    for count in range(len(outputs) + 1) if len(outputs) <= _MOST_MIXED else (0, len(outputs)):
        way = [(one.site, one.passed if at in outputs[:count] else one.short) for at, one in enumerate(forms)]
        if any(mine is not theirs for (_, mine), (_, theirs) in zip(way, usual, strict=True)):
            ways.append(way)
    return ways


def _only(site: Site, argument: Argument) -> Forms:
    return Forms(site, argument, argument, argument)


def _undirected(site: Site) -> Site:
    return replace(site, rule=replace(site.rule, direction=None))


def _left_out(passed: Argument) -> Argument:
    assert passed.value is not None
    flags = passed.use.flags & ~_OF_A_PASSED_VALUE | passed.value.flags | UseFlag.OUT
    return replace(passed, use=replace(passed.use, flags=flags), output=passed.value.gives)


def _shortened(inventory: Inventory, passed: Argument, direction: str) -> Argument | None:
    value = passed.value
    if direction == "in" or passed.use.has(UseFlag.CONST) or not passed.is_passed or passed.is_self:
        return None
    if passed.use.has(UseFlag.BUFFER):
        return _one_number(passed, UseFlag.OUT if direction == "out" else UseFlag.IN_OUT)
    if direction != "out" or value is None:
        return None
    can = inventory.can(value.type)
    can_be_made = can.default_constructible and can.movable if value.is_object else value.kind in COLLECTIONS
    return _left_out(passed) if can_be_made or passed.use.has(UseFlag.IN_OUT) else None


def _one_number(buffer: Argument, direction: UseFlag) -> Argument | None:
    type = buffer.code.type
    is_one = buffer.use.least <= 1 and not buffer.code.extent
    if not is_one or not (type.kind in (Kind.BOOL, Kind.INT, Kind.FLOAT) or is_complex(type)):
        return None
    annotation: Annotation = builtin("complex") if is_complex(type) else number(type).gives
    use = Use(buffer.use.key, UseFlag.BUFFER | direction | buffer.use.flags & UseFlag.COUNT, name=buffer.name)
    return replace(buffer, use=use, accepts=annotation, output=annotation)
