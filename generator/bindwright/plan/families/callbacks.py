"""Calls from C++ into Python: std::function here, and the same plan for overrides and C callbacks."""

from collections.abc import Container, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.model import BYTE, STRING, Kind, Parameter, Type, instance_of
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import (
    ANY,
    CALLABLE,
    ELLIPSIS,
    LIST,
    NONE,
    OBJECT,
    STR,
    Annotation,
    as_bytes,
    callable_of,
    returning,
)
from bindwright.plan.data.callback_code import Handed, Handing, PythonCall
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.uses import ALL, NO_FLAGS, READ, Need, Use, needs_of
from bindwright.plan.data.values import Value
from bindwright.plan.families.common import Draft
from bindwright.plan.inventory import Inventory
from bindwright.plan.rules import for_parameter
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import Builtin, Operation, TableKind, TypeFlag, UseFlag

_MOST_ARGUMENTS = 16


class _Planned(Struct, frozen=True):
    handed: Handed
    given: Annotation | None = None  # what Python is given for it
    returned: Annotation | None = None  # and what Python returns for it


def python_call(
    inventory: Inventory,
    name: str,
    parameters: Sequence[Parameter],
    result: Type,
    *,
    noexcept: bool = False,
    rules: Mapping[str, ValueRule] | None = None,
) -> tuple[PythonCall, Annotation]:
    """Plan a call into Python, and say what callable it takes. `rules` are those of its parameters."""
    on_error = failed_status(inventory, result)
    # Python raises in place of a failed status, and returns the outputs, just as a call of such a function does.
    planned = _parameters(inventory, parameters, rules or {}, has_outputs=bool(on_error))
    status = inventory.rules.of_type(result).status if on_error else None
    call, annotation = _joined(
        inventory, name, planned, result.parts[0] if status and status.value else result, noexcept
    )
    return replace(call, result_type=result, on_error=on_error), annotation


def failed_status(inventory: Inventory, result: Type) -> str:
    """Return the statement that returns a failure, or nothing if the type is no status that can be made."""
    status = inventory.rules.of_type(result).status if result.kind in (Kind.RECORD, Kind.ENUM) else None
    return f"return {status.failed}" if status and status.failed else ""


def c_call(
    inventory: Inventory,
    name: str,
    prototype: Type,
    parameters: Sequence[Parameter],
    rules: Mapping[str, ValueRule],
    user_data: int | None = None,
) -> tuple[PythonCall, Annotation]:
    """The same for a function pointer. Python does not see the parameter at `user_data`."""
    planned = _parameters(inventory, parameters, rules, user_data, is_c=True)
    if prototype.variadic and parameters and parameters[-1].type.name == "const char *":
        planned[-1] = replace(planned[-1], handed=replace(planned[-1].handed, handing=Handing.FORMATTED))
    call, annotation = _joined(inventory, name, planned, prototype.parts[0], noexcept=True)
    return replace(call, is_variadic=prototype.variadic), annotation


def _parameters(
    inventory: Inventory,
    parameters: Sequence[Parameter],
    rules: Mapping[str, ValueRule],
    user_data: int | None = None,
    *,
    is_c: bool = False,
    has_outputs: bool = False,
) -> list[_Planned]:
    if len(parameters) > _MOST_ARGUMENTS:
        raise Unbindable(f"a callback takes at most {_MOST_ARGUMENTS} arguments")
    names = _variable_names(parameters, inventory.macros)
    ruled = [for_parameter(Rule(match="", params=dict(rules)), one, at) for at, one in enumerate(parameters)]
    links = {at: count for at, count in _counts(parameters, ruled).items() if at != user_data}
    planned = []
    for at, (name, parameter, rule) in enumerate(zip(names, parameters, ruled, strict=True)):
        length = names[links[at]] if at in links else _length(name, parameter, rule)
        if at == user_data or at in links.values():
            hidden = Use(Builtin.VOID.key, UseFlag.HIDDEN, name=name)
            one = _Planned(Handed(hidden, parameter.type, Handing.NOT_AT_ALL))
        elif length:
            one = _array(inventory, name, parameter.type, length, is_c=is_c)
        elif has_outputs and (output := _output(inventory, name, parameter.type)):
            one = output
        else:
            one = _single(inventory, name, parameter.type)
        if rule.bytes and one.given:
            one = _Planned(
                replace(one.handed, use=one.handed.use.plus(UseFlag.BYTES)), as_bytes(one.given), one.returned
            )
        planned.append(one)
    return planned


