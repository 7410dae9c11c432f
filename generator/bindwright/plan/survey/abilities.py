"""Asks the compiler what can be done with each class. Traits lie, so the real expressions are tried too."""

from collections.abc import Container, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Compiler, Record, Type, links
from bindwright.plan.survey import questions


class Abilities(Struct, frozen=True):
    destructible: bool = False
    quiet_destructor: bool = False  # it cannot throw
    copyable: bool = False
    movable: bool = False
    default_constructible: bool = False
    assignable: bool = False
    move_assignable: bool = False
    trivial: bool = False
    polymorphic: bool = False
    aggregate: bool = False
    abstract: bool = False
    final: bool = False
    virtual_destructor: bool = False
    fits_room: bool = False  # its alignment and its way of allocating let it be constructed inside a wrapper


NO_ABILITIES = Abilities()
_ALWAYS_TRIED = [trait for trait in questions.TRIED_TRAITS if trait != "move_assignable"]


def find_abilities(records: Sequence[Record], compiler: Compiler, symbols: Container[str]) -> dict[str, Abilities]:
    found = {record.type.name: NO_ABILITIES for record in records}
    complete = [record for record in records if record.complete]
    answers = compiler.integers([questions.trait_bits(record.type) for record in complete])
    for record, bits in zip(complete, answers, strict=True):
        claimed = Abilities(**{trait: bool((bits or 0) >> bit & 1) for bit, trait in enumerate(questions.TRAITS)})
        found[record.type.name] = _less_what_cannot_link(record, claimed, symbols)
    types = [record.type for record in complete]
    # Moving by assignment is used only where copying is not, which the first trials may find out.
    found |= _after_trials([(type, trait) for type in types for trait in _ALWAYS_TRIED], found, compiler)
    only_moved = [type for type in types if not (found[type.name].copyable and found[type.name].assignable)]
    return found | _after_trials([(type, "move_assignable") for type in only_moved], found, compiler)


def _after_trials(
    traits: Sequence[tuple[Type, str]], claimed: Mapping[str, Abilities], compiler: Compiler
) -> dict[str, Abilities]:
    """Return the abilities of each class that does not have all that it claims of these."""
    trials = [(type, trait) for type, trait in dict.fromkeys(traits) if getattr(claimed[type.name], trait)]
    less: dict[str, Abilities] = {}
    for failed in compiler.errors([questions.trait_trial(trait, type) for type, trait in trials]):
        type, trait = trials[failed]
        less[type.name] = replace(less.get(type.name, claimed[type.name]), **{trait: False})
    return less


def _less_what_cannot_link(record: Record, abilities: Abilities, symbols: Container[str]) -> Abilities:
    constructors = [f for f in record.functions if f.role == "constructor" and len(f.parameters) == 1]
    by_parameter = {function.parameters[0].type.name: function.symbol for function in constructors}
    copy = by_parameter.get(f"const {record.type.name} &", "")
    move = by_parameter.get(f"{record.type.name} &&")
    # A constructor that is compiled with the module needs the vtable. One in the library has its own.
    can_copy = links(symbols, copy or record.vtable_symbol)
    # A class that declares no move constructor may be copied instead.
    can_move = (
        links(symbols, record.vtable_symbol, copy) if move is None else links(symbols, move or record.vtable_symbol)
    )
    return replace(
        abilities,
        destructible=abilities.destructible and links(symbols, record.destructor_symbol),
        copyable=abilities.copyable and can_copy and not record.holds_unique,
        assignable=abilities.assignable and not record.holds_unique,
        movable=abilities.movable and can_move,
    )
