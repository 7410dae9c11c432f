"""Pointers to several values: text, buffers and lists."""

from msgspec.structs import replace

from bindwright.model import BYTE, STRING, VOID, Kind, Type, instance_of
from bindwright.plan.calls.argument import Argument, Site
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import BYTES, HANDLE, NONE, STR, TEXT
from bindwright.plan.data.call_code import ArgumentCode, Extent, Passing
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.uses import NO_FLAGS, Need, flags_where
from bindwright.plan.data.values import Rank
from bindwright.plan.families import sequences, text
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import UseFlag


def buffer(inventory: Inventory, site: Site, item: Type, least: int) -> Argument:
    """`least` is how many items it must hold, whatever its count says."""
    cell = item
    while cell.kind is Kind.ARRAY:
        cell, least = cell.target, least * cell.size
    if cell is not item and site.count:
        raise Unbindable("its count is of rows, not of values", hints.ADAPTER)
    use, accepts = sequences.storage(inventory, cell)
    use = replace(use, name=site.name, least=least)
    code = ArgumentCode(site.name, Passing.POINTER, item)
    argument = _measured(site, Argument(use=use, code=code, accepts=accepts, rank=Rank.BUFFER), cell)
    if site.rule.text and cell.is_number and cell.size == 1:
        argument = replace(argument.plus(UseFlag.TEXT), accepts=TEXT | accepts)
    if item.kind is Kind.VOID:
        argument = replace(argument, accepts=accepts | HANDLE, also_uses=(inventory.value(VOID).use(Need.IN),))
    return argument.taking_none()


def _measured(site: Site, argument: Argument, item: Type) -> Argument:
    """Add the checks of its length. The runtime checks a count or a constant, and the thunk anything else."""
    rule = site.rule
    is_in_bytes = rule.unit == "bytes" and item.kind is not Kind.VOID and item.size != 1
    use = replace(argument.use, count=site.count)
    if site.count:
        use = use.plus(flags_where({UseFlag.COUNTS_BYTES: is_in_bytes, UseFlag.NULLABLE: rule.nullable}))
    is_for_runtime = isinstance(rule.length, int) and not is_in_bytes and use.has(UseFlag.BUFFER)
    if rule.length is None or is_for_runtime:
        return replace(argument, use=use)
    extent = Extent(str(rule.length), item if is_in_bytes else None, allows_null=bool(rule.nullable))
    return replace(argument, use=replace(use, least=0)).with_code(extent=extent)


def whole_array(inventory: Inventory, site: Site, array: Type) -> Argument:
    """Plan a reference to an array."""
    argument = buffer(inventory, site, array.target, array.size).refusing_none()
    return argument.with_code(passing=Passing.REFERENCE, type=array)


def initializer_list(inventory: Inventory, site: Site, type: Type) -> Argument:
    argument = buffer(inventory, site, type.target.with_const(True), 0).refusing_none()
    return replace(argument, rank=Rank.INITIALIZER_LIST).with_code(passing=Passing.INITIALIZER_LIST)


def narrow_text(inventory: Inventory, site: Site, type: Type) -> Argument:
    is_sized = site.is_array or site.rule.length is not None
    argument = site.passing(inventory.value(type), Passing.VALUE, UseFlag.SIZED if is_sized else NO_FLAGS)
    return _measured(site, argument, type.target)


def wide_text(inventory: Inventory, site: Site, unit: Type) -> Argument:
    argument = site.passing(text.wide_string(inventory, unit), Passing.WIDE_TEXT, UseFlag.PTR | UseFlag.CONST)
    argument = replace(argument, use=replace(argument.use, count=site.count), accepts=STR | NONE)
    return argument.with_code(partner=site.count)


def output_array(inventory: Inventory, site: Site, item: Type) -> Argument:
    """Python passes the capacity, and gets back as many values as `length` says were written."""
    is_binary = item.kind is Kind.VOID or item.name == BYTE.name
    is_string = is_binary or item.name == "char"
    value = inventory.value(STRING if is_string else instance_of("std::vector", item))
    flags = UseFlag.OUT | UseFlag.BYTES if is_binary else UseFlag.OUT
    argument = site.passing(value, Passing.OUT_ARRAY, flags, Need.IN | Need.OUT)
    argument = replace(argument, output=BYTES if is_binary else value.gives, includes=("string",) if is_string else ())
    written = "" if site.rule.length is None else str(site.rule.length)
    return argument.with_code(type=item, partner=site.count, length=written)