def _counts(parameters: Sequence[Parameter], ruled: Sequence[ValueRule]) -> dict[int, int]:
    """Map each pointer's position to its count's."""
    links = conventions.find_callback_counts(parameters)
    positions = {key: at for at, one in enumerate(parameters) for key in (one.name, str(at))}
    for at, rule in enumerate(ruled):
        if rule.count is False or rule.length is not None:
            links.pop(at, None)
        elif rule.count is not None and rule.count is not True:
            if str(rule.count) not in positions:
                raise Unbindable(f"a rule's `count` is {rule.count!r}, which is not a parameter", cause=Cause.RULE)
            links[at] = positions[str(rule.count)]
    return links


def _length(name: str, parameter: Parameter, rule: ValueRule) -> str:
    """Return C++ for the length of a pointer that has no count, if anything gives it."""
    type = parameter.type
    if type.kind is not Kind.POINTER:
        return ""
    if rule.length is not None:
        return str(rule.length)
    ends_in_null = conventions.ends_in_null(parameter) if rule.array is None else rule.array
    return f"bwrt::count_to_null({name})" if ends_in_null and type.target.kind is Kind.POINTER else ""


def _joined(
    inventory: Inventory, name: str, planned: Sequence[_Planned], result: Type, noexcept: bool
) -> tuple[PythonCall, Annotation]:
    outputs = [one.returned for one in planned if one.returned]
    value = None if result.kind is Kind.VOID else inventory.value(result.referent)
    use = None if value is None else _result(inventory, result, value)
    carrier = value.carrier if value else None
    call = PythonCall(name, tuple(one.handed for one in planned), result, use, carrier, noexcept)
    if value and not (outputs and use and use.has(UseFlag.NONE_IS_DEFAULT)):
        outputs.insert(0, value.accepts | NONE if use and use.has(UseFlag.NONE_IS_DEFAULT) else value.accepts)
    return call, callable_of([one.given for one in planned if one.given], returning(outputs) if outputs else OBJECT)


def _variable_names(parameters: Sequence[Parameter], macros: Container[str]) -> list[str]:
    """Keep the header's names, except those that mean something else to the runtime or the preprocessor."""

    def is_usable(name: str) -> bool:
        return bool(name) and name != "self" and name not in macros and not name.startswith("bw_")

    names = [parameter.name for parameter in parameters]
    return [
        name if is_usable(name) and names.count(name) == 1 else f"bw_arg{index}" for index, name in enumerate(names)
    ]


def _array(inventory: Inventory, name: str, pointer: Type, count: str, *, is_c: bool) -> _Planned:
    target = pointer.target
    if target.name == "char" and target.const:
        return _Planned(Handed(Use(Builtin.STRING_VIEW.key, name=name), pointer, Handing.TEXT, count=count), STR)
    item = BYTE.with_const(target.const) if target.kind is Kind.VOID else target
    span = inventory.value(instance_of("bwrt::Span", item))
    if item.kind is Kind.POINTER and (is_c or item.target.is_narrow_character):
        listed = LIST.of(inventory.value(item).gives)
        return _Planned(
            Handed(span.use(Need.OUT, UseFlag.COPIED, name), pointer, Handing.SPAN, span.carrier, count), listed
        )
    use = span.use(Need.OUT, UseFlag.BYTES if item.const and item.size == 1 else NO_FLAGS, name)
    return _Planned(Handed(use, pointer, Handing.SPAN, span.carrier, count), span.gives)


