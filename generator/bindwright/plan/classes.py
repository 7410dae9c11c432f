"""Binds classes and enums."""

from contextlib import suppress

from bindwright.model import Alias, Declaration, Enum, Function, Kind, Parameter, Record, Variable
from bindwright.plan import facts as trials
from bindwright.plan import functions, protocols
from bindwright.plan.calls import plan_call
from bindwright.plan.context import Context
from bindwright.plan.names import name_of, python_name, scope_of
from bindwright.plan.overrides import add_trampoline
from bindwright.plan.tables import ALL, READ, Entry, Need, PythonSignature, Table, Unbindable
from bindwright.plan.variables import bind_variable
from bindwright.preset.schema import Rule, ValueRule

_EXCEPTIONS = {
    "std::bad_alloc": "MemoryError",
    "std::out_of_range": "IndexError",
    "std::overflow_error": "OverflowError",
    **dict.fromkeys(
        ("std::invalid_argument", "std::domain_error", "std::length_error", "std::range_error"), "ValueError"
    ),
    "std::exception": "RuntimeError",
}


def start_class(context: Context, record: Record) -> None:
    """Make a class's table, with the operations that the runtime needs of it."""
    name, rule = record.type.name, context.rules.of(record)
    facts, cpp, points = context.facts[name], context.spell(name), bool(context.points_to(name))
    table = Table(kind="class", key=context.keys[name], cpp=name, header=record.header, doc=record.doc)
    table.declaration = record.key
    context.add_table(table)
    context.outcome(record).skip = None
    builtin = next((python for base, python in _EXCEPTIONS.items() if base in context.ancestors(name)), "")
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
        table.stub_bases = table.stub_bases or [builtin]
        caught = f"bw[0].p = dynamic_cast<{cpp}*>(static_cast<std::exception*>(bw[1].p));"
        table.operation(f"catch {builtin}", caught if has_rtti else "bw[0].p = nullptr;")


def _has_rtti(context: Context, name: str) -> bool:
    records = (context.records[ancestor] for ancestor in context.ancestors(name) if ancestor in context.records)
    return all(symbol in context.symbols for r in records if not r.type.is_standard for symbol in r.key_symbols[:1])


def _add_ownership(context: Context, record: Record, table: Table) -> None:
    name, rule = record.type.name, context.rules.of(record)
    facts, cpp = context.facts[name], context.spell(name)
    members = {
        member.name
        for ancestor in context.ancestors(name)
        if ancestor in context.records
        for member in context.records[ancestor].members
    }

    def applied(function: str, operand: str) -> str:
        this = f"static_cast<{cpp}*>({operand})"
        return f"{this}->{function}();" if function in members else f"{function}({this});"

    if rule.deleter:
        table.operation("destroy", applied(rule.deleter, "bw"), form="deleter", essential=True)
    elif facts.destructible:
        table.operation("destroy", trials.DESTROY.format(cpp), form="deleter").verified = True
    if rule.retain:
        table.operation("retain", applied(rule.retain, "bw[1].p"), essential=True)
    if facts.copyable and facts.destructible:
        table.operation("copy", trials.COPY.format(cpp)).verified = True
    moves = [f for f in record.functions if _is_move_constructor(f, record) and f.is_public and not f.deleted]
    if facts.movable and facts.destructible and (moves or not facts.trivial):
        move = table.operation(
            "move", trials.MOVE.format(cpp), ALL if moves and context.classes[name] else Need.EDIT | READ
        )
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


def _is_move_constructor(function: Function, record: Record) -> bool:
    types = [parameter.type for parameter in function.parameters]
    return (
        function.role == "constructor"
        and len(types) == 1
        and types[0].kind is Kind.RVALUE
        and types[0].target.name == record.type.name
    )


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


def bind_members(context: Context, record: Record) -> None:
    name = record.type.name
    table, members = context.tables[context.keys[name], ""], context.members.get(name, [])
    declared = [member for member in members if isinstance(member, Function) and not member.friend]
    _bind_constructors(context, record, table, [function for function in declared if function.role == "constructor"])
    functions.bind_methods(context, record, table, [f for f in declared if f.role != "constructor" and f.is_public])
    for member in members:
        if isinstance(member, Variable):
            with context.binding(member):
                bind_variable(context, table, member)
        elif isinstance(member, Alias | Enum):
            bind_name(context, member)
    functions.bind_adapters(context, record, table)
    protocols.add_protocols(context, record, table)


