"""Function pointers as parameters."""

from bindwright.model import Parameter, Type
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data.annotations import NONE
from bindwright.plan.data.call_code import ArgumentCode, Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import Use
from bindwright.plan.families.callbacks import python_call
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Builtin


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
