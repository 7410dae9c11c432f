"""Sequences, spans, mappings and sets. The runtime works on each through the operations listed here."""

import re

from msgspec.structs import replace

from bindwright.model import Kind, Type, instance_of
from bindwright.plan.context import Context
from bindwright.plan.families.common import describe_type, like, new_table, table_value
from bindwright.plan.families.scalars import buffer_key, is_buffer_element, number
from bindwright.plan.tables import READ, Need, Table, Unbindable
from bindwright.plan.values import Value

SEQUENCES = ("vector", "deque", "list", "array")
_WRITE = Need.IN | Need.EDIT


def is_container(context: Context, type: Type) -> bool:
    return like(context, type) in (*SEQUENCES, "map", "set")


def _start(context: Context, kind: str, type: Type, parts: dict[str, Value]) -> tuple[Table, str]:
    """Return the table, and the statement that names the container `self`."""
    table = new_table(context, kind, type, parts)
    table.flags += ["pointerapi"] * context.preset.pointer_api
    describe_type(table, f"sizeof({type.name})")
    ruled = context.rules.of_type(type).container
    if ruled.stable if ruled else like(context, type) in ("deque", "list", "map", "set"):
        table.flags.append("stable")
    return table, f"auto& self = *static_cast<bwrt::Pointer<{type.name}>>(bw[1].p);"


def _element(context: Context, type: Type) -> Value:
    value = context.value(type)
    if not value.movable and not value.copyable:
        return replace(value, words=(*value.words, "ref"))
    return value


def _add_reading(table: Table, this: str, item: Value, size: str, at: str, is_flat: bool, data: str) -> None:
    table.operation("size", f"{this} bw[0].i = {size};", essential=True)
    table.operation("at", f"{this} {item.show('bw[0]', at)}", Need.VIEW)
    each = f"{this} for (auto&& item : self) {{ {item.show('bw[0]', 'item')} bwrt::visit(bw, 0); }}"
    table.operation("each", each, READ | Need.EDIT if not is_flat else Need.VIEW, essential=True)
    if data:
        table.operation("data", f"{this} bw[0].p = bwrt::pointer({data});")


def _sequence_value(table: Table, item: Value, is_flat: bool) -> Value:
    accepts = f"Collection[{item.accepts}]" + (" | Buffer" if is_flat else "")
    live = f"@{table.key}" if table.is_named else f"{'Array' if is_flat else 'Sequence'}View[{item.live or item.gives}]"
    table.stub_bases = [f"{'Array' if is_flat else 'Sequence'}View[{item.live or item.gives}]"]
    return replace(table_value(table, [item], accepts, f"list[{item.gives}]", live), rank=60 + item.rank)


def sequence(context: Context, type: Type) -> Value:
    style = "c" if type.kind is Kind.ARRAY else like(context, type)
    element = type.parts[0]
    item = _element(context, element)
    if style == "c" and not type.size:
        raise Unbindable(f"`{type.name}` has no length", "`length`")
    table, this = _start(context, "sequence", type, {"item": item})
    is_contiguous = style in ("vector", "array", "c") and not (
        type.template == "std::vector" and element.kind is Kind.BOOL
    )
    is_flat = is_contiguous and element.is_number and element.size <= 8 and element.kind is not Kind.CHAR
    nth = "(*std::next(self.begin(), bw[2].i))" if style == "list" else "self[bw[2].i]"
    data = "" if not is_contiguous or (element.is_number and not is_flat) else "self" if style == "c" else "self.data()"
    _add_reading(table, this, item, str(type.size) if style == "c" else "self.size()", nth, is_flat, data)
    if style != "c":
        table.operation("new", f"bw[0].p = new {type.name}();", Need.IN, essential=True)
    if not element.const and element.kind is not Kind.ARRAY and item.assignable:
        table.operation("set", f"{this} {nth} = {item.take('bw[3]')};", _WRITE if style == "array" else Need.EDIT)
    if style in ("array", "c"):
        table.flags.append("fixed")
        return _sequence_value(table, item, is_flat)
    _add_growing(context, table, this, type, item, is_flat)
    return _sequence_value(table, item, is_flat)


def _add_growing(context: Context, table: Table, this: str, type: Type, item: Value, is_flat: bool) -> None:
    ruled = context.rules.of_type(type).container
    own_append = ruled and ruled.append
    append = re.sub(r"\bitem\b", "static_cast<decltype(item)>(item)", own_append or "self.push_back(item)")
    wanted = Need.EDIT if is_flat and not ruled else _WRITE
    table.operation("append", f"{this} auto&& item = {item.take('bw[2]')}; {append};", wanted)
    if item.assignable:
        table.operation("sink", f"{this} bwrt::sink_last(self, bw[2].i);", Need.EDIT)
        first, last = (f"std::next(self.begin(), bw[{slot}].i)" for slot in (2, 3))
        table.operation("erase", f"{this} self.erase({first}, {last});", Need.EDIT)
    emptied = "self.erase(self.begin(), self.end())" if own_append else "self.clear()"
    table.operation("clear", f"{this} {emptied};", Need.EDIT)
    table.includes = ("iterator",) if ruled else ()
    if own_append:
        return
    if item.family != "class" or context.facts[type.parts[0].name].default_constructible:
        table.operation("resize", f"{this} self.resize(bw[2].i);", _WRITE if is_flat else Need.EDIT)
    if like(context, type) == "vector":
        if not is_flat:
            table.operation("reserve", f"{this} self.reserve(bw[2].i);", Need.IN)
        table.operation("capacity", f"{this} bw[0].i = self.capacity();", Need.EDIT)