def _output(inventory: Inventory, name: str, type: Type) -> _Planned | None:
    """Return None unless it points to a value that Python cannot change in place."""
    if type.kind is not Kind.POINTER or type.target.const or type.target.kind is Kind.VOID:
        return None
    value = inventory.value(type.target)
    if value.is_object or value.is_object_pointer or value.type.is_narrow_character:
        return None
    if value.points_to and value.is_text:
        raise Unbindable(f"Python has nothing for a `{type.target.name}` to refer to")
    use = value.use(Need.IN, UseFlag.OUT, name)
    return _Planned(Handed(use, type, Handing.OUTPUT, value.carrier), returned=value.accepts)


def _single(inventory: Inventory, name: str, type: Type) -> _Planned:
    if type.name == "std::string *":
        text = inventory.value(STRING)
        use = text.use(Need.IN, UseFlag.OUT, name)
        return _Planned(Handed(use, type, Handing.STRING_BACK, text.carrier), returned=text.accepts)
    value = inventory.value(type.referent)
    is_mutable = type.kind is Kind.REFERENCE and not type.target.const
    if is_mutable and (value.is_text or not value.carrier.is_by_address):
        use = value.use(ALL, UseFlag.IN_OUT, name)
        return _Planned(Handed(use, type, Handing.VALUE_AND_BACK, value.carrier), value.in_place, value.accepts)
    if is_mutable:
        return _Planned(Handed(value.use(ALL, UseFlag.REF, name), type, Handing.VALUE, value.carrier), value.in_place)
    use = value.use(Need.OUT, name=name)
    if type.kind is Kind.REFERENCE and value.carrier.is_by_address:
        use = use.plus(UseFlag.REF | UseFlag.CONST)
        is_copied = not value.is_object and value.copyable
        use = use.plus(UseFlag.COPIED) if is_copied else value.use(READ, use.flags, name)
    return _Planned(Handed(use, type, Handing.VALUE, value.carrier), value.gives)


def _result(inventory: Inventory, type: Type, value: Value) -> Use:
    flags = NO_FLAGS
    if type.is_reference:
        if not value.carrier.is_by_address:
            raise Unbindable(f"Python has nothing for a returned `{type.name}` to refer to")
        flags = UseFlag.REF | UseFlag.KEEP | (UseFlag.CONST if type.target.const else NO_FLAGS)
    elif value.points_to:
        flags = UseFlag.KEEP | (UseFlag.POINTEES if value.carrier.is_by_address else NO_FLAGS)
    if value.is_object and inventory.rules.of_type(type).status:
        flags |= UseFlag.NONE_IS_DEFAULT
    return value.use(Need.IN, flags)


def closure_type(prototype: Type) -> Type:
    """Return the type in which a std::function holds a Python callable."""
    return instance_of("bwrt::Closure", *prototype.parts)


def parameters_of(prototype: Type) -> tuple[Parameter, ...]:
    return tuple(Parameter(f"a{index}", part) for index, part in enumerate(prototype.parts[1:]))


def function(inventory: Inventory, type: Type) -> Value:
    prototype = type.parts[0]
    if prototype.kind is not Kind.FUNCTION:
        raise Unbindable(f"`{type.name}` has no signature")
    call, accepts = python_call(inventory, "callback", parameters_of(prototype), prototype.parts[0])
    draft = Draft(inventory, TableKind.FUNCTION, type_code.Function(type, call, closure_type(prototype)))
    draft.flags |= TypeFlag.POINTS
    draft.rows += [
        draft.operations.optional(Operation.TYPE),
        draft.operations.essential(Operation.NEW, Need.IN),
        replace(draft.operations.essential(Operation.MAKE, Need.IN), needs=needs_of(call.uses)),
        draft.operations.optional(Operation.COPY, READ),
        draft.operations.essential(Operation.SIZE, READ),
    ]
    if type.is_standard:
        draft.rows.append(draft.operations.optional(Operation.GET, READ))
    return draft.value([], [], accepts=accepts | NONE, gives=CALLABLE.of(ELLIPSIS, ANY))
