"""Calls from C++ into Python: std::function here, and the same code for overrides and C callbacks."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Function, Kind, Parameter, Type, instance_of
from bindwright.plan import counts
from bindwright.plan.context import Context
from bindwright.plan.families.common import describe_type, new_table, table_value
from bindwright.plan.tables import ALL, READ, Need, Unbindable, add_needs
from bindwright.plan.values import Travel, Value
from bindwright.spelling import cpp_string

_MOST_ARGUMENTS = 16


class PythonCall(Struct):
    """The C++ that calls Python, given a `bwrt::Callback` named `bw_call`."""

    signature: str  # declares `bw_signature`
    parameters: str
    arguments: str  # passes the parameters on unchanged
    body: str
    needs: dict[str, Need]
    annotation: str


def python_call(
    context: Context,
    name: str,
    parameters: Sequence[Parameter],
    result: Type,
    *,
    noexcept: bool = False,
    hidden: int = -1,
) -> PythonCall:
    if len(parameters) > _MOST_ARGUMENTS:
        raise Unbindable(f"a callback takes at most {_MOST_ARGUMENTS} arguments")
    links = {at: count for at, count in counts.find_counts(parameters, {}).items() if at != hidden}
    specs, before, after, given, returned = [], [], [], [], []
    needs: dict[str, Need] = {}
    for index, parameter in enumerate(parameters):
        variable, slot, type = f"a{index}", f"bw[{index + 1}]", parameter.type
        if index == hidden or index in links.values():
            specs.append(f"{variable}: void hidden")
            continue
        words: list[str] = []
        if index in links and type.target.name == "char" and type.target.const:
            specs.append(f"{variable}: strview")
            before.append(f"{slot}.p = bwrt::pointer({variable}); {slot}.n = a{links[index]};")
            given.append("str")
            continue
        if index in links:
            element = (
                replace(type.target, kind=Kind.INT, name="unsigned char", size=1)
                if type.target.kind is Kind.VOID
                else type.target
            )
            type = instance_of("bwrt::Span", element)
            before.append(f"{type.name} s{index}(({element.spelling}*){variable}, a{links[index]});")
            variable, words = f"s{index}", ["bytes"] * (element.const and element.size == 1)
        pointee = type.target if type.kind is Kind.POINTER else None
        is_out = pointee is not None and not pointee.const and pointee.name == "std::string"
        value = context.value(pointee if pointee and is_out else type.referent)
        is_mutable = type.kind is Kind.REFERENCE and not type.target.const
        if is_out or (is_mutable and (value.travel is not Travel.ADDRESS or value.family == "text")):
            words.append("out" if is_out else "inout")
            after.append(
                f"if ({variable}) *{variable} = {value.take(slot)};" if is_out else f"{variable} = {value.take(slot)};"
            )
            returned.append(value.accepts)
        elif type.kind is Kind.REFERENCE and value.travel is Travel.ADDRESS:
            words += (
                ["ref"] if is_mutable else ["ref", "const"] + ["copied"] * (value.family != "class" and value.copyable)
            )
        if not is_out:
            before.append(value.show(slot, variable))
            given.append(value.live or value.gives if is_mutable else value.gives)
        specs.append(" ".join([f"a{index}: {value.key}", *value.words, *words]))
        add_needs(
            needs, value.needs(ALL if is_mutable else READ if "ref" in words and "copied" not in words else Need.OUT)
        )
    result_spec, returning, accepts = _result(context, result, needs)
    spec = f"{name}({', '.join(specs)}){result_spec}{' | noexcept' * noexcept}"
    outputs = ([accepts] if result.kind is not Kind.VOID else []) + returned
    returns = "object" if not outputs else outputs[0] if len(outputs) == 1 else f"tuple[{', '.join(outputs)}]"
    return PythonCall(
        signature=f"static bwrt::Signature bw_signature{{{cpp_string(spec)}, nullptr}};",
        parameters=", ".join(f"bwrt::Same<{p.type.spelling}> a{index}" for index, p in enumerate(parameters)),
        arguments=", ".join(f"static_cast<decltype(a{index})&&>(a{index})" for index in range(len(parameters))),
        body=" ".join([f"bwrt::Slot bw[{len(parameters) + 1}];", *before, "bw_call.run(bw);", *after, returning]),
        needs=needs,
        annotation=f"Callable[[{', '.join(given)}], {returns}]",
    )


def _result(context: Context, result: Type, needs: dict[str, Need]) -> tuple[str, str, str]:
    if result.kind is Kind.VOID:
        return "", "return;", "None"
    value = context.value(result.referent)
    add_needs(needs, value.needs(Need.IN))
    words, taken = list(value.words), value.take("bw[0]")
    if result.is_reference:
        if value.travel is not Travel.ADDRESS:
            raise Unbindable(f"Python has nothing for a returned `{result.name}` to refer to")
        words += ["ref", "keep"] + ["const"] * result.target.const
        taken = value.place("bw[0]")
    elif value.points_to:
        words += ["keep"] + ["copied"] * (value.travel is Travel.ADDRESS)
    if context.rules.of_type(result).status and value.family == "class":
        words.append("optional")
    return " ".join([f" -> {value.key}", *words]), f"return {taken};", value.accepts


def closure_type(prototype: Type) -> str:
    return f"bwrt::Closure<{', '.join(part.spelling for part in prototype.parts)}>"


def function(context: Context, type: Type) -> Value:
    prototype = type.parts[0]
    if prototype.kind is not Kind.FUNCTION:
        raise Unbindable(f"`{type.name}` has no signature")
    parameters = tuple(Parameter(f"a{index}", part) for index, part in enumerate(prototype.parts[1:]))
    call = python_call(context, "callback", parameters, prototype.parts[0])
    table = new_table(context, "function", type, {})
    describe_type(table)
    this = f"*static_cast<{type.name}*>(bw[1].p)"
    body = f"{call.signature} bwrt::Callback bw_call(bw_function, bw_signature); {call.body}"
    returns = f"bwrt::Same<{prototype.parts[0].spelling}>"
    calling = f"[]({', '.join(filter(None, ['void* bw_function', call.parameters]))}) -> {returns} {{ {body} }}"
    closure = f"{closure_type(prototype)}{{bwrt::Callable(bw[1].p), {calling}}}"
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN, essential=True)
    table.operation("make", f"bw[0].p = new {type.name}({closure});", Need.IN, essential=True).needs = call.needs
    table.operation("copy", f"bw[0].p = new {type.name}({this});", READ)
    table.operation("size", f"bw[0].i = static_cast<bool>({this});", READ, essential=True)
    caller = Function(
        name="operator()", scope=type.name, role="method", result=prototype.parts[0], parameters=parameters
    )
    context.callables.append((table, type, caller))
    return table_value(table, [], f"{call.annotation} | None", "Callable[..., typing.Any]")
