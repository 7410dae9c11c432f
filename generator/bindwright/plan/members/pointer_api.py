"""What JavaCPP's `Pointer` methods need from the tables, if a preset asks for them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from bindwright.model import BYTE, Function, Parameter, Record, Variable, instance_of
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import DataRow, Row
from bindwright.plan.data.uses import ALL, Literal, Need, needs_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.operators import operator_calls
from bindwright.vocabulary import Verb


def memory_view_needs(inventory: Inventory) -> dict[str, Need]:
    """The runtime itself uses the table of this span, to show an object's bytes."""
    return needs_of([inventory.value(instance_of("bwrt::Span", BYTE)).use(ALL)])


def pointer_rows(inventory: Inventory, record: Record, rows: Sequence[Row]) -> Iterator[Row]:
    """`put` needs an assignment, and `offsetof` the offsets."""
    offers_copy = inventory.contracts.of(record).rule.copyable is not False
    if inventory.can(record.type).assignable and offers_copy and not any(row.name == "assign" for row in rows):
        other = Parameter("other", record.type.with_const(True).reference(), position=0)
        function = Function(name="operator=", scope=record.type.name, role="method", parameters=(other,))
        for call in operator_calls(inventory, function, record.type):
            with suppress(Unbindable):  # its contract may forbid the copy
                yield from plan_call(inventory, call)
    fields = [member for member in record.members if isinstance(member, Variable) and member.offset >= 0]
    if fields:
        offsets = ",".join(f"{field.name}:{field.offset}" for field in fields)
        yield DataRow(verb=Verb.VALUE, name="_offsets", value=Literal(offsets), annotation=None)
