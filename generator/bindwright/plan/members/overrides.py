"""Plans the C++ subclass through which Python overrides virtual methods."""

from contextlib import suppress

from msgspec.structs import replace

from bindwright.model import Function, Record
from bindwright.plan.calls.call import Call, constructor_call, this_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.calls.results import Result
from bindwright.plan.context import Context
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.members.operators import symbol_of
from bindwright.plan.names import name_of
from bindwright.plan.tables import Entry, Table, Trampoline, Unbindable, identifier
from bindwright.preset.schema import Check
from bindwright.spelling import cpp_string


def add_trampoline(context: Context, record: Record, table: Table, constructors: list[Function]) -> None:
    facts = context.facts[record.type.name]
    usable = [function for function in constructors if function.access != "private"]
    has_vtable = context.links(record.type_info_symbol)
    if (
        not facts.polymorphic
        or facts.final
        or not usable
        or not has_vtable
        or context.rules.of(record).overridable is False
    ):
        return
    virtuals = _virtual_methods(context, record)
    overrides = [entry for function in virtuals if (entry := _override(context, table, function))]
    if not overrides:
        return
    for function in virtuals:
        with suppress(Unbindable):
            table.entries += _for_super(context, record, table, function)
    name = identifier(table.key, "overrider")
    table.trampoline = Trampoline(name, record.type.name, overrides)
    # The runtime deletes it through its own deleter, so the base needs no virtual destructor.
    table.operation(
        "destroy_subclass", f"delete static_cast<{name}*>(static_cast<{record.type.name}*>(bw));", form="deleter"
    )
    give = f"bw[0].p = static_cast<{record.type.name}*>(made); "
    give += "bw[0].n = reinterpret_cast<std::size_t>(static_cast<bwrt::Overrider*>(made));"
    for function in usable:
        call = replace(
            constructor_call(context, function, record, table),
            name="subclass",
            invoke=lambda arguments: f"new {name}({', '.join(arguments)})",
            flags=["virtual"],
            result=Result(give=lambda expression: f"auto* made = {expression}; {give}"),
        )
        with suppress(Unbindable):
            table.entries += plan_call(context, call)


def _virtual_methods(context: Context, record: Record) -> list[Function]:
    """Return the last overrider of each virtual method."""
    found: dict[str, Function] = {}
    lineage = sorted(context.ancestors(record.type.name), key=lambda name: -len(context.ancestors(name)))
    for name in lineage:
        for function in context.records[name].functions if name in context.records else ():
            if function.virtual:
                found.setdefault(function.name + function.signature, function)
    return [function for function in found.values() if not function.final and not function.deleted]


def _for_super(context: Context, record: Record, table: Table, function: Function) -> list[Entry]:
    """Let an override call the protected method that it replaces."""
    name, cpp, rule = name_of(context, function), record.type.name, context.rules.of(function)
    if function.access != "protected" or function.pure or rule.skip or not name.isidentifier():
        return []
    if any(m.is_public and m.name == function.name for base in context.lineage(cpp) for m in base.members):
        return []
    member = (
        f"bwrt::Same<{function.result.spelling}> ({cpp}::*bw_member){function.signature} = &bw_open::{function.name}"
    )
    opening = [
        Check(
            require="dynamic_cast<const bwrt::Overrider*>(&self)", raises="TypeError", message=f"{name} is protected"
        ),
        f"struct bw_open : {cpp} {{ using {function.scope}::{function.name}; }}; {member}",
    ]
    call = Call(
        function=function,
        scope=table.key,
        verb="method",
        name=name,
        invoke=lambda arguments: f"(({arguments[0]}).*bw_member)({', '.join(arguments[1:])})",
        this=this_of(record.type, function.const),
        rule=replace(rule, before=[*opening, *rule.before]),
    )
    return plan_call(context, call)


def _not_implemented(message: str) -> str:
    return f'bwrt::fail("NotImplementedError", {cpp_string(message)});'


def _override(context: Context, table: Table, function: Function) -> Entry | None:
    links = context.links(function.base_symbol, *dict(function.body_symbols))
    # A method that cannot be linked has to be replaced, or the subclass's vtable would not link either.
    must_replace = function.pure or not links
    if not must_replace and (function.access == "private" or function.variadic):
        return None
    name = "__call__" if symbol_of(function) == "()" else name_of(context, function)
    missing = _not_implemented(f"{function.qualified} has no C++ body to run: override it")
    parameters = ", ".join(f"bwrt::Same<{parameter.type.spelling}>" for parameter in function.parameters)
    needs = {}
    try:
        if not name.isidentifier():
            raise Unbindable("it has no Python name")
        call = python_call(context, name, function.parameters, function.result, noexcept=function.noexcept)
        otherwise = missing if must_replace else f"return {function.scope}::{function.name}({call.arguments});"
        body = f"{call.signature} if (bwrt::Callback bw_call{{*this, bw_signature}}) {{ {call.body} }} {otherwise}"
        parameters, needs = call.parameters, call.needs
    except Unbindable as verdict:
        if not must_replace:
            return None
        body = _not_implemented(f"Python cannot override {function.qualified}: {verdict.reason}")
    qualifiers = " const" * function.const + function.reference_qualifier + " noexcept" * function.noexcept
    code = f"bwrt::Same<{function.result.spelling}> {function.name}({parameters}){qualifiers} override {{ {body} }}"
    return Entry(spec="", thunk=identifier(table.key, "override", function.id), body=code, form="member", needs=needs)
