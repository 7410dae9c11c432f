"""How a thunk takes a value out of a slot, and puts one in."""

from enum import Enum, auto

from msgspec import Struct

from bindwright.model import Type


class Carriage(Enum):
    # In the slot itself.
    NOTHING = auto()  # the type has only one value
    SIGNED = auto()
    UNSIGNED = auto()
    FLOATING = auto()
    ENUMERATOR = auto()
    WIDE = auto()
    LONG_FLOAT = auto()
    BITS = auto()  # a std::bitset, as a WIDE
    ORDERING = auto()  # the result of `<=>`, as a number with its sign
    POINTER = auto()
    CHARACTERS = auto()  # the data and size of a string_view
    # Somewhere else, with the address in the slot.
    STRING = auto()  # as TEMPORARY, but a result is built in room that the runtime has ready
    TEMPORARY = auto()  # the runtime made it for this call, or cannot copy it, so it is moved from
    OBJECT = auto()  # Python goes on using it, so it is copied


_ELSEWHERE = (Carriage.STRING, Carriage.TEMPORARY, Carriage.OBJECT)


class Carrier(Struct, frozen=True):
    type: Type
    carriage: Carriage

    @property
    def is_number(self) -> bool:
        return self.carriage not in (*_ELSEWHERE, Carriage.POINTER, Carriage.CHARACTERS)

    @property
    def is_by_address(self) -> bool:
        return self.carriage in _ELSEWHERE
