"""Standard ranges and generators as results. Each becomes an iterator, which owns the range."""

from msgspec.structs import replace

from bindwright.model import Type
from bindwright.plan.data import type_code
from bindwright.plan.data.annotations import ITERATOR
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.rows import CallRow, Operations
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import Need, Use, needs_of
from bindwright.plan.data.values import ANYTHING, Value
from bindwright.plan.families.common import key_from_type
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import CallFlag, Operation, TableKind, TypeFlag, UseFlag, Verb

TEMPLATE = "bwrt::Walk"


def walk(inventory: Inventory, type: Type) -> Value:
    item, key = inventory.value(type.target), key_from_type(type)
    operations, this = Operations(key, type_code.Walk(type, item.carrier)), Use(key, UseFlag.REF, name="self")
    method, given = CallRow(verb=Verb.METHOD, parameters=(this,), essential=True), item.use(Need.OUT)
    step, itself = (operations.optional(operation).thunk for operation in (Operation.GET, Operation.AT))
    rows = (
        operations.essential(Operation.TYPE),
        operations.essential(Operation.DESTROY),
        replace(method, name="__next__", result=given, flags=CallFlag.NEXT, thunk=step, needs=needs_of([given])),
        replace(method, name="__iter__", result=this.named(""), thunk=itself),
    )
    flags = TypeFlag.UNNAMED | TypeFlag.PRIVATE | TypeFlag.POINTS
    return Value(
        key=key,
        kind=TableKind.CLASS,
        carrier=Carrier(type, Carriage.TEMPORARY),
        accepts=ITERATOR.of(item.gives),
        gives=ITERATOR.of(item.gives),
        has_table=True,
        table=Table(kind=TableKind.CLASS, key=key, flags=flags, rows=rows),
        points_to=frozenset({ANYTHING}),
        copyable=False,
    )
