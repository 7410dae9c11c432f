"""Function pointers as parameters."""

from collections.abc import Container, Sequence

from bindwright.model import Kind, Parameter, Type
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data.annotations import NONE
from bindwright.plan.data.call_code import ArgumentCode, Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import Use
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.inventory import Inventory
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Builtin


def find_user_data(
    parameters: Sequence[Parameter], rules: Sequence[ValueRule], arrays: Container[int]
) -> dict[int, int]:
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


def with_user_data(inventory: Inventory, site: Site, type: Type) -> Argument:
    result, *types = type.target.parts
    data = max((at for at, part in enumerate(types) if part.name == "void *"), default=None)
    if data is None or type.target.variadic:
        raise Unbindable("its callback is not handed the `void*`, or is variadic")
    parameters = [Parameter("", part) for part in types]
    call, accepts = python_call(inventory, site.name, parameters, result, noexcept=True, user_data=data)
    return Argument(
        use=Use(Builtin.CALLABLE.key, name=site.name),
        code=ArgumentCode(site.name, Passing.CALLBACK, callback=call, partner=call.parameters[data].use.name),
        accepts=accepts | NONE,
        also_uses=tuple(call.uses),
    )
