"""Finds all that is to be bound: what is in scope, its bases, and the types that its signatures name."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Alias, Declaration, Enum, Function, Kind, Record, Type, types_of
from bindwright.plan import instances
from bindwright.plan.adapters import find_adapters
from bindwright.plan.context import Context
from bindwright.plan.families import converted_parts
from bindwright.plan.patterns import Pattern
from bindwright.plan.tables import Outcome, Unbindable

MAX_TEMPLATE_DEPTH = 8
MAX_ROUNDS = 24


def select(context: Context, only: Sequence[str]) -> None:
    declarations = _distinct(context.unit.declarations)
    for alias in declarations:
        if isinstance(alias, Alias) and alias.type.kind in (Kind.RECORD, Kind.ENUM):
            context.rules.other_names.setdefault(alias.type.name, []).append(alias.qualified)
    chosen = _narrow(context, declarations, only) if only else declarations
    selection = _Selection(context, declarations)
    context.free = selection.take(chosen)
    selection.finish()
    if only:
        bound = context.classes.keys() | context.enums.keys()
        context.free += [
            d for d in declarations if isinstance(d, Alias) and d.type.name in bound and d not in context.free
        ]
    context.free = instances.instantiate(context, context.free, selection.all_classes)
    selection.take(context.free)
    selection.finish()


def _distinct(declarations: Iterable[Declaration]) -> list[Declaration]:
    """Merge redeclarations. A later one may add the comment, the parameter names or the defaults."""
    merged: dict[str, Declaration] = {}
    for later in declarations:
        first = merged.setdefault(later.key, later)
        if isinstance(first, Function) and isinstance(later, Function) and first is not later:
            pairs = zip(first.parameters, later.parameters, strict=True)
            parameters = tuple(replace(a, name=a.name or b.name, default=a.default or b.default) for a, b in pairs)
            merged[later.key] = replace(first, parameters=parameters, doc=first.doc or later.doc)
    return list(merged.values())


def _narrow(context: Context, declarations: list[Declaration], only: Sequence[str]) -> list[Declaration]:
    chosen: dict[str, Declaration] = {}
    for name in only:
        pattern = Pattern(name)
        found = [d for d in declarations if pattern.match([d.qualified, d.id], getattr(d, "signature", ""))]
        found = found or [d for d in declarations if isinstance(d, Record | Alias) and name.startswith(f"{d.id}::")]
        found = found or [d for d in declarations if d.scope == name or d.scope.startswith(f"{name}::")]
        if not found:
            cure = suggestion(name, (declaration.qualified for declaration in declarations))
            raise BindwrightError(
                f"--only {name}: the headers declare no such name", cure or "Give a qualified C++ name."
            )
        chosen |= {declaration.key: declaration for declaration in found}
    left_out = Unbindable("--only leaves it out", cause="rule")
    for declaration in declarations:
        if declaration.key not in chosen:
            context.outcomes[declaration.key] = Outcome(declaration=declaration, skip=left_out)
    return list(chosen.values())


def _depth(type: Type) -> int:
    return bool(type.template) + max(map(_depth, type.parts), default=0)


class _Selection:
    def __init__(self, context: Context, declarations: list[Declaration]) -> None:
        self._context = context
        self._waiting: dict[str, tuple[Type, bool]] = {}
        self._seen: set[Type] = set()
        self._taken: set[str] = set()
        self.all_classes = [d.type for d in declarations if isinstance(d, Record)]

    def take(self, declarations: Iterable[Declaration]) -> list[Declaration]:
        """Queue the types that the declarations name, and return those that no rule skips."""
        context, kept = self._context, []
        for declaration in declarations:
            if isinstance(declaration, Record):
                self._want(declaration.type, in_full=True)
                continue
            if context.rules.of(declaration).skip:
                if declaration.is_public:
                    context.skip(declaration, _skipped_by_rule(context, declaration))
                continue
            if declaration.kind == "unreadable":
                context.skip(declaration, Unbindable("libclang cannot read it", "an adapter function"))
                continue
            kept.append(declaration)
            if isinstance(declaration, Enum) and declaration.type:
                context.enums.setdefault(declaration.type.name, declaration)
            is_named = isinstance(declaration, Alias) and declaration.scope not in context.records
            for type in self._types_in(declaration):
                self._want(type, in_full=is_named)
        return kept

    def finish(self) -> None:
        context = self._context
        for _ in range(MAX_ROUNDS):
            if not self._waiting:
                return
            batch, self._waiting = self._waiting, {}
            self._read([type for type, _ in batch.values()])
            opened = [name for name, (_, in_full) in batch.items() if self._admit(context.records[name], in_full)]
            found = {name: self.take(_distinct(context.records[name].members)) for name in opened}
            for name, members in instances.instantiate_members(context, found, self.all_classes).items():
                context.members[name] = self.take(members)
            for adapters in find_adapters(context, opened).values():
                self.take(adapters)
            for item in instances.find_items(context, opened):
                self._want(item, in_full=False)

    def _types_in(self, declaration: Declaration) -> Iterator[Type]:
        if types := types_of(declaration):
            yield from types
            yield from instances.types_in_rules(self._context, declaration)
        elif isinstance(declaration, Alias) and (declaration.type.kind is Kind.ENUM or "<" not in declaration.scope):
            yield declaration.type

    def _want(self, type: Type, *, in_full: bool) -> None:
        if type in self._seen and not in_full:
            return
        self._seen.add(type)
        context = self._context
        if type.kind is Kind.ENUM:
            is_spellable = not type.name.endswith(")")
            if type.name not in context.enums and is_spellable and not type.is_standard:
                enum = context.compiler.enum(type)
                if not context.rules.of(enum).skip:
                    context.enums[type.name] = enum
        elif (parts := converted_parts(context, type)) is not None:
            for part in parts:
                self._want(part, in_full=False)
        elif _depth(type) > MAX_TEMPLATE_DEPTH or "(unnamed)" in type.name or "(lambda)" in type.name:
            return
        elif not type.is_standard and context.classes.get(type.name) not in (True, in_full):
            self._waiting[type.name] = (type, in_full or self._waiting.get(type.name, (type, False))[1])

    def _read(self, types: list[Type]) -> None:
        """Read classes with all their bases, which rules may select by."""
        records = self._context.records
        while types := list({t.name: t for t in types if t.name not in records}.values()):
            found = self._context.compiler.records(types)
            records.update({type.name: record for type, record in zip(types, found, strict=True)})
            types = [base.type for record in found for base in record.bases]

    def _admit(self, record: Record, in_full: bool) -> bool:
        """Make it a class of the module, and say whether its members are wanted now."""
        context, name = self._context, record.type.name
        rule = context.rules.of(record)
        if rule.skip or (record.scope in context.records and context.rules.of(context.records[record.scope]).skip):
            context.skip(record, _skipped_by_rule(context, record))
            self._skip_members(record, Unbindable("a rule skips its class", cause="rule"))
            return False
        if name in context.imported or name in self._taken:
            return False
        context.classes[name] = bool((in_full or record.in_scope or rule.bind) and record.complete and not rule.opaque)
        if rule.opaque and record.in_scope:
            self._skip_members(record, Unbindable("a rule makes its class opaque", cause="rule"))
        for base in record.bases:
            if base.public and not rule.opaque:
                self._want(base.type, in_full=context.classes[name])
        if context.classes[name]:
            self._taken.add(name)
        return context.classes[name]

    def _skip_members(self, record: Record, verdict: Unbindable) -> None:
        for member in record.members if record.in_scope else ():
            if member.is_public:
                self._context.skip(member, verdict)


def _skipped_by_rule(context: Context, declaration: Declaration) -> Unbindable:
    place = context.rules.skipped_at.get(declaration.id if isinstance(declaration, Record) else declaration.qualified)
    return Unbindable(f"a rule skips it ({place})" if place else "a rule skips its class", cause="rule")
