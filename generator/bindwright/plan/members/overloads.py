"""Puts each name's overloads in order, and drops those that Python could never reach."""

from collections.abc import Container, Hashable, Iterator, Sequence

from msgspec.structs import replace

from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.rows import CallRow, Choice, Row
from bindwright.plan.data.uses import NOT_PASSED, Use
from bindwright.vocabulary import Builtin, CallFlag, UseFlag

# The flags that change which Python arguments an overload accepts, or what it leaves of them.
_TELLING = (
    UseFlag.CONST | UseFlag.BUFFER | UseFlag.COUNT | UseFlag.TAG | UseFlag.MOVED | UseFlag.CONSUMED | UseFlag.DESTROYED
)


def ordered(rows: Sequence[Row], converted: Container[str]) -> tuple[list[Row], dict[str, Unbindable]]:
    """Bring each name's rows together, best match first. Also return why each dropped declaration is dropped.

    `converted` has the keys of the types that Python passes as its own lists, dicts and so on.
    """
    groups: dict[Hashable, list[Row]] = {}
    for index, row in enumerate(rows):
        is_function = isinstance(row, CallRow) and row.is_function
        groups.setdefault((row.verb, row.name) if isinstance(row, CallRow) and is_function else index, []).append(row)
    kept: list[Row] = []
    twins: dict[str, Unbindable] = {}
    for group in groups.values():
        if len(group) == 1:
            kept += group
            continue
        overloads = [row for row in group if isinstance(row, CallRow)]
        chosen = _with_choices(sorted(overloads, key=lambda row: row.order), converted)
        firsts: dict[Hashable, CallRow] = {}
        for row in (row for row in chosen if not _could_steal(row, overloads)):
            first = firsts.setdefault(
                (row.needs_subscript and row.choice and row.choice.arguments, _python_form(row, converted)), row
            )
            if first is row:
                kept.append(row)
            elif row.declarations and first.declarations:
                twins[row.declarations[0]] = _same_as(first.declarations[0])
    return kept, twins


def _with_choices(overloads: Sequence[CallRow], converted: Container[str]) -> Iterator[CallRow]:
    """Of those that Python calls alike, a subscript still reaches instances, and those whose outputs differ."""
    forms = [_python_form(row, converted) for row in overloads]
    outputs: dict[Hashable, list[tuple[str, ...]]] = {}
    for form, row in zip(forms, overloads, strict=True):
        outputs.setdefault(form, []).append(row.output_types)
    seen = set()
    for form, row in zip(forms, overloads, strict=True):
        if not row.choice and not row.name.startswith("__") and (types := _differing(row.output_types, outputs[form])):
            row = replace(row, choice=Choice(types, row.name, is_of_template=False))
        if row.choice and form in seen:
            row = replace(row, choice=replace(row.choice, is_required=True))
        if not row.needs_subscript:
            seen.add(form)
        yield row


def _differing(own: tuple[str, ...], everyones: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(type for at, type in enumerate(own) if any(other[at : at + 1] != (type,) for other in everyones))


def _could_steal(row: CallRow, overloads: Sequence[CallRow]) -> bool:
    """Leaving an output out must not take a call away from an overload that C++ has for those arguments."""
    others = (
        other
        for other in overloads
        if not other.order.is_extra and other.declarations != row.declarations and not other.needs_subscript
    )
    is_as_long = (len(other.python_parameters) == len(row.python_parameters) for other in others)
    return row.order.is_extra and not row.needs_subscript and any(is_as_long)


def _python_form(row: CallRow, converted: Container[str]) -> Hashable:
    passed = tuple(_form_of(use, converted) for use in row.parameters if not use.has(NOT_PASSED))
    return row.flags & (CallFlag.STATIC | CallFlag.BY_FIELDS), passed


def _form_of(use: Use, converted: Container[str]) -> Hashable:
    key = Builtin.STRING.key if use.key == Builtin.STRING_VIEW.key else use.key
    flags = use.flags & _TELLING
    if use.has(UseFlag.BUFFER) and use.has(UseFlag.IN_OUT):
        flags &= ~UseFlag.BUFFER  # Python passes a number
    if (key == Builtin.STRING.key or key in converted) and not use.has(UseFlag.BUFFER):
        flags &= ~UseFlag.CONST
    return key, flags, use.arity


def _same_as(declaration_key: str) -> Unbindable:
    twin = declaration_key.partition(" ")[2]
    return Unbindable(f"in Python it is the same as {twin}", hints.OWN_NAME, Cause.DUPLICATE)