def _bind_constructors(context: Context, record: Record, table: Table, declared: list[Function]) -> None:
    name, facts = record.type.name, context.facts[record.type.name]
    constructors = [function for function in declared if not _is_move_constructor(function, record)]
    own = [f for f in record.functions if f.role == "constructor" and not f.inherited]
    implicit = Function(name=record.name, scope=name, role="constructor")
    if not own and (facts.default_constructible or facts.abstract or not facts.destructible):
        constructors.append(implicit)
    deleter = context.rules.of(record).deleter
    has_vtable = all(symbol in context.symbols for symbol in record.key_symbols[1:])
    for function in declared:
        if function.is_public and _is_move_constructor(function, record):
            verdict = (
                Unbindable("it is deleted", cause="deleted")
                if function.deleted
                else Unbindable("it does not compile or link")
            )
            context.skip(function, verdict)
    for function in constructors:
        if not function.is_public:
            continue
        with context.binding(function):
            if not function.deleted and not function.symbol and not has_vtable:
                context.require_symbol(record.key_symbols[1], "its class's vtable")
            if deleter and not any(deleter in context.records[base].method_names for base in context.ancestors(name)):
                raise Unbindable(f"its objects are freed by `{deleter}`, so the library has to make them", cause="rule")
            if facts.abstract and not function.deleted:
                raise Unbindable("its class is abstract")
            is_copy = [p.type.name for p in function.parameters] == [f"const {name} &"]
            if is_copy and not facts.copyable and not function.deleted:
                context.require_symbol(function.symbol)
                raise Unbindable("copying its class does not compile", cause="does not compile")
            functions.add_call(context, table, functions.constructor_call(context, function, record, table))
    add_trampoline(context, record, table, constructors)
    if facts.aggregate and facts.destructible and not deleter:
        with suppress(Unbindable):
            _bind_memberwise_constructor(context, record, table)
    if not own:
        context.outcomes.pop(implicit.key, None)


def _bind_memberwise_constructor(context: Context, record: Record, table: Table) -> None:
    """`Point(1, 2)` is C++'s `Point{1, 2}`."""
    fields = [member for member in record.members if isinstance(member, Variable) and member.field]
    is_simple = all(f.offset >= 0 and not (f.bit_width or f.in_union or f.type.is_reference) for f in fields)
    if (
        not fields
        or not is_simple
        or record.bases
        or any(context.rules.of(field).skip or context.rules.of(field).result for field in fields)
    ):
        return
    if any(field.type.kind is Kind.ARRAY or context.value(field.type).family == "pointer" for field in fields):
        return
    parameters = tuple(Parameter(field.name, field.type.with_const(False)) for field in fields)
    function = Function(
        name=record.name, scope=record.type.name, role="constructor", parameters=parameters, explicit=True
    )
    call = functions.constructor_call(context, function, record, table)
    call.invoke = lambda arguments: f"new {context.spell(record.type.name)}{{{', '.join(arguments)}}}"
    call.rule = Rule(match="", params={"*": ValueRule(count=False)})
    table.entries += plan_call(context, call)


def add_default_constructions(context: Context) -> None:
    """An out parameter of class type, or a status that Python left out, is made by the runtime."""
    for name in context.classes:
        is_wanted = name in context.constructed or context.rules.of(context.records[name]).status
        if is_wanted and context.facts[name].default_constructible:
            context.tables[context.keys[name], ""].operation("new", f"bw[0].p = new {context.spell(name)}();")


def start_enum(context: Context, enum: Enum) -> None:
    assert enum.type is not None
    underlying = enum.underlying
    key = f"{'i' if underlying.signed or underlying.name == 'char' else 'u'}{8 * underlying.size}"
    table = Table(kind="enum", key=context.keys[enum.type.name], cpp=enum.type.name, parts=[f"underlying: {key}"])
    table.header, table.doc, table.declaration = enum.header, enum.doc, enum.key
    table.flags = ["scoped"] * enum.scoped
    table.entries = [Entry(spec=f"value {_enumerator_name(name)}={value}") for name, value in enum.values]
    context.add_table(table)
    context.outcome(enum).skip = None


def _enumerator_name(name: str) -> str:
    """Python's enum keeps some names for itself."""
    is_reserved = name == "mro" or (len(name) > 2 and name[0] == name[-1] == "_")
    return f"v{name}" if is_reserved and name != "mro" else f"{name}_" if is_reserved else python_name(name)


def _scope_table(context: Context, declaration: Declaration) -> Table:
    key = scope_of(context, declaration)
    return context.tables.get((key, "")) or functions.namespace_table(context, key, declaration.header)


def bind_name(context: Context, declaration: Alias | Enum) -> None:
    """Give an alias its name, and put an unscoped enum's values in the scope around it."""
    with context.binding(declaration) as outcome:
        table = _scope_table(context, declaration)
        if isinstance(declaration, Enum):
            key = declaration.type and context.keys.get(declaration.type.name)
            for name, value in declaration.values if not declaration.scoped else ():
                spec = f"enumerator {python_name(name)}={key} {value}" if key else f"value {python_name(name)}={value}"
                signature = PythonSignature((), f"@{key}" if key else "int")
                table.entries.append(
                    Entry(
                        spec=spec,
                        signature=signature,
                        declarations=(declaration.key,) * (not key),
                        needs={key: Need.IN} if key else {},
                    )
                )
            return
        type = declaration.type
        key = context.imported.get(type.name) or context.keys.get(type.name)
        if key is None:
            raise Unbindable(f"`{type.name}` is not a bound class, enum or container", cause="alias")
        needs = context.value(type).needs(ALL)
        name = name_of(context, declaration)
        if f"{table.key}.{name}".lstrip(".") == key.lstrip("."):
            outcome.python = key
            return
        table.entries.append(Entry(spec=f"alias {name}={key}", needs=needs, declarations=(declaration.key,)))
