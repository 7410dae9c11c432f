"""Starts a class's table: its identity, its bases, and how it is copied and destroyed."""

from bindwright.model import Record
from bindwright.plan.context import Context
from bindwright.plan.members.exceptions import add_catch
from bindwright.plan.tables import ALL, READ, Need, Table


def start_class(context: Context, record: Record, builtin: str) -> None:
    """`builtin` is the Python exception that it derives from, if it is one."""
    name, rule = record.type.name, context.rules.of(record)
    facts, cpp, points = context.facts[name], context.spell(name), bool(context.points_to(name))
    table = Table(kind="class", key=context.keys[name], cpp=name, header=record.header, doc=record.doc)
    table.declaration = record.key
    context.add_table(table)
    context.outcome(record).skip = None
    flags = {
        "private": rule.private or not (record.in_scope or context.classes[name]),
        "points": points,
        "handle": points and facts.trivial,
        "trivial": facts.trivial,
        "vdtor": facts.virtual_destructor,
        "deleter": rule.deleter,
        "exception": builtin,
        "pointerapi": context.preset.pointer_api,
    }
    table.flags = [word for word, is_set in flags.items() if is_set]
    has_rtti = record.complete and _has_rtti(context, name)
    described = f"typeid({cpp})" if has_rtti else f"typeid(bwrt::Tag<{cpp}>)"
    table.operation(
        "type",
        f"bw[0].p = bwrt::address({described}); bw[0].n = {f'sizeof({cpp})' if record.complete else 0};",
        essential=True,
    )
    _add_ownership(context, record, table)
    _add_bases(context, record, table, has_rtti)
    if builtin:
        add_catch(context, table, builtin, has_rtti)


def _has_rtti(context: Context, name: str) -> bool:
    return context.links(*(record.type_info_symbol for record in context.lineage(name) if not record.type.is_standard))


def _add_ownership(context: Context, record: Record, table: Table) -> None:
    name, rule = record.type.name, context.rules.of(record)
    facts, cpp = context.facts[name], context.spell(name)
    members = {member.name for ancestor in context.lineage(name) for member in ancestor.members}

    def applied(function: str, operand: str) -> str:
        this = f"static_cast<{cpp}*>({operand})"
        return f"{this}->{function}();" if function in members else f"{function}({this});"

    if rule.deleter:
        table.operation("destroy", applied(rule.deleter, "bw"), form="deleter", essential=True)
    elif facts.destructible:
        destroy = f"delete static_cast<{cpp}*>(bw);"
        if not facts.quiet_destructor:
            destroy = f"try {{ {destroy} }} catch (...) {{ bwrt::report_unraisable(); }}"
        table.operation("destroy", destroy, form="deleter").verified = True
    if rule.retain:
        table.operation("retain", applied(rule.retain, "bw[1].p"), essential=True)
    if facts.copyable and facts.destructible:
        table.operation("copy", f"bw[0].p = new {cpp}(*static_cast<{cpp} const*>(bw[1].p));").verified = True
    moves = [f for f in record.functions if f.is_move_constructor and f.is_public and not f.deleted]
    if facts.movable and facts.destructible and (moves or not facts.trivial):
        wanted = ALL if moves and context.classes[name] else Need.EDIT | READ
        move = table.operation("move", f"bw[0].p = new {cpp}(bwrt::move(*static_cast<{cpp}*>(bw[1].p)));", wanted)
        move.verified, move.declarations = True, tuple(function.key for function in moves)
    if (
        any(ancestor.startswith("std::enable_shared_from_this<") for ancestor in context.ancestors(name))
        and facts.destructible
    ):
        table.operation(
            "share",
            f"*static_cast<std::shared_ptr<void>*>(bw[2].p) = std::shared_ptr<{cpp}>(static_cast<{cpp}*>(bw[1].p));",
        )
    if rule.native_array and facts.default_constructible:
        table.operation("array", f"bw[0].p = new {cpp}[bw[1].i]();")
        table.operation("destroy_array", f"delete[] static_cast<{cpp}*>(bw);", form="deleter")


def _bound_bases(context: Context, record: Record) -> list[tuple[str, bool]]:
    """Return the nearest bases that are bound, and whether each is reached through a virtual one."""
    found: dict[str, bool] = {}
    for base in (base for base in record.bases if base.public):
        if base.type.name in context.classes or base.type.name in context.imported:
            found[base.type.name] = base.virtual
        elif base.type.name in context.records:
            found |= {
                name: virtual or base.virtual
                for name, virtual in _bound_bases(context, context.records[base.type.name])
            }
    # Python refuses a base that comes before one derived from it.
    return [
        (name, virtual)
        for name, virtual in found.items()
        if not any(name != other and name in context.ancestors(other) for other in found)
    ]


def _add_bases(context: Context, record: Record, table: Table, has_rtti: bool) -> None:
    cpp = context.spell(record.type.name)
    is_dynamic = has_rtti and context.facts[record.type.name].polymorphic
    if is_dynamic:
        this = f"static_cast<{cpp}*>(bw[1].p)"
        table.operation(
            "dynamic",
            f"bw[0].p = dynamic_cast<void*>({this}); bw[0].n = reinterpret_cast<std::size_t>(&typeid(*{this}));",
        )
    for name, virtual in _bound_bases(context, record) if not context.rules.of(record).opaque else ():
        key = context.imported.get(name) or context.keys[name]
        upcast = f"return static_cast<{name}*>(static_cast<{cpp}*>(bw));"
        table.operation(f"base {key}{' virtual' * virtual}", upcast, form="upcast").needs = {key: Need.IN}
        table.stub_bases.append(f"@{key}")
        if is_dynamic and context.facts[name].polymorphic and not context.facts[record.type.name].final:
            downcast = f"return dynamic_cast<{cpp}*>(static_cast<{name}*>(bw));"
            table.operation(f"downcast {key}", downcast, form="upcast").needs = {key: Need.IN}
