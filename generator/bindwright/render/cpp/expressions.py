"""The expressions and one-line statements that move a value into or out of a slot."""

import zlib

from bindwright.cpp_text import PRIVATE_FIELD, ends_in_comment, replace_names
from bindwright.model import Function, Kind, Name, Type
from bindwright.plan.data.call_code import Extent
from bindwright.plan.data.callback_code import PythonCall
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.spelling import spell

_MEMBERS = {
    Carriage.SIGNED: "i",
    Carriage.UNSIGNED: "u",
    Carriage.FLOATING: "d",
    Carriage.ENUMERATOR: "i",
    Carriage.LONG_FLOAT: "d",
}


def slot_at(position: int) -> str:
    return f"bw_slots[{position}]"


RESULT_SLOT = slot_at(0)


def place(type: Type, slot: str) -> str:
    """Return the object that a slot points to."""
    return f"*static_cast<{spell(type)}*>({slot}.p)"


def name_self(spelled_type: str) -> str:
    """Return the statement that names the object of an operation `self`."""
    return f"auto& self = *static_cast<{spelled_type}*>({slot_at(1)}.p);"


def take(carrier: Carrier, slot: str) -> str:
    """Return a C++ value made from a slot."""
    type = carrier.type
    match carrier.carriage:
        case Carriage.OBJECT:
            return place(type.with_const(True), slot)
        case Carriage.STRING | Carriage.TEMPORARY:
            return f"bwrt::move({place(type, slot)})"
        case Carriage.POINTER:
            return f"static_cast<{spell(type)}>({slot}.p)"
        case Carriage.CHARACTERS:
            return f"{spell(type)}(static_cast<const char*>({slot}.p), {slot}.n)"
        case Carriage.NOTHING:
            return "::std::nullopt" if type.name == "std::nullopt_t" else f"{spell(type)}{{}}"
        case Carriage.WIDE:
            return f"static_cast<{spell(type)}>(bwrt::wide({slot}))"
        case Carriage.LONG_FLOAT:
            return f"bwrt::long_float({slot})"
        case Carriage.BITS:
            return f"bwrt::bits<{spell(type)}>({slot})"
        case Carriage.ORDERING:
            return f"bwrt::ordering<{spell(type)}>({slot}.{_sign_member(type)})"
        case number:
            return f"static_cast<{spell(type)}>({slot}.{_MEMBERS[number]})"


def show(carrier: Carrier, slot: str, value: str) -> str:
    """Return a statement that puts a value, which outlives the thunk, in a slot."""
    match carrier.carriage:
        case Carriage.OBJECT | Carriage.STRING | Carriage.TEMPORARY:
            return f"{slot}.p = bwrt::address({value});"
        case Carriage.POINTER:
            return f"{slot}.p = bwrt::pointer({value});"
        case Carriage.CHARACTERS:
            return f"bwrt::text({slot}, {value});"
        case Carriage.NOTHING:
            return f"static_cast<void>({value});"
        case Carriage.ENUMERATOR:
            return f"{slot}.i = static_cast<long long>({value});"
        case Carriage.WIDE:
            return f"bwrt::set_wide({slot}, {value});"
        case Carriage.BITS:
            return f"bwrt::set_bits<{spell(carrier.type)}>({slot}, {value});"
        case Carriage.ORDERING:
            return f"{slot}.{_sign_member(carrier.type)} = bwrt::sign_of({value});"
        case number:
            return f"{slot}.{_MEMBERS[number]} = {value};"


def _sign_member(ordering: Type) -> str:
    return "d" if ordering.name == "std::partial_ordering" else "i"


def give(carrier: Carrier, value: str) -> str:
    """Return a statement that makes a temporary the thunk's result."""
    if carrier.carriage is Carriage.STRING:
        return f"new ({RESULT_SLOT}.p) {spell(carrier.type)}({value});"
    if carrier.is_by_address:
        return f"{RESULT_SLOT}.p = new {spell(carrier.type)}({value});"
    return show(carrier, RESULT_SLOT, value)


def new_expression(uses_room: bool) -> str:
    """Return the start of a `new`. The runtime says in the result's slot where the room is, if there is one."""
    return f"::new ({RESULT_SLOT})" if uses_room else "new"


def forward(variable: str) -> str:
    """Pass a reference on as the kind of reference that it is."""
    return f"static_cast<decltype({variable})>({variable})"


def parameter_list(call: PythonCall) -> str:
    named = [f"{spell(parameter.type)} {parameter.use.name}" for parameter in call.parameters]
    return ", ".join([*named, "..."] if call.is_variadic else named)


def forwarded(call: PythonCall) -> str:
    """Pass a function's parameters on unchanged."""

    def passed(type: Type, name: str) -> str:
        return f"bwrt::move({name})" if type.kind in (Kind.RECORD, Kind.RVALUE) else name

    return ", ".join(passed(parameter.type, parameter.use.name) for parameter in call.parameters)


def qualifiers(method: Function) -> str:
    return (" const" if method.const else "") + method.reference_qualifier


def unexpanded(function: str, name: Name) -> str:
    """Parentheses stop a macro of the same name from expanding."""
    return f"({function})" if name.is_macro else function


# C++ from a rule is used as it was written.


def expression(written: str) -> str:
    """A comment at its end must not swallow what follows."""
    written = PRIVATE_FIELD.sub(lambda found: f"(self.*{member_variable(found[1])})", written)
    return f"{written}\n" if ends_in_comment(written) else written


def member_variable(field: str) -> str:
    """Return the variable in which a thunk has the pointer to a private field."""
    return f"bw_{field.rpartition('::')[2]}_{zlib.crc32(field.encode()):08x}"


def without_overflow(extent: Extent) -> str:
    return expression(
        replace_names(extent.length, lambda name: f"bwrt::Extent({name})" if name in extent.integers else name)
    )


def statement(written: str) -> str:
    return expression(written.rstrip("; \n")) + ";"


def forwarding(written: str, variable: str) -> str:
    return replace_names(written, lambda name: forward(name) if name == variable else name)
