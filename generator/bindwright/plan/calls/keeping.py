"""Which arguments are kept alive, by what, and until when."""

from bindwright.model import Kind
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.parties import Parties
from bindwright.plan.calls.results import Result
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import NO_FLAGS, flags_where
from bindwright.plan.data.values import Value
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import TableKind, UseFlag


def is_view(value: Value) -> bool:
    """A view is what it points to, so there is no keeping the one without the other."""
    return value.is_text or value.is_object_pointer or value.kind is TableKind.SPAN


def keep_flags(rule: ValueRule) -> UseFlag:
    if not rule.keep:
        return NO_FLAGS
    return UseFlag.KEEP | flags_where(
        {UseFlag.IF_STORED: rule.keep == "if_stored", UseFlag.IN_FIELDS: rule.kept_in_fields}
    )


def of_argument(parties: Parties, site: Site, argument: Argument, result: Result) -> Argument:
    rule, value = site.rule, argument.value
    if not argument.is_passed or argument.use.has(UseFlag.CONSUMED):
        return argument
    if value and value.carrier.is_number:
        if _needs_its_address(parties, site, result):
            reason = f"it may keep a reference to `{argument.name}`, and a Python number has no address"
            raise Unbindable(reason, hints.not_stored(site.parameter.position, "keep" if rule.keep else "lends"))
        return argument
    if rule.releases and value and value.kind is TableKind.CLASS:
        argument = argument.plus(UseFlag.RELEASES)
    if argument.is_self:
        argument = argument.plus(UseFlag.LENDS_POINTEES if rule.lends == "pointees" else NO_FLAGS)
    elif rule.lends:
        argument = argument.plus(UseFlag.LENDS)
    # An owner needs no other reference to what it has adopted.
    if rule.keep and (rule.kept_by or not argument.use.has(UseFlag.ADOPTED)):
        argument = argument.plus(keep_flags(rule))
        if "keep" in site.open:
            argument = argument.with_use(open=parties.fact(site, "keep"))
    elif rule.unkeeps:
        argument = argument.plus(UseFlag.UNKEEPS)
    if argument.use.has(UseFlag.KEEP | UseFlag.UNKEEPS):
        keepers = tuple(map(parties.named, rule.kept_by or ())) or (parties.usual_keeper(site),)
        if keepers != (parties.own_object,):
            argument = argument.with_use(keepers=keepers)
    return argument.plus(UseFlag.POINTEES) if _needs_only_pointees(site, argument) else argument


def with_dependents(planned: Planned, result: Result) -> tuple[list[tuple[Site, Argument]], Result]:
    """A result keeps its lenders only if its type can point, unless there is evidence that it needs them."""
    if not any(_surely_lends(site) for site, _ in planned):
        return list(planned), result
    outputs = [(site, one.plus(UseFlag.DEPENDS) if _is_object_output(one) else one) for site, one in planned]
    shows_its_pointers = result.borrows or result.points_to
    is_table = result.use is not None and bool(result.use.need)
    return outputs, result.plus(UseFlag.DEPENDS) if is_table and not shows_its_pointers else result


def _is_object_output(argument: Argument) -> bool:
    return bool(argument.output and argument.value and argument.value.kind is TableKind.CLASS)


def _surely_lends(site: Site) -> bool:
    return site.rule.lends is True and "lends" not in site.open


def _needs_its_address(parties: Parties, site: Site, result: Result) -> bool:
    if site.parameter.type.kind not in (Kind.REFERENCE, Kind.POINTER):
        return False
    if site.rule.keep is True:
        return "keep" not in site.open or parties.function.role == "constructor"
    is_copied_at_once = result.code.carrier is None or not result.code.carrier.is_by_address or result.borrows
    return _surely_lends(site) and not is_copied_at_once


def _needs_only_pointees(site: Site, argument: Argument) -> bool:
    asked = {site.rule.keep, None if argument.is_self else site.rule.lends} - {None, False}
    return asked == {"pointees"} and argument.value is not None and not is_view(argument.value)
