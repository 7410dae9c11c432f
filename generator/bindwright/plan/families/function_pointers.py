"""C function pointers. The runtime makes an entry point for each Python callable that one is given."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bindwright.model import Parameter, Type
from bindwright.plan.data import hints, type_code
from bindwright.plan.data.annotations import ANY, CALLABLE, ELLIPSIS, MAYBE, NONE, Annotation
from bindwright.plan.data.callback_code import PythonCall
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.uses import READ, Need, needs_of
from bindwright.plan.data.values import Value
from bindwright.plan.families.callbacks import c_call
from bindwright.plan.families.common import Draft
from bindwright.plan.inventory import Inventory
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import Operation, TableKind, TypeFlag


def function_pointer(inventory: Inventory, type: Type) -> Value:
    if "__va_list_tag" in type.name:
        raise Unbindable("its callback takes a va_list", hints.ADAPTER, Cause.VARIADIC)
    # A parameter that is written as a function is the same as a pointer to one.
    if type != type.target.pointer():
        return replace(inventory.value(type.target.pointer()), table=None)
    planned = _plan(inventory, type, (), {})
    draft = Draft(inventory, TableKind.FUNCTION, type_code.FunctionPointer(type, planned and planned[0]))
    draft.flags |= TypeFlag.FUNCTION_POINTER
    operations = draft.operations
    draft.rows += [
        operations.essential(Operation.TYPE),
        operations.essential(Operation.GET),
        operations.essential(Operation.NEW, Need.IN),
        operations.essential(Operation.MAKE),
        operations.essential(Operation.COPY, READ),
        operations.essential(Operation.SIZE, READ),
    ]
    if planned:
        draft.rows.append(replace(operations.optional(Operation.ENTRY, Need.IN), needs=needs_of(planned[0].uses)))
    anything = CALLABLE.of(ELLIPSIS, ANY)
    return draft.value([], [], accepts=(planned[1] if planned else anything) | NONE, gives=anything | MAYBE)


def own_entry(
    inventory: Inventory, type: Type, names: Sequence[str], rules: Mapping[str, ValueRule]
) -> tuple[PythonCall, Annotation] | None:
    """Plan the callback anew, if the names of its parameters or their rules say more than its type does."""
    planned, usual = _plan(inventory, type, names, rules), _plan(inventory, type, (), {})
    return planned if planned and (rules or usual is None or planned[1] != usual[1]) else None


def callback_parameters(prototype: Type, names: Sequence[str]) -> list[Parameter]:
    types = prototype.parts[1:]
    return [Parameter(name, type) for name, type in zip(names or [""] * len(types), types, strict=True)]


def _plan(
    inventory: Inventory, type: Type, names: Sequence[str], rules: Mapping[str, ValueRule]
) -> tuple[PythonCall, Annotation] | None:
    """Without a plan it still takes None, a constant or a bound function."""
    prototype = type.target
    try:
        return c_call(inventory, "callback", prototype, callback_parameters(prototype, names), rules)
    except Unbindable:
        return None
