"""Words the planner's questions as C++, for `model.Compiler` to answer."""

from collections.abc import Sequence

from bindwright.fingerprints import digest
from bindwright.model import Function, Name, Type
from bindwright.spelling import spell, spell_arguments, spell_name

_TRAITS = {
    "destructible": "__is_destructible({0})",
    "quiet_destructor": "__is_nothrow_destructible({0})",
    "copyable": "__is_constructible({0}, const {0}&)",
    "movable": "__is_constructible({0}, {0}&&)",
    "default_constructible": "__is_constructible({0})",
    "assignable": "__is_assignable({0}&, const {0}&)",
    "move_assignable": "__is_assignable({0}&, {0}&&)",
    "trivial": "__is_trivially_copyable({0})",
    "polymorphic": "__is_polymorphic({0})",
    "aggregate": "__is_aggregate({0})",
    "abstract": "__is_abstract({0})",
    "final": "__is_final({0})",
    "virtual_destructor": "__has_virtual_destructor({0})",
    "fits_room": "bwrt::kFitsRoom<{0}>",
}
TRAITS = tuple(_TRAITS)
_TRAIT_BITS = " | ".join(f"{trait} << {bit}" for bit, trait in enumerate(_TRAITS.values()))

_TRIALS = {
    "destructible": "delete object;",
    "copyable": "new T(*static_cast<const T*>(object));",
    "movable": "new T(bwrt::move(*object));",
    "assignable": "*object = *static_cast<const T*>(object);",
    "move_assignable": "*object = bwrt::move(*object);",
}
TRIED_TRAITS = tuple(_TRIALS)


def trait_bits(type: Type) -> str:
    """Return an integer that has a bit for each of TRAITS."""
    return _TRAIT_BITS.format(spell(type))


def trait_trial(trait: str, type: Type) -> str:
    """Each is tried in a template of its own. An implicit member that fails outside one is blamed on no line."""
    name = f"bw_{digest([trait, type.name])}"
    return f"template <class T> void {name}(T* object) {{ {_TRIALS[trait]} }} template void {name}({spell(type)}*);"


def constant_trial(number: int, macro: str) -> str:
    return f"namespace bw_{number} {{ constexpr auto bw_value = ({macro}); }}"


def type_of_macro(macro: str) -> str:
    return f"decltype(bwrt::decay(({macro})))"


def type_of_variable(name: Name) -> str:
    return f"decltype({spell_name(name)})"


def type_of_items(range: Type) -> str:
    return f"decltype(*{_some(range.reference())}.begin())"


def type_of_items_in(call: str) -> str:
    return f"decltype(*bwrt::declval<decltype({call})&>().begin())"


def type_of(expression: str) -> str:
    return f"decltype({expression})"


def size_of(spelling: str) -> str:
    return f"sizeof({spelling})"


def wildcard(position: int) -> str:
    """Return the type of an argument that fits any parameter."""
    return f"bwrt::Wildcard<{position}>"


def macro_call(macro: str, argument_types: Sequence[Type | str]) -> str:
    """Its arguments are temporaries, so a macro that would change one does not compile."""
    return f"({macro}({', '.join(f'(bwrt::decay({_some(type)}))' for type in argument_types)}))"


def is_convertible(source: Type, target: Type) -> str:
    return f"__is_convertible({spell(source)}, {spell(target)})"


def operation(symbol: str, operands: Sequence[Type]) -> str:
    *left, right = map(_some, operands)
    return f"{''.join(left)} {symbol} {right}"


def address_of(name: Name) -> str:
    return f"&{spell_name(name)}"


def call(function: Function, name: Name, argument_types: Sequence[str]) -> str:
    """Return a call with arguments of these types."""
    if name.owner and function.role == "constructor":
        callee = f"new {spell(name.owner)}"
    elif name.owner and not function.static:
        callee = f"{_some(name.owner.with_const(function.const).reference())}.{name.path}{spell_arguments(name)}"
    else:
        callee = spell_name(name)
    return f"{callee}({', '.join(map(_some, argument_types))})"


def _some(type: Type | str) -> str:
    return f"bwrt::declval<{type if isinstance(type, str) else spell(type)}>()"
