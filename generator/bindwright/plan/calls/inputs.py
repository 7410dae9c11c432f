"""Parameters that C++ only reads, and streams."""

from msgspec.structs import replace

from bindwright.model import STRING, Kind, Type
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data import hints
from bindwright.plan.data.call_code import Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.values import Rank
from bindwright.plan.inventory import Inventory
from bindwright.plan.likeness import INPUT_STREAM
from bindwright.vocabulary import UseFlag


def read_only(inventory: Inventory, site: Site, type: Type) -> Argument:
    """Plan a value, a const reference or an rvalue reference."""
    value = inventory.value(type.referent)
    is_reference = type.kind is Kind.REFERENCE
    if not value.carrier.is_by_address:
        # A result may refer to what a reference does, so that has to last as long as the thunk.
        return site.passing(value, Passing.VARIABLE if is_reference else Passing.VALUE, const=is_reference)
    if is_reference:
        return site.passing(value, Passing.REFERENCE, UseFlag.REF | UseFlag.CONST, const=True)
    if not value.is_object:
        return site.passing(value, Passing.VALUE)
    if not value.copyable and not value.movable:
        raise Unbindable(f"`{value.type.name}` can be neither copied nor moved into it", hints.ADAPTER)
    if value.copyable and not site.rule.consumed:
        return site.passing(value, Passing.COPY if type.kind is Kind.RVALUE else Passing.VALUE, UseFlag.CONST)
    return site.passing(value, Passing.MOVE, UseFlag.MOVED)


def pointer_to_copy(inventory: Inventory, site: Site, target: Type) -> Argument:
    return site.passing(inventory.value(target), Passing.VARIABLE).with_code(takes_address=True)


def stream(inventory: Inventory, site: Site, type: Type) -> Argument:
    """An input stream is passed as its text. An output stream's text is returned."""
    text = inventory.value(STRING)
    if type.target.name == INPUT_STREAM:
        argument = replace(site.passing(text, Passing.INPUT_STREAM), rank=Rank.STREAM)
    else:
        argument = replace(site.passing(text, Passing.OUTPUT_STREAM, UseFlag.OUT), output=text.gives)
    return replace(argument, includes=("sstream",)).with_code(takes_address=type.kind is Kind.POINTER)
