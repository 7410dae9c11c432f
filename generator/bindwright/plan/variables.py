"""Binds fields, variables, constants, macros and the properties that rules ask for."""

import re

from msgspec.structs import replace

from bindwright.model import CHAR, Declaration, Kind, Macro, Type, Variable
from bindwright.plan.context import Context, outcome_key
from bindwright.plan.families import objects
from bindwright.plan.families.value import Travel, Value
from bindwright.plan.functions import namespace_table
from bindwright.plan.names import name_of, python_name, scope_of
from bindwright.plan.results import Result, plan_result
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.tables import Entry, Need, PythonParameter, PythonSignature, Table, Unbindable, identifier


def _entry(
    table: Table, declaration: Declaration, verb: str, name: str, spec: str, body: str, annotation: str
) -> Entry:
    entry = Entry(
        spec=f"{verb} {name}{spec}",
        thunk=identifier(table.key, f"{verb} {name}", declaration.id),
        body=body,
        declarations=(outcome_key(declaration),) * (verb != "set"),
        signature=PythonSignature((PythonParameter("value", annotation),) * (verb == "set"), annotation),
        doc=declaration.doc,
    )
    table.entries.append(entry)
    return entry


def bind_variable(context: Context, table: Table, variable: Variable) -> None:
    context.require_symbol(variable.symbol)
    rule, name, type = context.rules.of(variable), name_of(context, variable), variable.type.referent
    own = rule.result or NO_VALUE_RULE
    if (
        variable.in_union
        and type.kind is Kind.RECORD
        and not (type.name in context.facts and context.facts[type.name].trivial)
    ):
        raise Unbindable("nothing says whether this member of a union is the live one", "an adapter function")
    if type.kind is Kind.ENUM and type.name.endswith(")"):
        type = Type(Kind.INT, "long long", type.const, size=8, signed=True)
    place, this = f"::{variable.qualified}", ""
    if variable.field:
        place, this = f"static_cast<{context.spell(variable.scope)}*>(bw[1].p)->{variable.name}", "self: Self ref"
    is_text = type.kind is Kind.ARRAY and type.target.name == CHAR.name and own.bytes is None and not rule.bytes
    if is_text:
        read = f"bwrt::read_chars(bw[0], {place}, {type.size or '-1'});"
        result = Result(give=lambda _: read, key="strview", annotation="str")
    else:
        is_value = type.kind not in (Kind.RECORD, Kind.ARRAY) or own.length is not None
        decayed = type.target.pointer() if type.kind is Kind.ARRAY and own.length is not None else type
        result = plan_result(context, decayed if is_value else type.reference(), own, raises=False)
    if rule.bytes or own.bytes:
        result.words, result.annotation = [*result.words, "bytes"], re.sub(r"\bstr\b", "bytes", result.annotation)
    is_constant = not variable.field and type.const
    verb = "get" if variable.field else "constant" if is_constant else "variable"
    named = (
        f"auto& self = *static_cast<{variable.scope}*>(bw[1].p); " if own.length is not None and variable.field else ""
    )
    spec = f"({this and f'{this} const'}){result.spec}{' | field' * (not variable.mutable or not result.borrows)}"
    _entry(table, variable, verb, name, spec, named + result.give(place), result.annotation).needs = result.needs
    if type.const or rule.read_only or own.length is not None or variable.type.is_reference:
        return
    slot = f"bw[{1 + variable.field}]"
    if is_text:
        use, body, annotation, needs = "strview", f"bwrt::write_chars({slot}, {place}, {type.size});", "str | bytes", {}
    elif type.kind is Kind.ARRAY or type.name == "char *":
        return
    else:
        value = context.value(context.spelled[own.cast] if own.cast else type)
        if not value.assignable:
            return
        use, annotation, needs = _setter_use(context, value, type), value.accepts, value.needs(Need.IN)
        taken = value.take(slot)
        if own.cast or variable.type.kind is Kind.ENUM:
            taken = f"(decltype({place}))({taken})"
        body = f"{_range_check(variable, slot)}{place} = {taken};"
    spec = f"({this and f'{this}, '}value: {use}) | field"
    _entry(table, variable, "set", name, spec, body, annotation).needs = needs


