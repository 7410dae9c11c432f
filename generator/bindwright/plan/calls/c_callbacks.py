"""Function pointers as parameters."""

from collections.abc import Container

from clang.cindex import Type

from bindwright.model import Kind, Parameter
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.context import Context
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.tables import Unbindable
from bindwright.preset.schema import ValueRule


def find_user_data(parameters: list[Parameter], rules: list[ValueRule], arrays: Container[int]) -> dict[int, int]:
    """Map the position of each callback to that of the `void*` that is handed back to it."""
    data = [at for at, p in enumerate(parameters) if p.type.name == "void *" and at not in arrays]
    callbacks = [
        at for at, p in enumerate(parameters) if p.type.kind is Kind.POINTER and p.type.target.kind is Kind.FUNCTION
    ]
    found = {}
    for index in callbacks:
        named = [at for at in data if rules[index].user_data in (parameters[at].name, str(at))]
        handed = [part.name for part in parameters[index].type.target.parts[1:]].count("void *")
        if named or len(data) == len(callbacks) == handed == 1:
            found[index] = (named or data)[0]
    return found


def with_user_data(context: Context, site: Site, type: Type) -> Argument:
    result, *types = type.target.parts
    data = max((at for at, part in enumerate(types) if part.name == "void *"), default=None)
    if data is None or type.target.size:
        raise Unbindable("its callback is not handed the `void*`, or is variadic")
    call = python_call(context, site.name, [Parameter("", part) for part in types], result, noexcept=True, hidden=data)
    body = f"{call.signature} bwrt::Callback bw_call(a{data}, bw_signature); {call.body}"
    closure = f"+[]({call.parameters}) -> bwrt::Same<{result.spelling}> {{ {body} }}"
    return Argument(
        name=site.name,
        key="callable",
        expression=f"({site.slot}.p ? {closure} : nullptr)",
        annotation=f"{call.annotation} | None",
        needs=call.needs,
    )
