"""Spells rows in the grammar that the runtime parses. docs/architecture.md gives it."""

from collections.abc import Iterator, Sequence
from enum import Flag
from functools import cache
from urllib.parse import quote

from bindwright.plan.data.callback_code import PythonCall
from bindwright.plan.data.rows import NO_CALL_FLAGS, CallRow, DataRow, OperationRow, Row
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import MODULE, Fact, Literal, Use, field_word
from bindwright.spelling import spell
from bindwright.vocabulary import MODULE_SLOT, OWN_KEY, CallFlag, Operation, Setting, Supplement, word


def entries(table: Table) -> Iterator[tuple[str, str]]:
    """Yield each row's spec, and the C++ of what goes with it: a thunk, an offset or nothing."""
    parts = _parameters(table.parts, "") if table.parts else ""
    yield f"{word(table.kind)} {table.key}{parts}{_after_bar(table.flags)}", ""
    for row in table.rows:
        if isinstance(row, CallRow):
            yield from _call_entries(row, table.key)
        elif isinstance(row, OperationRow):
            yield f"@{word(row.operation)} {row.operand}".rstrip(), _thunk_name(row)
        elif isinstance(row, DataRow):
            words = filter(None, [row.key, _literal(row.value) if row.value else ""])
            yield f"{word(row.verb)} {row.name}={' '.join(words)}", ""


def callback_spec(call: PythonCall) -> str:
    parameters = _parameters([parameter.use for parameter in call.parameters], "")
    flags = CallFlag.NO_EXCEPT if call.noexcept else NO_CALL_FLAGS
    return f"{call.name}{parameters}{_result(call.result, '')}{_after_bar(flags)}"


def position_of(name: str, names: Sequence[str]) -> int:
    """Return a parameter's slot. The result, which has no name, has slot 0."""
    return names.index(name) + 1 if name else 0


def _call_entries(row: CallRow, own_key: str) -> Iterator[tuple[str, str]]:
    verb = f"@{word(row.verb)}" if isinstance(row.verb, Operation) else word(row.verb)
    names = [use.name for use in row.parameters]
    signature = _parameters(row.parameters, own_key) + _result(row.result, own_key, names)
    target = _thunk_name(row)
    if row.field and row.field.owner:
        target = _offset(spell(row.field.owner), row.field.path, is_protected=row.is_protected)
    flags = row.flags | CallFlag.CHOSEN if row.needs_subscript else row.flags
    yield f"{verb} {row.name}{signature}{_after_bar(flags)}", target
    if row.choice:
        yield f"+{word(Supplement.INSTANCE)} 0 {row.choice.spelling}", ""
    for extra in row.supplements:
        slot = position_of(extra.parameter, names)
        gives = f"(){_result(extra.result, own_key)}" if extra.result else ""
        yield f"+{word(extra.supplement)} {slot}{gives}", _thunk_name(extra)


def _offset(owner: str, field: str, *, is_protected: bool) -> str:
    if not is_protected:
        return f"__builtin_offsetof({owner}, {field})"
    # Only a derived class may name the field.
    getter = f"static constexpr ::std::size_t bw_offset() {{ return __builtin_offsetof(bw_Access, {field}); }}"
    return f"[] {{ struct bw_Access : {owner} {{ {getter} }}; return bw_Access::bw_offset(); }}()"


def _thunk_name(row: Row) -> str:
    return row.thunk.name if row.thunk else ""


def _parameters(uses: Sequence[Use], own_key: str) -> str:
    names = [use.name for use in uses]
    return f"({', '.join(f'{use.name}: {_use(use, own_key, names)}' for use in uses)})"


def _result(use: Use | None, own_key: str, names: Sequence[str] = ()) -> str:
    return f" -> {_use(use, own_key, names)}" if use else ""


def _use(use: Use, own_key: str, names: Sequence[str]) -> str:
    text = (OWN_KEY if use.key == own_key else use.key) + _words(use.flags)
    if use.least:
        text += f" {word(Setting.LEAST)}={use.least}"
    if use.count:
        text += f" {word(Setting.LINK)}={position_of(use.count, names)}"
    if use.arity is not None:
        text += f" {word(Setting.ARITY)}={use.arity}"
    if use.default:
        text += f" {word(Setting.DEFAULT)}={_literal(use.default)}"
    return text + _contract(use, names)


def _contract(use: Use, names: Sequence[str]) -> str:
    def slot(name: str) -> str:
        return str(MODULE_SLOT if name == MODULE else position_of(name, names))

    settings = {
        Setting.KEEPERS: "+".join(map(slot, use.keepers)),
        Setting.ADOPTER: "" if use.adopter is None else slot(use.adopter),
        Setting.FIELDS: "+".join(map(field_word, use.fields)),
        Setting.SHIFTS: "+".join(map(field_word, use.shifts)),
        Setting.INFERRED: _fact(use.inferred),
        Setting.OPEN: _fact(use.open),
    }
    return "".join(f" {word(setting)}={value}" for setting, value in settings.items() if value)


def _fact(fact: Fact | None) -> str:
    return _literal(Literal(f"{fact.function}/{fact.key}")) if fact else ""


def _literal(literal: Literal) -> str:
    """Spaces and punctuation have meanings in a spec, so text is percent-encoded."""
    value = literal.value
    return f"'{quote(value, safe=':,/', errors='surrogateescape')}'" if isinstance(value, str) else repr(value)


@cache
def _words(flags: Flag) -> str:
    return "".join(f" {word(flag)}" for flag in flags)


def _after_bar(flags: Flag) -> str:
    words = _words(flags)
    return words and f" |{words}"