def _setter_use(context: Context, value: Value, type: Type) -> str:
    if type.kind is Kind.POINTER and type.target.kind is Kind.VOID:
        objects.void_handle(context)
        return f"void buffer keep{' const' * type.target.const}"
    words = [value.key, *value.words]
    if value.family == "class":
        words.append("const" if value.copyable else "moved")
    if value.points_to:
        words += ["keep"] + ["copied"] * (value.travel is Travel.ADDRESS and value.family != "span")
    return " ".join(words)


def _range_check(variable: Variable, slot: str) -> str:
    bits = variable.bit_width
    if not bits or variable.type.kind is not Kind.INT or bits >= 8 * variable.type.size:
        return ""
    fits = (
        f"{slot}.i >= -{2 ** (bits - 1)}LL && {slot}.i < {2 ** (bits - 1)}LL"
        if variable.type.signed
        else f"{slot}.u < {2**bits}ULL"
    )
    return f'if (!({fits})) bwrt::fail("OverflowError", "the value does not fit in {bits} bits"); '


def bind_macros(context: Context, macros: list[Macro]) -> None:
    candidates = [macro for macro in macros if macro.is_expression]
    for macro in macros:
        context.skip(macro, Unbindable("it is not a constant number or string", cause="macro"))
    # A macro that is no constant can leave the parser confused, which spoils only its own line.
    trials = [f"namespace bw_{at} {{ constexpr auto value = ({macro.name}); }}" for at, macro in enumerate(candidates)]
    failed = context.compiler.errors(trials)
    constants = [macro for index, macro in enumerate(candidates) if index not in failed]
    types = context.compiler.types([f"decltype(bwrt::decay(({macro.name})))" for macro in constants])
    for macro, type in zip(constants, types, strict=True):
        if type and (type.is_number or type.kind is Kind.ENUM or type.name == "const char *"):
            with context.binding(macro):
                _bind_macro(context, macro, type)


def _bind_macro(context: Context, macro: Macro, type: Type) -> None:
    table = namespace_table(context, scope_of(context, macro), macro.header)
    if type.kind is Kind.ENUM and type.name not in context.keys:
        type = Type(Kind.INT, "long long", size=8, signed=True)
    result = plan_result(context, type, NO_VALUE_RULE, raises=False)
    spec, body = f"(){result.spec}", result.give(f"({macro.name})")
    if type.kind is Kind.POINTER:
        spec, body = "() -> strview", f"bwrt::literal(bw[0], ({macro.name}));"
    _entry(
        table, macro, "constant", name_of(context, macro), spec, body, result.annotation.removesuffix(" | None")
    ).needs = result.needs


def make_properties(table: Table) -> None:
    """Add a property for each getter that has a setter: `get_x` or `GetX` or `x`, with `set_x` or `SetX`."""
    methods = [entry for entry in table.entries if entry.verb == "method" and entry.signature]
    getters = {
        e.name: e for e in methods if e.signature and len(e.signature.parameters) == 1 and e.signature.returns != "None"
    }
    for name in dict.fromkeys(entry.name for entry in methods):
        found = re.fullmatch(r"[Ss]et(?:_|(?=[A-Z]))(\w+)", name)
        setters = [e for e in methods if e.name == name and e.signature and len(e.signature.parameters) == 2]
        if not found or not setters:
            continue
        stem = found[1]
        spellings = [prefix + stem for prefix in ("get_", "Get", "get", "is_", "Is", "is", "")] + [
            stem[0].lower() + stem[1:]
        ]
        getter = next((getters[spelling] for spelling in spellings if spelling in getters), None)
        if getter is None:
            continue
        own = getter.name if getter.name.lower() == stem.lower() else python_name(stem, snake_case=True)
        replaces = own == getter.name
        if replaces:
            table.entries = [entry for entry in table.entries if not (entry.verb == "method" and entry.name == own)]
        for verb, entry in [("get", getter)] + [("set", setter) for setter in setters]:
            spec = f"{verb} {own}({entry.spec.partition('(')[2]}"
            table.entries.append(
                replace(entry, spec=spec, body=entry.body if verb == "get" and replaces else "", extras=[])
            )
