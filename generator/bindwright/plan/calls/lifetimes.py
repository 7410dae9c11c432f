"""Turns what a contract says about lifetimes into the flags and settings that the runtime acts on."""

from msgspec.structs import replace

from bindwright.contracts.facts import Contract
from bindwright.model import Function
from bindwright.plan.calls import invalidation, keeping, ownership
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.parties import Parties
from bindwright.plan.calls.results import Result
from bindwright.plan.calls.sites import inferred_keys
from bindwright.plan.data.uses import Use
from bindwright.plan.inventory import Inventory
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Builtin, UseFlag


def with_lifetimes(
    inventory: Inventory, function: Function, contract: Contract, planned: Planned, result: Result
) -> tuple[list[tuple[Site, Argument]], Result]:
    result = replace(result, inferred=inferred_keys(contract, "result"))
    ownership.refuse_forbidden_copies(inventory, function, planned)
    parties = Parties(function, planned)
    marked = []
    for site, argument in planned:
        argument = ownership.of_argument(inventory, parties, site, argument)
        argument = keeping.of_argument(parties, site, argument, result)
        marked.append((site, invalidation.of_argument(parties, site, argument)))
    if function.role == "constructor" and contract.rule.this:
        result = _with_new_object(parties, contract.rule.this, result)
    return keeping.with_dependents(marked, invalidation.of_result(ownership.of_result(result)))


def _with_new_object(parties: Parties, rule: ValueRule, result: Result) -> Result:
    """A constructor's `self` is no parameter, so what becomes of it is said of the result."""
    if not rule.keep and rule.adopted_by is None:
        return result
    use = Use(Builtin.VOID.key)
    if rule.adopted_by is not None:
        return replace(result, use=replace(use.plus(UseFlag.ADOPTED), adopter=parties.named(rule.adopted_by)))
    keepers = tuple(map(parties.named, rule.kept_by or ())) or (parties.first_object(but="self"),)
    return replace(result, use=replace(use.plus(keeping.keep_flags(rule)), keepers=keepers))
