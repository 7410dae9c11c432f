"""Pointers and non-const references: objects, outputs and buffers."""

from clang.cindex import Type

from bindwright.model import BYTE, STRING, Kind, instance_of
from bindwright.plan.calls import statuses
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.context import Context
from bindwright.plan.families import containers, objects, text
from bindwright.plan.families.scalars import is_buffer_element
from bindwright.plan.tables import Need, Unbindable
from bindwright.plan.values import COLLECTIONS, Travel, Value


def by_pointer(context: Context, site: Site, type: Type) -> Argument:
    target, rule = type.target, site.rule
    if site.count is not None and rule.direction == "out":
        return _array_out(context, site, target, f"bw[{site.count + 1}].i")
    if target.name == "char" and target.const:
        words = ["sized"] * site.is_array + site.link
        return site.passing(context.value(type), f"static_cast<const char*>({site.slot}.p)", words)
    if text.is_wide(target) and not site.has_end and not site.parameter.extent:
        return _wide_text(context, site, target)
    least = rule.length if isinstance(rule.length, int) else site.parameter.extent
    if site.is_array or least or (is_buffer_element(target) and rule.direction not in ("out", "inout")):
        return _buffer(context, site, target, least or int(not site.is_array and target.kind is not Kind.VOID))
    if target.kind is Kind.POINTER and target.target.name == "char" and not rule.direction:
        raise Unbindable("a `char**` does not say how many strings it has", '`count`, or `direction = "out"`')
    if target.kind is Kind.FUNCTION:
        context.value(type)
    status = context.rules.of_type(target).status
    if status and not target.const and not rule.direction and site.name != "self":
        argument = site.hidden(site.variable)
        argument.before, argument.checks = statuses.as_parameter(context, target, status, site.variable)
        return argument
    if not target.const:
        return mutable(context, site, target, is_pointer=True)
    value = context.value(target)
    if value.travel is not Travel.ADDRESS:
        return _buffer(context, site, target, 1)
    argument = site.passing(value, f"static_cast<{value.cpp} const*>({site.slot}.p)", ["ptr", "const"])
    argument.annotation += " | None"
    return argument


def _wide_text(context: Context, site: Site, unit: Type) -> Argument:
    value = text.wide_string(context, unit)
    string = f"static_cast<{value.pointer}>({site.slot}.p)"
    argument = site.passing(value, f"({site.slot}.p ? {string}->c_str() : nullptr)", ["ptr", "const", *site.link])
    argument.annotation = "str | None"
    if not site.link:
        refusal = 'bwrt::fail("ValueError", "a NUL would cut the string short");'
        argument.requires = [f"if ({site.slot}.p && {string}->find({unit.name}()) < {site.slot}.n) {refusal}"]
    return argument


def mutable(context: Context, site: Site, target: Type, *, is_pointer: bool) -> Argument:
    value, slot, variable, rule = context.value(target), site.slot, site.variable, site.rule
    direction = rule.direction or _direction(site, target, value, is_pointer)
    words = [] if direction == "in" else [direction]
    if value.travel is Travel.ADDRESS:
        expression = f"static_cast<{value.pointer}>({slot}.p)" if is_pointer else value.place(slot)
        if rule.consumed and is_pointer and value.family != "class":
            expression = f"({slot}.p ? new {value.cpp}({value.take(slot)}) : nullptr)"
        if direction == "in":
            words += ["ptr" if is_pointer else "ref"] + ["recalls"] * (value.family in COLLECTIONS)
        elif value.family == "class":
            context.constructed.add(target.name)
        argument = site.passing(value, expression, words, Need.IN | Need.OUT)
        argument.annotation += " | None" * ("ptr" in words)
    else:
        argument = site.passing(value, "&" * is_pointer + variable, words, Need.IN | Need.OUT)
        start = "{}" if direction == "out" else f" = {value.take(slot)}"
        argument.before = [f"{value.cpp} {variable}{start};"]
        argument.after = [value.show(slot, variable)] * (direction != "in")
    if direction != "in":
        argument.output = value.gives
        argument.words += ["owned"] * bool(rule.owned or rule.deleter)
    return argument


def _direction(site: Site, target: Type, value: Value, is_pointer: bool) -> str:
    changes_in_place = value.family == "class" or target.template == "Eigen::Ref"
    changes_in_place |= not is_pointer and value.family in (*COLLECTIONS, "function")
    # A constructor returns only its object.
    if changes_in_place or site.in_constructor:
        return "in"
    return "out" if is_pointer or value.family == "pointer" else "inout"


def whole_array(context: Context, site: Site, array: Type) -> Argument:
    """Plan a reference to an array."""
    argument = _buffer(context, site, array.target, array.size)
    argument.words.append("nonnull")
    argument.expression = f"*static_cast<bwrt::Pointer<{array.name}>>({site.slot}.p)"
    return argument


def initializer_list(context: Context, site: Site, type: Type) -> Argument:
    argument = _buffer(context, site, type.target.with_const(True), 0)
    argument.refuse_none()
    argument.expression = f"bwrt::list_of<{type.name}>({argument.expression}, {site.slot}.n)"
    argument.rank = 300  # any other way to take a list is better
    return argument


def _buffer(context: Context, site: Site, element: Type, least: int) -> Argument:
    cell = element
    while cell.kind is Kind.ARRAY:
        cell, least = cell.target, least * cell.size
    if cell is not element and site.link:
        raise Unbindable("its count is of rows, not of values", "an adapter function")
    key, needs, annotation = containers.storage(context, cell)
    if element.kind is Kind.VOID and not site.link:
        needs, annotation = objects.void_handle(context).needs(Need.IN), f"{annotation} | Handle"
    return Argument(
        name=site.name,
        key=key,
        words=["buffer"] + ["const"] * element.const + [f"least={least}"] * bool(least) + site.link,
        expression=f"static_cast<bwrt::Pointer<{element.spelling}>>({site.slot}.p)",
        annotation=f"{annotation} | None",
        needs=needs,
        rank=70,
    )


def _array_out(context: Context, site: Site, element: Type, capacity: str) -> Argument:
    """Python passes the capacity, and gets back as many values as `length` says were written."""
    is_text, variable = element.kind is Kind.VOID or element.name in ("char", BYTE.name), site.variable
    value = context.value(STRING if is_text else instance_of("std::vector", element))
    argument = site.passing(value, f"({element.name}*){variable}.data()", ["out"], Need.IN | Need.OUT)
    argument.before = [f"auto& {variable} = {value.place(site.slot)}; {variable}.resize({capacity});"]
    if site.rule.length is not None:
        written = f"auto n = static_cast<long long>({site.rule.length})"
        argument.checks = [f"if ({written}; n < {capacity}) {variable}.resize(n < 0 ? 0 : n);"]
    argument.words += ["bytes"] * (is_text and element.name != "char")
    argument.includes = ("string",) if is_text else ("vector",)
    argument.output = "bytes" if "bytes" in argument.words else value.gives
    return argument
