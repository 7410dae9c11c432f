"""Calls from C++ into Python: std::function here, and the same code for overrides and C callbacks."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.model import BYTE, STRING, Function, Kind, Parameter, Type, instance_of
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


class _Handed(Struct):
    """One argument on its way to Python, and perhaps back."""

    spec: str
    given: str = ""  # the annotations of what Python gets, and of what it returns for it
    returned: str = ""
    before: str = ""
    after: str = ""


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
    needs: dict[str, Need] = {}
    handed = []
    for index, parameter in enumerate(parameters):
        if index == hidden or index in links.values():
            handed.append(_Handed("void hidden"))
        elif index in links:
            handed.append(_array(context, index, parameter.type.target, f"a{links[index]}", needs))
        else:
            handed.append(_single(context, index, parameter.type, f"a{index}", needs))
    specs = [f"a{index}: {one.spec}" for index, one in enumerate(handed)]
    given, returned = [one.given for one in handed if one.given], [one.returned for one in handed if one.returned]
    before, after = [one.before for one in handed if one.before], [one.after for one in handed if one.after]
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


def _array(context: Context, index: int, element: Type, count: str, needs: dict[str, Need]) -> _Handed:
    slot = f"bw[{index + 1}]"
    if element.name == "char" and element.const:
        return _Handed("strview", "str", before=f"{slot}.p = bwrt::pointer(a{index}); {slot}.n = {count};")
    element = BYTE.with_const(element.const) if element.kind is Kind.VOID else element
    span = instance_of("bwrt::Span", element)
    handed = _single(context, index, span, f"s{index}", needs)
    handed.spec += " bytes" * (element.const and element.size == 1)
    handed.before = f"{span.name} s{index}(({element.spelling}*)a{index}, {count}); {handed.before}"
    return handed


def _single(context: Context, index: int, type: Type, variable: str, needs: dict[str, Need]) -> _Handed:
    slot = f"bw[{index + 1}]"
    if type.name == "std::string *":
        text = context.value(STRING)
        return _Handed("string out", returned=text.accepts, after=f"if ({variable}) *{variable} = {text.take(slot)};")
    value = context.value(type.referent)
    is_mutable = type.kind is Kind.REFERENCE and not type.target.const
    handed = _Handed("", value.live or value.gives if is_mutable else value.gives, before=value.show(slot, variable))
    words, need = [], ALL if is_mutable else Need.OUT
    if is_mutable and (value.travel is not Travel.ADDRESS or value.family == "text"):
        words, handed.returned, handed.after = ["inout"], value.accepts, f"{variable} = {value.take(slot)};"
    elif is_mutable:
        words = ["ref"]
    elif type.kind is Kind.REFERENCE and value.travel is Travel.ADDRESS:
        is_copied = value.family != "class" and value.copyable
        words, need = ["ref", "const"] + ["copied"] * is_copied, Need.OUT if is_copied else READ
    handed.spec = " ".join([value.key, *value.words, *words])
    add_needs(needs, value.needs(need))
    return handed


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
    table.flags.append("points")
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
    if type.is_standard:
        found = f"auto* closure = ({this}).target<{closure_type(prototype)}>();"
        table.operation("get", f"{found} bw[0].p = closure ? closure->callable.function() : nullptr;", READ)
    caller = Function(
        name="operator()", scope=type.name, role="method", result=prototype.parts[0], parameters=parameters
    )
    context.callables.append((table, type, caller))
    return table_value(table, [], f"{call.annotation} | None", "Callable[..., typing.Any]")
