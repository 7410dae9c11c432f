"""Plans what a call gives back."""

from collections.abc import Callable

from msgspec import Struct

from bindwright.model import BYTE, VOID, Kind, Type, instance_of
from bindwright.plan.calls import statuses
from bindwright.plan.context import Context
from bindwright.plan.families import text
from bindwright.plan.tables import ALL, READ, Need, Unbindable
from bindwright.plan.values import Travel, Value
from bindwright.preset.schema import ValueRule


class Result(Struct, kw_only=True):
    give: Callable[[str], str]  # from the C++ expression to the statement that returns it
    key: str = ""
    words: list[str] = []
    annotation: str = "None"
    checks: list[str] = []  # on the variable `result`, which they oblige the thunk to have
    needs: dict[str, Need] = {}
    borrows: bool = False
    points_to: frozenset[str] = frozenset()

    @property
    def spec(self) -> str:
        return " ".join([f" -> {self.key}", *self.words]) if self.key else ""


def plan_result(context: Context, type: Type, rule: ValueRule, *, raises: bool = True) -> Result:
    if rule.cast:
        cast = context.spelled[rule.cast]
        result = _of_type(context, cast, rule, raises)
        give = result.give
        result.give = lambda expression: give(f"(bwrt::Same<{cast.spelling}>)({expression})")
    else:
        result = _of_type(context, type, rule, raises)
    if rule.value:
        give_value = result.give
        result.give, result.checks = lambda _: give_value(str(rule.value)), [*result.checks, ""]
    if isinstance(rule.owned, str):
        give_pointer = result.give
        result.give = lambda call: f"bw[0].n = result && ({rule.owned}); {give_pointer(call)}"
        result.words, result.checks, result.borrows = [*result.words, "optional"], [*result.checks, ""], True
    if rule.const is not None and result.borrows:
        result.words = [word for word in result.words if word != "const"] + ["const"] * rule.const
    if rule.lends is False:
        result.words.append("detached")
    if rule.nullable is not None:
        result.annotation = (
            result.annotation.removesuffix(" | Maybe").removesuffix(" | None") + " | None" * rule.nullable
        )
    return result


def _of_type(context: Context, type: Type, rule: ValueRule, raises: bool) -> Result:
    if type.kind is Kind.VOID:
        return Result(give=lambda expression: f"{expression};")
    status = context.rules.of_type(type).status if raises and type.kind in (Kind.RECORD, Kind.ENUM) else None
    if status and rule.by is None:
        inner = _of_type(context, type.parts[0] if status.value else VOID, rule, raises=False)
        give = inner.give
        inner.give = lambda _: give(statuses.value(status, "result")) if status.value else ""
        inner.checks = [statuses.check(context, status, "result")]
        return inner
    if type.kind is Kind.POINTER and rule.length is not None:
        return _array(context, type.target, rule)
    if type.kind is Kind.POINTER and text.is_wide(type.target):
        return _wide_text(text.wide_string(context, type.target))
    if type.kind is Kind.POINTER and type.target.kind in (Kind.RECORD, Kind.VOID):
        return _pointer(context, type, rule)
    if type.kind is Kind.POINTER and rule.by in ("val", "ref"):
        value = context.value(type.target)
        null = 'bwrt::fail("ValueError", "C++ returned a null pointer");'
        return _new(
            value, lambda call: f"if (auto* p = {call}) {{ {value.show('bw[0]', '*p')} }} else {null}", [], Need.OUT
        )
    value = context.value(type.referent)
    if type.kind is Kind.REFERENCE and value.travel is Travel.ADDRESS:
        return _indirect(value, lambda call: value.show("bw[0]", call), "ref", type.target.const, rule)
    result = _new(value, value.give, ["owned"] * bool(rule.deleter and value.key == "cstr"), Need.OUT)
    # Nothing shows what a closure has captured.
    is_closure = "std::function<" in value.cpp or value.family == "function"
    result.points_to = frozenset("*") if is_closure else frozenset() if value.family == "text" else value.points_to
    return result


def _new(value: Value, give: Callable[[str], str], words: list[str], need: Need) -> Result:
    return Result(
        give=give, key=value.key, words=[*value.words, *words], annotation=value.gives, needs=value.needs(need)
    )


def _wide_text(value: Value) -> Result:
    def give(call: str) -> str:
        return f"auto* first = {call}; bw[0].p = first ? new {value.cpp}(first) : nullptr;"

    return Result(give=give, key=value.key, annotation="str | None", needs=value.needs(Need.OUT))


def _pointer(context: Context, type: Type, rule: ValueRule) -> Result:
    is_void = type.target.kind is Kind.VOID
    value = context.value(type if is_void else type.target)
    if value.travel is not Travel.ADDRESS and not is_void:
        raise Unbindable(f"`{type.name}` does not say how many values it points to", "`length`")
    result = _indirect(value, lambda call: f"bw[0].p = bwrt::pointer({call});", "ptr", type.target.const, rule)
    result.words = list(dict.fromkeys(result.words))
    result.annotation += " | Maybe" * (not is_void and rule.by != "ref")
    return result


def _indirect(value: Value, give: Callable[[str], str], how: str, const: bool, rule: ValueRule) -> Result:
    if rule.owned or rule.deleter:
        result = _new(value, give, [how, "owned"] + ["const"] * const, Need.OUT)
        result.points_to = value.points_to
        return result
    if rule.by == "val":
        if not value.copyable:
            raise Unbindable(f"a rule copies the result, and `{value.cpp}` cannot be copied", cause="rule")
        return _new(value, give, ["ref", "copied"], Need.OUT)
    result = _new(value, give, [how] + ["const"] * const, READ if const else ALL)
    result.annotation = value.live or value.gives
    result.borrows = value.family != "text"
    return result


def _array(context: Context, element: Type, rule: ValueRule) -> Result:
    """A pointer whose length a rule gives: text, or a view of the memory."""
    if element.name == "char":

        def give_text(call: str) -> str:
            return f"bw[0].p = bwrt::pointer({call}); bw[0].n = bw[0].p ? {rule.length} : 0;"

        return Result(give=give_text, key="strview", annotation="str", checks=[""])
    element = BYTE.with_const(element.const) if element.kind is Kind.VOID else element
    is_copied = rule.by == "val" or rule.deleter
    value = context.value(
        instance_of("std::vector", element.with_const(False)) if is_copied else instance_of("bwrt::Span", element)
    )

    def give(call: str) -> str:
        first = f"auto* first = (bwrt::Pointer<{element.spelling}>)({call});"
        if not is_copied:
            return f"{first} {value.give(f'first, {rule.length}')}"
        freed = f" if (first) {rule.deleter}(result);" if rule.deleter else ""
        return f"{first} {value.give(f'first, first + (first ? {rule.length} : 0)')}{freed}"

    context.table(value.key).includes += ("vector",) * bool(is_copied)
    result = _new(value, give, [], Need.OUT)
    result.checks, result.borrows = [""], not is_copied
    return result
