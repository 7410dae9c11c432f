"""Makes a planned call's thunk and rows."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bindwright.contracts.facts import Contract
from bindwright.cpp_text import mentions
from bindwright.model import Function, Kind
from bindwright.plan.calls import notes, written
from bindwright.plan.calls.argument import Argument, Planned, Site
from bindwright.plan.calls.c_callbacks import entry_rows
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.defaults import UNSHOWN, default_maker, is_left_to_cpp, respelled_default, with_default
from bindwright.plan.calls.deleters import deleter_rows
from bindwright.plan.calls.results import Result
from bindwright.plan.data.annotations import TYPE, bound, returning
from bindwright.plan.data.call_code import ArgumentCode, CallCode, Passing
from bindwright.plan.data.rows import CallRow, OverloadOrder, PythonParameter, SupplementRow, Thunk, identifier
from bindwright.plan.data.uses import Need, Use, needs_of
from bindwright.plan.data.values import Rank
from bindwright.plan.inventory import Inventory
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.preset.schema import Check
from bindwright.vocabulary import CallFlag, TableKind, UseFlag, Verb, word

_TAKEN = UseFlag.CONSUMED | UseFlag.ADOPTED | UseFlag.DESTROYED


def make_rows(inventory: Inventory, call: Call, contract: Contract, planned: Planned, result: Result) -> list[CallRow]:
    planned = [(site, with_default(site, argument)) for site, argument in planned]
    name = identifier(call.scope, call.name, f"{word(call.verb)} {call.function.id}")
    supplements = (
        *_default_makers(inventory, planned, name),
        *deleter_rows(call, contract.rule, planned, result, name),
        *entry_rows((argument for _, argument in planned), name),
    )
    ruled, inferred = notes.split_checks(contract)
    thunk = _thunk(name, call, contract, planned, result, [*ruled, *inferred])
    if inferred:
        # A check that nobody asked for must not cost the function its binding, should it not compile.
        unchecked = identifier(call.scope, call.name, f"{name} unchecked")
        thunk = replace(thunk, fallback=_thunk(unchecked, call, contract, planned, result, ruled))
    spellings = _with_and_without_counts(_with_tag(call, [argument for _, argument in planned]))
    return [_row(inventory, call, contract, spelling, result, thunk, supplements) for spelling in spellings]


def _thunk(
    name: str, call: Call, contract: Contract, planned: Planned, result: Result, before: list[Check | str]
) -> Thunk:
    rule = contract.rule
    values = [rule.result or NO_VALUE_RULE, *(site.rule for site, _ in planned)]
    text = written.text_in([*before, *rule.after], values)
    arguments = [_with_written_code(call, contract, site, argument, text, planned) for site, argument in planned]
    arguments = _with_and_without_counts(_with_tag(call, arguments))[0]
    is_a_parameter = any("result" in argument.code.names_in_rules for argument in arguments)
    code = CallCode(
        call.callee,
        tuple(argument.code for argument in arguments),
        result.code,
        is_void=call.function.result.kind is Kind.VOID,
        may_stop_at=_may_stop_at(arguments),
        before=tuple(before),
        after=tuple(rule.after),
        result_is_named_in_rule=mentions(text, "result") and not is_a_parameter,
        private_fields=written.private_fields(text),
    )
    return Thunk(name, code, (*call.includes, *(header for argument in arguments for header in argument.includes)))


def named_if_mentioned(argument: Argument, text: str, cpp_name: str = "") -> Argument:
    """The C++ in a contract knows a parameter by its Python name, or by its C++ one."""
    if not text or argument.code.passing is Passing.WRITTEN:
        return argument
    names = tuple(name for name in dict.fromkeys([argument.name, cpp_name]) if name and mentions(text, name))
    return argument.with_code(names_in_rules=names) if names else argument


def _with_written_code(
    call: Call, contract: Contract, site: Site, argument: Argument, text: str, planned: Planned
) -> Argument:
    if not text and not argument.code.extent:
        return argument
    parameter = site.parameter
    declared = call.function.parameters[parameter.position] if parameter.position >= 0 else parameter
    cpp_name = declared.name or f"arg{parameter.position}"
    is_anothers = any(other.name == cpp_name for other, _ in planned)
    argument = named_if_mentioned(argument, text, "" if is_anothers else cpp_name)
    if argument.code.names_in_rules and is_left_to_cpp(argument) and parameter.default:
        argument = argument.with_code(default=respelled_default(site))
    if extent := argument.code.extent:
        integers = (other for other, _ in planned if other.parameter.type.referent.kind is Kind.INT)
        names = {name for one in integers for name in (one.name, one.parameter.name)}
        note = notes.on_length(contract, parameter.position)
        return argument.with_code(extent=replace(extent, integers=written.integers_in(extent.length, names), note=note))
    return argument


def _with_tag(call: Call, arguments: list[Argument]) -> list[Argument]:
    if not call.tag:
        return arguments
    name = "type"
    while any(other.name == name for other in arguments):
        name += "_"
    use = Use(call.tag, UseFlag.TAG, Need.IN, name)
    tag = Argument(use=use, code=ArgumentCode(name, Passing.NOT_AT_ALL), accepts=TYPE.of(bound(call.tag)))
    after_self = 1 if call.this else 0
    return [*arguments[:after_self], tag, *arguments[after_self:]]


def _with_and_without_counts(arguments: list[Argument]) -> list[list[Argument]]:
    """Python can leave a count out. One at the end is optional, and one in the middle makes a second overload."""
    counts = [at for at, argument in enumerate(arguments) if argument.use.has(UseFlag.COUNT)]
    if not counts:
        return [arguments]
    required = (at for at, one in enumerate(arguments) if one.is_passed and not one.shown_default and at not in counts)
    last_required = max(required, default=-1)
    optional = {
        at: replace(arguments[at].plus(UseFlag.OPTIONAL), shown_default=UNSHOWN) for at in counts if at > last_required
    }
    whole = [optional.get(at, argument) for at, argument in enumerate(arguments)]
    if len(optional) == len(counts):
        return [whole]
    return [whole, [one.plus(UseFlag.HIDDEN) if at in counts else one for at, one in enumerate(arguments)]]


def _may_stop_at(arguments: Sequence[Argument]) -> tuple[str, ...]:
    """C++ can supply a default only if it supplies all those after it too."""
    names: list[str] = []
    for argument in reversed(arguments):
        if argument.shown_default is None:
            break
        if is_left_to_cpp(argument):
            names.insert(0, argument.name)
    return tuple(names)


def _default_makers(inventory: Inventory, planned: Planned, thunk: str) -> Iterator[SupplementRow]:
    for index, (site, argument) in enumerate(planned[:-1]):
        needs_one = is_left_to_cpp(argument) and argument.value
        if needs_one and (maker := default_maker(inventory, site, f"{thunk}_default{index}")):
            yield maker


def _is_deleter(inventory: Inventory, function: Function) -> bool:
    types = [parameter.type for parameter in function.parameters]
    if function.role != "function" or function.result.kind is not Kind.VOID or len(types) != 1:
        return False
    record = inventory.hierarchy.records.get(types[0].target.name) if types[0].kind is Kind.POINTER else None
    return record is not None and inventory.rules.of(record).deleter == function.qualified


def _row(
    inventory: Inventory,
    call: Call,
    contract: Contract,
    arguments: Sequence[Argument],
    result: Result,
    thunk: Thunk,
    supplements: tuple[SupplementRow, ...],
) -> CallRow:
    function, flags, rule = call.function, call.flags, contract.rule
    if rule.release_gil:
        flags |= CallFlag.NO_GIL if rule.release_gil is True else CallFlag.MAY_WAIT
    if rule.noexcept:
        flags |= CallFlag.NO_EXCEPT
    if _is_deleter(inventory, function):
        flags |= CallFlag.CLOSES
    if function.virtual and call.verb is Verb.METHOD:
        flags |= CallFlag.VIRTUAL
    if any(
        argument.use.has(_TAKEN) or (argument.value and argument.value.kind is TableKind.UNIQUE)
        for argument in arguments
    ):
        flags &= ~(CallFlag.IMPLICIT | CallFlag.BRACES)  # nobody would see that the argument had gone
    passed = [argument for argument in arguments if argument.is_passed]
    outputs = [argument.output for argument in arguments if argument.output]
    instances = inventory.selection.instances.get(function.id, []) if function.is_instance else []
    frees_what_it_lent = bool(arguments) and arguments[0].use.has(UseFlag.INVALIDATES)
    return CallRow(
        verb=call.verb,
        name=call.name,
        parameters=tuple(argument.use for argument in arguments),
        result=result.use,
        flags=flags,
        thunk=thunk,
        supplements=supplements,
        needs=needs_of([result.use, *(use for argument in arguments for use in (argument.use, *argument.also_uses))]),
        declarations=tuple(one.key for one in (function, *(found.template for found in instances), *call.stands_for)),
        python_parameters=tuple(PythonParameter(one.name, one.accepts, one.shown_default) for one in passed),
        returns=returning([result.annotation, *outputs] if result.use else outputs),
        order=_order(call, passed),
        checks_index=written.checks_index(rule),
        invalidates=frees_what_it_lent or written.invalidates(rule),
        contract=contract,
        doc=function.doc,
        deprecated=function.deprecated,
        choice=None if call.name.startswith("__") else inventory.selection.choices.get(function.id),
        output_types=tuple(argument.code.type.spelling for argument in arguments if argument.output),
    )


def _order(call: Call, passed: Sequence[Argument]) -> OverloadOrder:
    values = [argument for argument in passed if not argument.use.has(UseFlag.TAG)]
    is_default = call.function.is_default_instance
    ranks = (argument.rank for argument in values if not argument.is_self)
    argument_ranks = (
        *(Rank.STRING_OF_TEMPLATE if is_default and rank == Rank.STRING else rank for rank in ranks),
        Rank.END,
    )
    constness_mismatches = tuple(argument.use.has(UseFlag.CONST) != call.prefers_const for argument in values)
    return OverloadOrder(False, argument_ranks, is_default, constness_mismatches, call.tie_break)
