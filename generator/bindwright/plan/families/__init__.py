"""The families of types. Each module says how its types cross: their tables, their carriers and their annotations."""

from collections.abc import Callable

from bindwright.model import Kind, Type
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.values import Value
from bindwright.plan.families import (
    callbacks,
    casters,
    compounds,
    function_pointers,
    keyed,
    objects,
    open_pointers,
    scalars,
    sequences,
    smart,
    text,
    walks,
)
from bindwright.plan.families.common import unsupported
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import SEQUENCES, Like, caster_of, like

_FAMILIES: dict[Like, Callable[[Inventory, Type], Value]] = {
    **dict.fromkeys(SEQUENCES, sequences.sequence),
    Like.VALARRAY: sequences.valarray,
    Like.FORWARD_LIST: sequences.forward_list,
    Like.ANY: compounds.any_value,
    Like.SPAN: sequences.span,
    Like.MULTIMAP: sequences.multimap,
    Like.MULTISET: sequences.multiset,
    Like.MAP: keyed.mapping,
    Like.SET: keyed.unique_set,
    Like.STRING: text.string,
    Like.OPTIONAL: compounds.optional,
    Like.VARIANT: compounds.variant,
    Like.TUPLE: compounds.fixed_tuple,
    Like.REFERENCE_WRAPPER: compounds.reference_wrapper,
    Like.UNIQUE_PTR: smart.unique_pointer,
    Like.SHARED_PTR: smart.shared_pointer,
    Like.WEAK_PTR: smart.weak_pointer,
    Like.FUNCTION: callbacks.function,
}


def describe(inventory: Inventory, type: Type) -> Value:
    """Callers use `Inventory.value`, which remembers the answer."""
    if type.is_number:
        return scalars.number(type)
    if scalars.is_nothing(type):
        return scalars.nothing(type)
    if type.kind is Kind.VOID:
        return open_pointers.handle(inventory)
    if type.template == open_pointers.TEMPLATE:
        return open_pointers.pointee(inventory, type)
    if type.kind is Kind.ENUM:
        return scalars.enumeration(inventory, type)
    if type.kind is Kind.ARRAY:
        return sequences.c_array(inventory, type)
    if type.kind is Kind.POINTER:
        return _pointer(inventory, type)
    if type.name == compounds.OPAQUE_ANY:
        return compounds.opaque_any(type)
    if type.template == walks.TEMPLATE:
        return walks.walk(inventory, type)
    if type.kind is not Kind.RECORD:
        raise unsupported(type)
    if caster := caster_of(inventory.rules, type):
        return casters.by_caster(inventory, type, caster)
    if number := scalars.standard_number(type):
        return number
    if standard := like(inventory.rules, type):
        if len(type.parts) < (standard.arity or 0):
            raise Unbindable(f"`{type.name}` lacks the template arguments of a {standard.value}")
        return _FAMILIES[standard](inventory, type)
    return objects.instance(inventory, type)


def _pointer(inventory: Inventory, type: Type) -> Value:
    if type.target.is_narrow_character:
        return text.c_string(type)
    if type.is_function_pointer:
        return function_pointers.function_pointer(inventory, type)
    target = inventory.value(type.target)
    if target.is_object:
        return objects.pointer_to(target, type)
    return open_pointers.open_pointer(inventory, type)
