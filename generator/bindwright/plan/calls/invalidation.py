"""Which calls may leave a wrapper dangling, and so have to be checked."""

from msgspec.structs import replace

from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.calls.parties import Parties
from bindwright.plan.calls.results import Result
from bindwright.vocabulary import UseFlag

# The keys that make a wrapper raise, from the one that does most.
_CAUSES = {
    "destroyed": UseFlag.DESTROYED,
    "consumed": UseFlag.CONSUMED | UseFlag.MOVED,
    "invalidates": UseFlag.INVALIDATES,
    "moves": UseFlag.MOVES,
}
_NOTHING_IS_LEFT = UseFlag.DESTROYED | UseFlag.CONSUMED | UseFlag.MOVED | UseFlag.INVALIDATES


def of_argument(parties: Parties, site: Site, argument: Argument) -> Argument:
    rule, value = site.rule, argument.value
    is_changed_in_place = value is not None and value.is_object and argument.use.has(UseFlag.REF | UseFlag.PTR)
    moves = rule.shifts if rule.moves is None else rule.moves
    if moves and is_changed_in_place and not argument.use.has(_NOTHING_IS_LEFT):
        shifts = tuple(rule.shifts or ())
        fields = () if rule.moves is True else tuple(dict.fromkeys([*(rule.moves or ()), *shifts]))
        argument = argument.plus(UseFlag.MOVES).with_use(fields=fields, shifts=shifts)
    cause = next((key for key, flags in _CAUSES.items() if key in site.inferred and argument.use.has(flags)), None)
    return argument.with_use(inferred=parties.fact(site, cause)) if cause else argument


def of_result(result: Result) -> Result:
    """The runtime finds a result in its owner's storage by address. A name helps where that cannot be searched."""
    field = result.rule.points_into
    if not isinstance(field, str) or not result.use or not result.borrows:
        return result
    return replace(result, use=replace(result.use.plus(UseFlag.POINTS_INTO), fields=(field,)))
