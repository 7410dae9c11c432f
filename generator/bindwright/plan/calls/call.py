"""A function as Python will see it, and the ways to spell its C++ call."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from bindwright.model import Function, Parameter, Record, Type
from bindwright.plan.calls.results import Result
from bindwright.plan.context import Context
from bindwright.plan.tables import Table
from bindwright.preset.schema import Rule

Invoke = Callable[[list[str]], str]  # from the arguments, `self` first, to the C++ call


class Call(Struct, kw_only=True):
    """A function as Python will see it."""

    function: Function
    scope: str  # the key of its table
    verb: str  # "def", "method" or "init"
    name: str
    invoke: Invoke
    this: Parameter | None = None
    parameters: Sequence[Parameter] | None = None  # if they are not the function's own
    includes: tuple[str, ...] = ()
    prefers_const: bool = False
    rank: tuple[int, ...] = ()  # breaks a tie with another overload: the lowest is bound
    flags: list[str] = []
    result: Result | None = None  # if it is not the function's own
    rule: Rule | None = None
    tag: str = ""  # the key of a class that Python passes to choose this template instance


def this_of(type: Type, const: bool) -> Parameter:
    return Parameter("self", type.with_const(const).reference())


def calling(callee: str, closing: str = "") -> Invoke:
    return lambda arguments: f"{callee}({', '.join(arguments)}){closing}"


def calling_member(member: str) -> Invoke:
    def invoke(arguments: list[str]) -> str:
        this = f"{arguments[0][1:]}->" if arguments[0].startswith("*static_cast") else f"({arguments[0]})."
        return f"{this}{member}({', '.join(arguments[1:])})"

    return invoke


def new_object() -> Result:
    return Result(give=lambda expression: f"bw[0].p = {expression};")


def constructor_call(context: Context, function: Function, record: Record, table: Table) -> Call:
    required = [parameter for parameter in function.parameters if not parameter.default]
    is_copy = len(function.parameters) == 1 and function.parameters[0].type.referent.name == record.type.name
    is_implicit = bool(function.parameters) and len(required) <= 1 and not function.explicit and not is_copy
    return Call(
        function=function,
        scope=table.key,
        verb="init",
        name="__init__",
        invoke=calling(f"new {context.spell(record.type.name)}"),
        flags=["implicit"] * is_implicit,
        result=new_object(),
    )
