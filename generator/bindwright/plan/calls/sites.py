"""Puts each of a call's parameters together with its Python name and all that its contract says of it."""

from collections.abc import Sequence

from msgspec.structs import replace

from bindwright.contracts.facts import Contract
from bindwright.evidence import Of
from bindwright.model import Function, Kind, Parameter
from bindwright.plan.calls.argument import Site
from bindwright.plan.calls.call import Call
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.inventory import Inventory
from bindwright.plan.python_names import python_name
from bindwright.plan.rules import NO_VALUE_RULE, for_parameter
from bindwright.preset.schema import Rule, ValueRule


def sites_of(inventory: Inventory, call: Call) -> tuple[Contract, list[Site]]:
    """Where one key refers to another parameter, it does so by that one's Python name afterwards."""
    function, rule = call.function, call.rule or inventory.rules.of(call.function)
    parameters = list(function.parameters if call.parameters is None else call.parameters)
    if call.parameters is None and function.handle < 0:
        parameters = [replace(parameter, position=at) for at, parameter in enumerate(parameters)]
    ruled = [for_parameter(rule, parameter, index) for index, parameter in enumerate(parameters)]
    names = _python_names(parameters, ruled, rule)
    if call.this:
        parameters, ruled, names = [call.this, *parameters], [rule.this or NO_VALUE_RULE, *ruled], ["self", *names]
    contract = _contract(inventory, call, rule, parameters, ruled)
    sites = [_site(contract, function, *parts) for parts in zip(names, parameters, ruled, strict=True)]
    return contract, [_linked(site, sites) for site in sites]


def _contract(
    inventory: Inventory, call: Call, rule: Rule, parameters: Sequence[Parameter], ruled: Sequence[ValueRule]
) -> Contract:
    if call.parameters is None:
        return inventory.contracts.under(call.function, rule) if call.rule else inventory.contracts.of(call.function)
    # To a rule, an adapter's or a free operator's object is `self`. To a contract it is a parameter like any other.
    by_position = {str(one.position): own for one, own in zip(parameters, ruled, strict=True) if one.position >= 0}
    is_member = call.this is not None and call.this.position < 0
    return inventory.contracts.under(
        call.function, replace(rule, params=by_position, this=rule.this if is_member else None)
    )


def _site(contract: Contract, function: Function, name: str, parameter: Parameter, ruled: ValueRule) -> Site:
    of: Of
    if parameter.position >= 0:
        of, rule = parameter.position, contract.parameters[parameter.position]
    elif name == "self":
        of, rule = "self", contract.rule.this or NO_VALUE_RULE
    else:
        return Site(name, parameter, ruled)  # the value that `obj[key] = value` assigns
    return Site(
        name,
        parameter,
        replace(rule, params=ruled.params) if ruled.params else rule,
        in_constructor=function.role == "constructor",
        inferred=inferred_keys(contract, of),
        open=open_keys(contract, of),
    )


def inferred_keys(contract: Contract, of: Of) -> frozenset[str]:
    return frozenset(fact.key for fact in contract.facts if fact.of == of and fact.evidence != "rule")


def open_keys(contract: Contract, of: Of) -> frozenset[str]:
    return frozenset(fact.key for fact in contract.facts if fact.of == of and fact.is_open)


def _python_names(parameters: Sequence[Parameter], rules: Sequence[ValueRule], rule: Rule) -> list[str]:
    names: list[str] = []
    for index, (parameter, own) in enumerate(zip(parameters, rules, strict=True)):
        name = own.name or python_name(parameter.name, snake_case=rule.snake_case) or f"arg{index}"
        if name.startswith("__"):  # which Python would mangle
            name = name.lstrip("_") or "arg"
        while name in names or name == "self" or name != python_name(name):
            name += "_"
        names.append(name)
    return names


def _linked(site: Site, sites: Sequence[Site]) -> Site:
    rule = site.rule
    if (rule.count, rule.end, rule.user_data, rule.kept_by, rule.adopted_by) == (None,) * 5:
        return site

    def named(key: str, reference: int | str | bool | None) -> str | None:
        if (
            isinstance(reference, str)
            and reference in ("self", "module", "result")
            and key in ("kept_by", "adopted_by")
        ):
            return reference
        other = _other(key, reference, sites)
        return other.name if other else None

    rule = replace(
        rule,
        end=named("end", rule.end),
        user_data=named("user_data", rule.user_data),
        adopted_by=named("adopted_by", rule.adopted_by),
        kept_by=rule.kept_by and [name for keeper in rule.kept_by if (name := named("kept_by", keeper))],
    )
    count = _other("count", rule.count, sites)
    if count and (capacity := _capacity_in(count)):
        return replace(site, rule=replace(rule, length=capacity, array=True))
    return replace(site, rule=rule, count=count.name if count else "", has_end=rule.end is not None)


def _capacity_in(count: Site) -> str:
    """A count by pointer or by reference carries the capacity in and the length out, so only the thunk can read it."""
    type = count.parameter.type
    if type.kind is Kind.POINTER:
        return f"{count.name} ? *{count.name} : 0"
    return count.name if type.kind is Kind.REFERENCE and not type.target.const else ""


def _other(key: str, reference: int | str | bool | None, sites: Sequence[Site]) -> Site | None:
    """Find the parameter that a key names, by its position, its Python name or its C++ name."""
    if reference is None or isinstance(reference, bool):
        return None
    by_position = [site for site in sites if str(site.parameter.position) == str(reference)]
    by_name = [site for site in sites if site.name == reference]
    by_cpp_name = [site for site in sites if site.parameter.name == reference]
    if found := by_position or by_name or by_cpp_name:
        return found[0]
    raise Unbindable(f"a rule's `{key}` is {reference!r}, which is not a parameter", cause=Cause.RULE)
