"""The families of types. Each module holds all there is to say of one: its C++, its stubs, its includes."""

from collections.abc import Callable

from bindwright.model import Kind, Type
from bindwright.plan.context import Context
from bindwright.plan.families import callbacks, casters, compounds, containers, objects, scalars, text
from bindwright.plan.families.common import like, unsupported
from bindwright.plan.tables import Unbindable
from bindwright.plan.values import Value

# By the standard type that a type is like: how to describe it, and how many of its template arguments cross.
_FAMILIES: dict[str, tuple[Callable[[Context, Type], Value], int | None]] = {
    **dict.fromkeys(containers.SEQUENCES, (containers.sequence, 1)),
    "span": (containers.span, 1),
    "map": (containers.mapping, 2),
    "set": (containers.unique_set, 1),
    "multimap": (containers.with_repeats, 2),
    "multiset": (containers.with_repeats, 1),
    "string": (text.string, 0),
    "optional": (compounds.optional, 1),
    "variant": (compounds.variant, None),
    "tuple": (compounds.fixed_tuple, None),
    "unique_ptr": (objects.unique_pointer, 1),
    "shared_ptr": (objects.shared_pointer, 1),
    "weak_ptr": (objects.weak_pointer, 1),
    "reference_wrapper": (objects.reference_wrapper, 1),
    "function": (callbacks.function, 1),
}


def value_of(context: Context, type: Type) -> Value:
    if type.is_number:
        return scalars.number(type)
    if type.kind is Kind.ENUM:
        return scalars.enumeration(context, type)
    if type.kind is Kind.ARRAY:
        return containers.sequence(context, type)
    if nothing := scalars.nothing(type):
        return nothing
    if type.kind is Kind.POINTER:
        if type.target.kind is Kind.FUNCTION:
            raise Unbindable(
                "a function pointer cannot carry a Python callable", "`user_data`, if a `void*` goes with it"
            )
        return text.c_string(type) if type.target.name == "char" else objects.pointer(context, type)
    if type.kind is not Kind.RECORD:
        raise unsupported(type)
    if caster := casters.caster_of(context, type):
        return casters.by_caster(context, type, caster)
    if family := like(context, type):
        describe, count = _FAMILIES[family]
        if len(type.parts) < (count or 0):
            raise Unbindable(f"`{type.name}` lacks the template arguments of a {family}")
        return describe(context, type)
    return objects.instance(context, type)


def converted_parts(context: Context, type: Type) -> tuple[Type, ...] | None:
    """Return the types that cross when this one does, or None if it is a class to be bound."""
    if type.kind is not Kind.RECORD or type.template == "std::initializer_list":
        return type.parts
    if casters.caster_of(context, type):
        return ()
    if family := like(context, type):
        return type.parts[: _FAMILIES[family][1]]
    status = context.rules.of_type(type).status
    return type.parts[:1] if status and status.value else None
