"""Bound classes, pointers to them, and smart pointers."""

from msgspec.structs import replace

from bindwright.model import Kind, Type
from bindwright.plan.context import Context, Facts
from bindwright.plan.families.common import new_table, table_value, unsupported
from bindwright.plan.families.compounds import optional
from bindwright.plan.tables import ALL, READ, Need, Table, Unbindable
from bindwright.plan.values import COLLECTIONS, Travel, Value


def instance(context: Context, type: Type) -> Value:
    key = context.imported.get(type.name) or (context.keys[type.name] if type.name in context.classes else None)
    if key is None:
        if type.name in context.records and not type.is_standard:
            raise Unbindable(f"a rule skips the class `{type.name}`", cause="rule")
        if type.name.count("<") > 8 and not type.is_standard:
            raise Unbindable("its template instances nest more than 8 deep, and may never end")
        raise unsupported(type)
    facts = context.facts.get(type.name, Facts())
    return Value(
        key=key,
        cpp=context.spell(type.name),
        family="class",
        travel=Travel.ADDRESS,
        accepts=f"@{key}",
        gives=f"@{key}",
        rank=-len(context.ancestors(type.name)),
        has_table=True,
        points_to=context.points_to(type.name),
        copyable=facts.copyable,
        movable=facts.movable,
        assignable=facts.assignable if facts.copyable else facts.move_assignable,
    )


def pointer(context: Context, type: Type) -> Value:
    target = void_handle(context) if type.target.kind is Kind.VOID else context.value(type.target)
    if target.family != "class":
        raise Unbindable(f"`{type.name}` does not say how many values it points to", "`length`, or `direction`")
    return replace(
        target,
        cpp=f"{'const ' * type.target.const}{target.cpp}*",
        family="pointer",
        travel=Travel.POINTER,
        accepts=f"{target.accepts} | None",
        gives=f"{target.gives} | Maybe",
        words=("ptr", "const") if type.target.const else ("ptr",),
        points_to=frozenset({type.target.name}),
        copyable=True,
        movable=True,
        assignable=True,
    )


def void_handle(context: Context) -> Value:
    table = Table(
        kind="class", key="void_p", flags=["unnamed", "private"] + ["pointerapi"] * context.preset.pointer_api
    )
    table.operation("type", "bw[0].p = bwrt::address(typeid(bwrt::Tag<void>)); bw[0].n = 0;", essential=True)
    context.add_table(table)
    return Value(
        key="void_p",
        cpp="void",
        family="class",
        travel=Travel.ADDRESS,
        accepts="Handle",
        gives="Handle",
        has_table=True,
    )


class _Smart:
    """What the kinds of smart pointer share."""

    def __init__(self, context: Context, type: Type, kind: str) -> None:
        target = type.parts[0]
        pointee = void_handle(context) if target.kind is Kind.VOID else context.value(target)
        if pointee.family not in ("class", *COLLECTIONS):
            raise Unbindable(f"`{type.name}` does not point to a bound class", "an adapter function")
        self.raw = f"static_cast<{'const ' * target.const}{pointee.cpp}*>"
        self.this = f"static_cast<{type.name}*>(bw[1].p)"
        self.table = table = new_table(context, kind, type, {})
        table.parts, table.part_keys = [f"pointee: {pointee.key}{' const' * target.const}"], [pointee.key]
        table.operation("new", f"bw[0].p = new {type.name}();", Need.IN)
        if pointee.family != "class":
            moved = f"bw[0].p = new {pointee.cpp}({pointee.take('bw[1]')});"
            table.operation("move", moved, Need.IN)
        self.needs = pointee.needs(ALL) if pointee.live else {}
        value = table_value(table, [pointee], f"{pointee.accepts} | None", f"{pointee.live or pointee.gives} | Maybe")
        self.value = replace(value, copyable=kind == "shared", rank=pointee.rank + (kind == "unique"))


def _family_of_target(context: Context, type: Type) -> str:
    return "class" if type.parts[0].kind is Kind.VOID else context.value(type.parts[0]).family


def unique_pointer(context: Context, type: Type) -> Value:
    has_own_deleter = type.template != "std::auto_ptr" and [p.template for p in type.parts[1:]] != [
        "std::default_delete"
    ]
    if _family_of_target(context, type) != "class":
        if has_own_deleter:
            raise Unbindable(f"`{type.name}` does not point to a bound class", "an adapter function")
        return replace(optional(context, type, is_boxed=True), copyable=False)
    smart = _Smart(context, type, "unique")
    table, this = smart.table, smart.this
    table.operation("get", f"bw[0].p = bwrt::pointer({this}->get());", essential=True)
    table.operation("make", f"bw[0].p = new {type.name}({smart.raw}(bw[1].p));", Need.IN)
    table.operation("release", f"(void){this}->release();", essential=True)
    if has_own_deleter:
        table.flags.append("deleter")
        table.operation("move", f"bw[0].p = new {type.name}(bwrt::move(*{this}));", READ, essential=True)
    return smart.value


def shared_pointer(context: Context, type: Type) -> Value:
    if _family_of_target(context, type) in ("number", "enum", "text"):
        return optional(context, type, is_boxed=True)
    smart = _Smart(context, type, "shared")
    smart.table.operation("get", f"bw[0].p = bwrt::pointer({smart.this}->get());", essential=True)
    _add_sharing(smart, type.name, f"auto& shared = *{smart.this};")
    return smart.value


def weak_pointer(context: Context, type: Type) -> Value:
    """It crosses as the shared_ptr that it locks to."""
    smart = _Smart(context, type, "shared")
    smart.table.flags.append("weak")
    _add_sharing(smart, f"std::shared_ptr<{type.parts[0].spelling}>", f"auto shared = {smart.this}->lock();")
    return replace(smart.value, gives=smart.value.accepts)


def _add_sharing(smart: _Smart, shared_type: str, naming_shared: str) -> None:
    owner = "*static_cast<std::shared_ptr<void>*>"
    made = f"{shared_type}({owner}(bw[1].p), {smart.raw}(bw[2].p))"
    smart.table.operation("make", f"bw[0].p = new {smart.table.cpp}({made});", Need.IN, essential=True)
    share = f"{owner}(bw[2].p) = std::shared_ptr<void>(shared, nullptr); bw[0].p = bwrt::pointer(shared.get());"
    smart.table.operation("share", f"{naming_shared} {share}", READ, essential=True).needs = smart.needs


def reference_wrapper(context: Context, type: Type) -> Value:
    """It crosses as a variant of one alternative: a pointer that is never null."""
    target = pointer(context, type.parts[0].pointer())
    table = new_table(context, "variant", type, {"target": replace(target, words=(*target.words, "nonnull"))})
    table.operation("make", f"bw[0].p = new {type.name}(*{target.take('bw[1]')});", Need.IN, essential=True)
    shown = target.show("bw[0]", f"&static_cast<{type.name}*>(bw[1].p)->get()")
    table.operation("each", f"{shown} bwrt::visit(bw, 0);", essential=True)
    return table_value(table, [target], f"@{target.key}", f"@{target.key}")
