"""Turns one C++ function into the rows, and the thunk, that call it."""

from msgspec.structs import replace

from bindwright.contracts.facts import Contract
from bindwright.model import VOID, Function, Type
from bindwright.plan.calls import lifetimes
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.arguments import plan_arguments
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.outputs import ways_to_call
from bindwright.plan.calls.results import Result, plan_result, range_result
from bindwright.plan.calls.rows import make_rows
from bindwright.plan.calls.sites import sites_of
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import as_bytes
from bindwright.plan.data.call_code import Passing
from bindwright.plan.data.outcomes import Cause, Unbindable, deleted
from bindwright.plan.data.rows import CallRow
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import STREAMS, is_standard_range
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.preset.schema import Rule
from bindwright.vocabulary import UseFlag


def plan_call(inventory: Inventory, call: Call) -> list[CallRow]:
    function = call.function
    _require_callable(inventory, function)
    contract, sites = sites_of(inventory, call)
    if function.variadic and not (sites and sites[-1].rule.format):
        raise Unbindable("it takes `...`", hints.FURTHER_TYPES, Cause.VARIADIC)
    forms = plan_arguments(inventory, function, sites)
    # Python calls a special method with just the arguments that its operator has.
    usual, *others = ways_to_call(forms, only_usual=call.name.startswith("__") and call.name != "__call__")
    rows = _plan_rows(inventory, call, contract, usual)
    extra = (row for way in others for row in _plan_rows(inventory, call, contract, way))
    return [*rows, *(replace(row, order=replace(row.order, is_extra=True)) for row in extra)]


def _plan_rows(inventory: Inventory, call: Call, contract: Contract, planned: Planned) -> list[CallRow]:
    function, rule = call.function, contract.rule
    if not call.result and is_standard_range(function.result):
        call = replace(call, result=range_result(inventory, function))
    result = call.result or plan_result(inventory, _result_type(function, planned), rule.result or NO_VALUE_RULE)
    planned = [(site, _output_as_ruled(rule, site, argument)) for site, argument in planned]
    planned, result = lifetimes.with_lifetimes(inventory, function, contract, planned, result)
    return make_rows(inventory, call, contract, planned, _result_as_ruled(rule, result))


def _require_callable(inventory: Inventory, function: Function) -> None:
    if function.deleted:
        raise deleted()
    if function.reference_qualifier == "&&":
        raise Unbindable("it can be called only on a temporary", hints.ADAPTER)
    if function.needs_target:
        raise Unbindable("it is inline code for a particular processor", hints.ADAPTER)
    inventory.require_symbol(function.symbol)
    for symbol, name in sorted(function.body_symbols):
        inventory.require_symbol(symbol, f"`{name}`, which it calls")


def _result_type(function: Function, planned: Planned) -> Type:
    """A function that is given a stream hands it back only so that calls can be chained."""
    returns_stream = function.result.is_reference and function.result.target.name in STREAMS
    streams = (Passing.INPUT_STREAM, Passing.OUTPUT_STREAM)
    is_chaining = returns_stream and any(argument.code.passing in streams for _, argument in planned)
    return VOID if is_chaining else function.result


def _result_as_ruled(rule: Rule, result: Result) -> Result:
    setting = rule.result.bytes if rule.result and rule.result.bytes is not None else rule.bytes
    return result.as_bytes(keeps_keys=setting == "values") if setting and result.use else result


def _output_as_ruled(rule: Rule, site: Site, argument: Argument) -> Argument:
    setting = rule.bytes if site.rule.bytes is None else site.rule.bytes
    if setting and argument.output:
        return replace(argument.plus(UseFlag.BYTES), output=as_bytes(argument.output))
    return argument
