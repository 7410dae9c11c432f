"""Function pointers as parameters."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from bindwright.model import Type
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import NONE
from bindwright.plan.data.call_code import ArgumentCode, Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import SupplementRow, Thunk
from bindwright.plan.data.uses import NO_FLAGS, Use, needs_of
from bindwright.plan.families.callbacks import c_call
from bindwright.plan.families.function_pointers import callback_parameters, own_entry
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import Builtin, Operation, Supplement, UseFlag


def with_user_data(inventory: Inventory, site: Site, type: Type) -> Argument:
    prototype = type.target
    parameters = callback_parameters(prototype, site.parameter.callback_names)
    data = max((at for at, one in enumerate(parameters) if one.type.name == "void *"), default=None)
    if data is None or prototype.variadic:
        raise Unbindable("its callback is not handed the `void*`, or is variadic")
    call, accepts = c_call(inventory, site.name, prototype, parameters, site.rule.params or {}, data)
    return Argument(
        use=Use(Builtin.CALLABLE.key, name=site.name),
        code=ArgumentCode(site.name, Passing.CALLBACK, callback=call, partner=call.parameters[data].use.name),
        accepts=accepts | NONE,
        also_uses=tuple(call.uses),
    )


def by_entry_point(inventory: Inventory, site: Site, type: Type) -> Argument:
    """Plan one that has no user data."""
    is_only_called = site.rule.keep is False and not site.rule.lends
    argument = site.passing(inventory.value(type), Passing.VALUE, UseFlag.ONLY_CALLED if is_only_called else NO_FLAGS)
    own = own_entry(inventory, type, site.parameter.callback_names, site.rule.params or {})
    if own is None:
        return argument
    return replace(argument, entry=type_code.FunctionPointer(type, own[0]), accepts=own[1] | NONE)


def entry_rows(arguments: Iterable[Argument], thunk: str) -> Iterator[SupplementRow]:
    for argument in arguments:
        if argument.entry and argument.entry.call:
            entry = Thunk(f"{thunk}_entry_{argument.name}", type_code.OperationCode(argument.entry, Operation.ENTRY))
            needs = needs_of(argument.entry.call.uses)
            yield SupplementRow(supplement=Supplement.ENTRY, parameter=argument.name, thunk=entry, needs=needs)