def with_repeats(context: Context, type: Type) -> Value:
    """A multiset is a sequence of its keys, and a multimap of its pairs. Python cannot choose where one goes."""
    element = type.parts[0]
    if "map" in type.template:
        parts = (element.with_const(True), type.parts[1])
        element = Type(Kind.RECORD, f"std::pair<{parts[0].spelling}, {parts[1].spelling}>", False, parts, "std::pair")
    item = _element(context, element)
    table, this = _start(context, "sequence", type, {"item": item})
    table.flags.append("const")
    _add_reading(table, this, item, "self.size()", "(*std::next(self.begin(), bw[2].i))", False, "")
    table.operation("new", f"bw[0].p = new {type.name}();", Need.IN, essential=True)
    table.operation("append", f"{this} self.insert({item.take('bw[2]')});", Need.IN)
    return _sequence_value(table, item, False)


def storage(context: Context, element: Type) -> tuple[str, dict[str, Need], str]:
    """Return the key, needs and annotation of what backs a pointer to several values."""
    if element.kind is Kind.VOID:
        return "void", {}, "Buffer"
    if is_buffer_element(element):
        item = number(element).accepts if element.kind in (Kind.BOOL, Kind.FLOAT) else "int"
        return buffer_key(element), {}, f"Buffer | {'Collection' if element.const else 'list'}[{item}]"
    vector = context.value(instance_of("std::vector", element.with_const(False)))
    context.table(vector.key).includes += ("vector",)
    return vector.key, vector.needs(Need.IN), vector.accepts


def span(context: Context, type: Type) -> Value:
    element = type.parts[0]
    item = _element(context, element)
    table, this = _start(context, "span", type, {"item": item})
    if element.const and "const" not in item.words and item.family != "pointer":
        table.parts[0] += " const"
    key, needs, accepts = storage(context, element)
    table.parts.append(f"storage: {key} buffer{' const' * element.const}")
    table.flags += ["fixed", "points", "handle"]
    is_flat = is_buffer_element(element) and element.kind is not Kind.CHAR
    _add_reading(table, this, item, "self.size()", "self.data()[bw[2].i]", is_flat, "self.data()")
    made = f"new {type.name}(static_cast<bwrt::Pointer<{element.spelling}>>(bw[1].p), bw[1].n)"
    table.operation("make", f"bw[0].p = {made};", essential=True).needs = needs
    table.operation("copy", f"{this} bw[0].p = new {type.name}(self);", READ, essential=True)
    for entry in table.entries:
        if entry.wanted is Need.VIEW:
            entry.wanted = READ
    if not element.const and item.assignable:
        table.operation("set", f"{this} self.data()[bw[2].i] = {item.take('bw[3]')};", READ)
    value = _sequence_value(table, item, is_flat)
    return replace(value, accepts=accepts, gives=value.live, points_to=item.points_to | {element.name}, copyable=True)


def mapping(context: Context, type: Type) -> Value:
    key, item = context.value(type.parts[0]), _element(context, type.parts[1])
    table, this = _start(context, "mapping", type, {"key": key, "value": item})
    each = (
        f"{key.show('bw[0]', 'item.first')} bwrt::visit(bw, 0); {item.show('bw[0]', 'item.second')} bwrt::visit(bw, 1);"
    )
    _add_keyed(table, this, key, each, item.show("bw[0]", "found->second"))
    stored = f"self.insert_or_assign({key.take('bw[2]')}, {item.take('bw[3]')});"
    ruled = context.rules.of_type(type).container
    if not item.assignable:
        stored = (
            f"auto key = {key.take('bw[2]')}; self.erase(key); self.emplace(bwrt::move(key), {item.take('bw[3]')});"
        )
    elif ruled:
        stored = f"self[{key.take('bw[2]')}] = {item.take('bw[3]')};"
    table.operation("set", f"{this} {stored}", _WRITE)
    table.stub_bases = [f"MappingView[{key.gives}, {item.live or item.gives}]"]
    live = f"@{table.key}" if table.is_named else table.stub_bases[0]
    return table_value(
        table, [key, item], f"Mapping[{key.gives}, {item.accepts}]", f"dict[{key.gives}, {item.gives}]", live
    )


def unique_set(context: Context, type: Type) -> Value:
    key = context.value(type.parts[0])
    table, this = _start(context, "set", type, {"key": key})
    _add_keyed(table, this, key, f"{key.show('bw[0]', 'item')} bwrt::visit(bw, 0);", "")
    table.operation("append", f"{this} self.insert({key.take('bw[2]')});", _WRITE)
    table.stub_bases = [f"SetView[{key.gives}]"]
    live = f"@{table.key}" if table.is_named else table.stub_bases[0]
    return replace(table_value(table, [key], f"Collection[{key.accepts}]", f"set[{key.gives}]", live), rank=200)


def _add_keyed(table: Table, this: str, key: Value, each: str, found: str) -> None:
    table.operation("new", f"bw[0].p = new {table.cpp}();", Need.IN, essential=True)
    table.operation("size", f"{this} bw[0].i = self.size();", Need.VIEW, essential=True)
    table.operation("each", f"{this} for (auto&& item : self) {{ {each} }}", READ, essential=True)
    find = f"{this} auto found = self.find({key.take('bw[2]')}); if ((bw[3].i = found != self.end())) {{ {found} }}"
    table.operation("find", find, Need.VIEW).needs = key.needs(Need.IN)
    table.operation("erase", f"{this} self.erase({key.take('bw[2]')});", Need.EDIT)
    table.operation("clear", f"{this} self.clear();", Need.EDIT)
