"""Who frees an argument, a result or an output."""

from msgspec.structs import replace

from bindwright.model import Function, Kind
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.parties import Parties
from bindwright.plan.calls.results import Result
from bindwright.plan.data import hints
from bindwright.plan.data.call_code import Passing, Returning
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.uses import NO_FLAGS
from bindwright.plan.data.values import Value
from bindwright.plan.inventory import Inventory
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import TableKind, UseFlag

_GONE_ANYWAY = UseFlag.CONSUMED | UseFlag.DESTROYED | UseFlag.MOVED


def of_argument(inventory: Inventory, parties: Parties, site: Site, argument: Argument) -> Argument:
    rule, value = site.rule, argument.value
    if argument.output:
        if rule.owned is False:
            argument = replace(argument, use=argument.use.minus(UseFlag.OWNED))
        if value and value.is_object_pointer:
            return argument.plus(_of_pointer(rule, site.inferred, argument.use.has(UseFlag.OWNED)))
    if value is None or not value.is_object or not argument.use.has(UseFlag.PTR | UseFlag.REF):
        return argument
    if rule.destroyed is None and _is_its_deleter(inventory, parties.function, value):
        return argument.plus(UseFlag.DESTROYED)
    if argument.use.has(_GONE_ANYWAY):
        return argument
    if rule.adopted_by is not None:
        return argument.plus(UseFlag.ADOPTED).with_use(adopter=parties.named(rule.adopted_by))
    return argument.plus(UseFlag.MAY_TAKE) if rule.may_take else argument


def of_result(result: Result) -> Result:
    carrier = result.code.carrier
    if result.code.returning is not Returning.POINTER or carrier is None or carrier.type.is_standard:
        return result
    return result.plus(_of_pointer(result.rule, result.inferred, result.has(UseFlag.OWNED)))


def _of_pointer(rule: ValueRule, inferred: frozenset[str], is_owned: bool) -> UseFlag:
    if not is_owned:
        return UseFlag.DELETABLE if rule.deletable else NO_FLAGS
    is_written = any(getattr(rule, key) and key not in inferred for key in ("owned", "deleter"))
    return NO_FLAGS if is_written else UseFlag.PROVISIONAL


def _is_its_deleter(inventory: Inventory, function: Function, value: Value) -> bool:
    """Calling a class's own deleter ends the object, so that it is not deleted again."""
    record = inventory.hierarchy.records.get(value.type.name)
    takes_only_the_object = len(function.parameters) == (0 if function.role == "method" and not function.static else 1)
    deleter = record and inventory.rules.of(record).deleter
    return takes_only_the_object and deleter in (function.qualified, function.name)


def must_not_be_copied(inventory: Inventory, value: Value) -> bool:
    """Say whether C++ would copy the class, and its contract says that this is unsafe."""
    record = inventory.hierarchy.records.get(value.type.name) if value.kind is TableKind.CLASS else None
    return record is not None and value.copyable and inventory.contracts.of(record).rule.copyable is False


def refuse_forbidden_copies(inventory: Inventory, function: Function, planned: Planned) -> None:
    copies_its_class = function.role == "constructor" or function.name == "operator="
    for site, argument in planned:
        type = site.parameter.type
        is_original = copies_its_class and len(function.parameters) == 1 and type.referent.name == function.scope
        is_copied = argument.code.passing in (Passing.VALUE, Passing.COPY) or (
            is_original and type.kind is Kind.REFERENCE and not argument.is_self
        )
        if is_copied and argument.value and must_not_be_copied(inventory, argument.value):
            reason = f"it copies a `{argument.value.type.name}`, which is not safe to copy"
            raise Unbindable(reason, hints.COPYABLE, Cause.RULE)
