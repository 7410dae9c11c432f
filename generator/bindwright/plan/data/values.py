"""How one C++ type crosses between Python and C++."""

from msgspec import Struct

from bindwright.model import Type
from bindwright.plan.data.annotations import Annotation
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import NO_FLAGS, NO_NEED, Need, Use
from bindwright.vocabulary import TableKind, UseFlag

COLLECTIONS = (TableKind.SEQUENCE, TableKind.MAPPING, TableKind.SET)  # the kinds that have live views
_TEXTS = (TableKind.C_STRING, TableKind.STRING_VIEW, TableKind.STRING, TableKind.TEXT)
ANYTHING = "*"  # in `points_to`


class Rank:
    """Overloads whose arguments have lower ranks are tried first. A class's rank is below zero."""

    NOTHING = 5
    BOOL = 10
    INT = 16  # plus the place of its type in scalars.py's order
    ENUM = 27
    DOUBLE = 30
    LONG_DOUBLE = 31
    FLOAT = 32
    STRING = 40
    OTHER_TEXT = 41
    C_STRING = 42
    STRING_OF_TEMPLATE = 43  # C++ prefers any function that takes a literal as it is
    CHARACTER = 45
    STREAM = 48
    ORDINARY = 50
    SEQUENCE = 60  # plus its items'
    BUFFER = 70
    SET = 200
    INITIALIZER_LIST = 300  # any other way to take a list is better
    END = 999  # follows the last argument, so that of two overloads which begin alike the longer is first


class Value(Struct, frozen=True, kw_only=True):
    key: str  # the runtime's name for it
    kind: TableKind
    carrier: Carrier
    accepts: Annotation  # as an argument
    gives: Annotation  # as a result
    live: Annotation | None = None  # as a view, if it has one
    flags: UseFlag = NO_FLAGS  # that every use of it has
    rank: int = Rank.ORDINARY
    has_table: bool = False
    table: Table | None = None  # if it is there only for the sake of such values
    points_to: frozenset[str] = frozenset()  # the names of the types that it can hold a pointer to
    copyable: bool = True
    movable: bool = True
    assignable: bool = True

    @property
    def type(self) -> Type:
        return self.carrier.type

    @property
    def is_object(self) -> bool:
        return self.kind is TableKind.CLASS and self.carrier.carriage is not Carriage.POINTER

    @property
    def is_object_pointer(self) -> bool:
        return self.kind is TableKind.CLASS and self.carrier.carriage is Carriage.POINTER

    @property
    def is_text(self) -> bool:
        return self.kind in _TEXTS

    @property
    def in_place(self) -> Annotation:
        """Its annotation where Python is given a reference to it."""
        return self.live or self.gives

    def use(self, need: Need, flags: UseFlag = NO_FLAGS, name: str = "") -> Use:
        combined = flags if self.flags is NO_FLAGS else self.flags | flags
        return Use(self.key, combined, need if self.has_table else NO_NEED, name)

    def as_part(self, name: str) -> Use:
        """Describe it as an element of another type, whose own uses decide what is needed of it."""
        use = self.use(Need.IN, name=name)
        if self.is_object and not self.copyable:
            use = use.plus(UseFlag.MOVED)
        return use.plus(UseFlag.KEEP) if self.points_to else use
