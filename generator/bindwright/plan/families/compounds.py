"""Optionals, variants and tuples."""

from bindwright.model import Type
from bindwright.plan.context import Context
from bindwright.plan.families.common import new_table, table_value
from bindwright.plan.tables import Need
from bindwright.plan.values import Value


def _union(annotations: list[str]) -> str:
    return " | ".join(dict.fromkeys(annotations))


def optional(context: Context, type: Type, *, is_boxed: bool = False) -> Value:
    """A smart pointer to a plain value is boxed, and crosses in the same way."""
    item = context.value(type.parts[0])
    table = new_table(context, "optional", type, {"value": item})
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN, essential=True)
    made = f"new {item.cpp}({item.take('bw[1]')})" if is_boxed else item.take("bw[1]")
    table.operation("make", f"bw[0].p = new {type.name}({made});", Need.IN)
    each = (
        f"if (auto& self = *static_cast<{type.name}*>(bw[1].p)) {{ {item.show('bw[0]', '*self')} bwrt::visit(bw, 0); }}"
    )
    table.operation("each", each, essential=True)
    return table_value(
        table, [item], f"{item.accepts} | None", f"{item.gives} | None", f"{item.live or item.gives} | None"
    )


def variant(context: Context, type: Type) -> Value:
    # The runtime tries the alternatives in this order, as it does overloads.
    ranked = sorted(enumerate(map(context.value, type.parts)), key=lambda pair: pair[1].rank)
    items = [item for _, item in ranked]
    table = new_table(context, "variant", type, {f"of{index}": item for index, item in ranked})
    makes, shows = [], []
    for part, (index, item) in enumerate(ranked):
        makes.append(
            f"if (bw[2].i == {part}) bw[0].p = new {type.name}(std::in_place_index<{index}>, {item.take('bw[1]')});"
        )
        shows.append(
            f"if (auto* item = std::get_if<{index}>(self)) {{ {item.show('bw[0]', '*item')} bwrt::visit(bw, {part}); }}"
        )
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN)
    table.operation("make", " ".join(makes), Need.IN)
    table.operation("each", f"auto* self = static_cast<{type.name}*>(bw[1].p); {' '.join(shows)}", essential=True)
    accepts, gives = _union([item.accepts for item in items]), _union([item.gives for item in items])
    return table_value(table, items, accepts, gives, _union([item.live or item.gives for item in items]))


def fixed_tuple(context: Context, type: Type) -> Value:
    items = [context.value(part.referent) for part in type.parts]
    table = new_table(context, "tuple", type, {f"item{index}": item for index, item in enumerate(items)})
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN)
    if not any(part.is_reference for part in type.parts):
        made = ", ".join(item.take(f"bw[{index + 1}]") for index, item in enumerate(items))
        table.operation("make", f"bw[0].p = new {type.name}({made});", Need.IN)
    for index, part in enumerate(type.parts):
        # What a reference refers to is not the tuple's to give away.
        table.parts[index] += (
            " copied" if part.is_reference else " const" if part.const and not items[index].words else ""
        )
    shows = (
        f"{item.show('bw[0]', f'std::get<{index}>(self)')} bwrt::visit(bw, {index});"
        for index, item in enumerate(items)
    )
    table.operation("each", f"auto& self = *static_cast<{type.name}*>(bw[1].p); {' '.join(shows)}", essential=True)
    accepts, gives = (", ".join(texts) or "()" for texts in ([i.accepts for i in items], [i.gives for i in items]))
    return table_value(table, items, f"tuple[{accepts}]", f"tuple[{gives}]")
