"""Finds all that is to be bound: what is in scope, its bases, and the types that its signatures name."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from bindwright.errors import BindwrightError
from bindwright.model import Alias, Compiler, Declaration, Enum, Function, Kind, Record, Type, Variable, types_of
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.data.rows import Choice
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.likeness import converted_parts, is_container, is_future
from bindwright.plan.rules import RuleBook
from bindwright.plan.survey import questions
from bindwright.plan.survey.adapters import find_adapters
from bindwright.plan.survey.default_classes import default_classes
from bindwright.plan.survey.default_instances import DefaultInstances
from bindwright.plan.survey.growth import Growth
from bindwright.plan.survey.instances import Instance, Instantiator
from bindwright.plan.survey.narrowing import narrow
from bindwright.plan.survey.variadics import fixed_forms
from bindwright.preset.loading import PlacedRule

MAX_TEMPLATE_DEPTH = 8
_DEFAULT_ARGUMENTS = ("std::allocator", "std::char_traits", "std::less", "std::hash", "std::equal_to")
_MAX_ROUNDS = 24


class Selection(Struct, kw_only=True):
    """Only this module changes one."""

    hierarchy: Hierarchy
    rules: RuleBook
    classes: dict[str, bool] = {}  # those that become Python classes: True if with their members
    members: dict[str, list[Declaration]] = {}  # by class
    enums: dict[str, Enum] = {}
    free: list[Declaration] = []  # what is bound outside classes
    instances: dict[str, list[Instance]] = {}  # by the function's id; several templates can give the same one
    choices: dict[str, Choice] = {}  # by the id of a default instance
    adapters: dict[str, list[Function]] = {}  # by class
    adapter_functions: list[Function] = []  # which are not also bound as free functions
    items: dict[tuple[str, bool], Type] = {}  # what iterating a mutable (False) or const (True) class gives
    casts: dict[str, Type] = {}  # the types that `cast` spells out in rules
    outcomes: list[Outcome] = []  # of what is left out
    growth: Growth = field(default_factory=Growth)

    @property
    def declarations(self) -> list[Declaration]:
        """All that is to be bound."""
        classes = [self.hierarchy.records[name] for name in self.classes]
        return [*classes, *chain(*self.members.values()), *chain(*self.adapters.values()), *self.free]


def select(
    declarations: Iterable[Declaration],
    rules: Sequence[PlacedRule],
    compiler: Compiler,
    imported: Container[str],
    only: Sequence[str],
) -> Selection:
    distinct = _distinct(declarations)
    hierarchy = Hierarchy(distinct)
    selection = Selection(hierarchy=hierarchy, rules=RuleBook(rules, hierarchy))
    _Selector(selection, distinct, compiler, imported).run(only)
    return selection


def template_depth(type: Type) -> int:
    """Count only the nesting that a person wrote, and not that of a container's default arguments."""
    written = (part for part in type.parts if part.template not in _DEFAULT_ARGUMENTS)
    return bool(type.template) + max(map(template_depth, written), default=0)


def _distinct(declarations: Iterable[Declaration]) -> list[Declaration]:
    """Merge redeclarations. A later one may add the comment, the parameter names, the defaults or a length."""
    merged: dict[str, Declaration] = {}
    for later in declarations:
        key = later.key
        first = merged.setdefault(key, later)
        if isinstance(first, Function) and isinstance(later, Function) and first is not later:
            pairs = zip(first.parameters, later.parameters, strict=True)
            parameters = tuple(replace(a, name=a.name or b.name, default=a.default or b.default) for a, b in pairs)
            merged[key] = replace(first, parameters=parameters, doc=first.doc or later.doc)
        elif isinstance(first, Variable) and isinstance(later, Variable) and later.has_initializer:
            merged[key] = replace(later, doc=first.doc or later.doc)
    return list(merged.values())


def _can_be_named(type: Type) -> bool:
    owner = type.declared.owner if type.declared else None
    return not type.is_unnamed and all(map(_can_be_named, filter(None, (*type.parts, owner))))


class _Selector:
    """Works in rounds: each reads the classes that the last one found named, until none is new."""

    def __init__(
        self, selection: Selection, declarations: list[Declaration], compiler: Compiler, imported: Container[str]
    ) -> None:
        self._selection, self._declarations = selection, declarations
        self._compiler, self._imported = compiler, imported
        self._rules, self._records = selection.rules, selection.hierarchy.records
        self._functions = [declaration for declaration in declarations if isinstance(declaration, Function)]
        classes = [declaration.type for declaration in declarations if isinstance(declaration, Record)]
        self._instantiator = Instantiator(compiler, selection.rules, selection.hierarchy, classes)
        self._waiting: dict[str, tuple[Type, bool]] = {}  # each class to read, and whether its members are wanted
        self._seen: set[tuple[Type, str]] = set()

    def run(self, only: Sequence[str]) -> None:
        selection = self._selection
        free = self._take(self._narrowed(only) if only else self._declarations)
        self._finish_rounds()
        if only:
            names = selection.classes.keys() | selection.enums.keys()
            aliases = (d for d in self._declarations if isinstance(d, Alias) and d.type.name in names)
            free += [alias for alias in aliases if alias not in free]
        selection.free = self._instantiate({"": free})[""]
        self._take(selection.free)
        self._finish_rounds()

        bound = [self._records[name] for name in selection.classes]
        selection.free += self._take(default_classes(free, bound, self._rules, self._compiler))
        self._finish_rounds()
        self._add_default_instances([d for d in free if isinstance(d, Function) and d.template])
        self._finish_rounds()

    def _add_default_instances(self, free: list[Function]) -> None:
        """This comes last and only once, because they depend on which classes are bound, and may name more."""
        selection = self._selection
        opened = (self._records[name] for name in selection.members if self._records[name].in_scope)
        members = (function for record in opened for function in record.functions if function.template)
        templates = {one.qualified for one in self._declarations if one.kind == "class template"}
        classes = dict(selection.classes)
        finder = DefaultInstances(self._compiler, self._rules, selection.hierarchy, classes, selection.free, templates)
        for found in finder.find([*free, *members]):
            self._add_instance(found.scope, found.instance)
            if found.choice:
                selection.choices[found.instance.function.id] = found.choice
        selection.outcomes += finder.outcomes
        functions = [d for d in chain(selection.free, *selection.members.values()) if isinstance(d, Function)]
        for instance in fixed_forms(functions, self._rules, self._compiler):
            self._add_instance("" if instance.function.role == "function" else instance.function.scope, instance)

    def _add_instance(self, class_name: str, instance: Instance) -> None:
        if instance.function.id not in self._selection.instances:
            self._note_instances([instance])
            (self._selection.members[class_name] if class_name else self._selection.free).extend(
                self._take([instance.function])
            )

    def _narrowed(self, only: Sequence[str]) -> list[Declaration]:
        chosen = narrow(self._declarations, only)
        keys, left_out = {declaration.key for declaration in chosen}, Unbindable("--only leaves it out", "", Cause.RULE)
        self._skip((declaration for declaration in self._declarations if declaration.key not in keys), left_out)
        return chosen

    def _finish_rounds(self) -> None:
        for _ in range(_MAX_ROUNDS):
            if not self._waiting:
                return
            batch, self._waiting = self._waiting, {}
            self._read([type for type, _ in batch.values()])
            admitted = (name for name, (_, in_full) in batch.items() if self._admit(self._records[name], in_full))
            self._open([self._records[name] for name in admitted])
            self._find_items([self._records[name] for name in batch if name in self._selection.classes])

    def _open(self, records: list[Record]) -> None:
        """Take the members of these classes, and their adapters."""
        selection = self._selection
        declared = {record.type.name: self._take(_distinct(record.members)) for record in records}
        for name, members in self._instantiate(declared).items():
            selection.members[name] = self._take(members)
        adapters = find_adapters(records, self._functions, self._rules, self._instantiator)
        selection.adapters |= adapters.by_class
        selection.adapter_functions += adapters.named
        self._note_instances(adapters.instances)
        for functions in adapters.by_class.values():
            self._take(functions)

    def _find_items(self, classes: list[Record]) -> None:
        """A range can be iterated even if it is out of scope, or else a function that returns one would be no use."""
        records = [record for record in classes if not self._rules.of(record).opaque]
        ranges = [r.type.with_const(const) for r in records for const in (False, True) if self._is_range(r, const)]
        for range, item in zip(ranges, self._compiler.types(list(map(questions.type_of_items, ranges))), strict=True):
            if item:
                self._selection.items[range.name, range.const] = item
                self._want(item, in_full=False, named_by=range.name)

    def _is_range(self, record: Record, const: bool) -> bool:
        ends = (f for f in record.functions if f.name in ("begin", "end") and not self._rules.of(f).skip)
        callable_names = {f.name for f in ends if not f.parameters and (f.const or not const)}
        is_a_container = any(base.public and is_container(self._rules, base.type) for base in record.bases)
        return {"begin", "end"} <= callable_names or is_a_container

    def _instantiate(self, scopes: dict[str, list[Declaration]]) -> dict[str, list[Declaration]]:
        instantiated = self._instantiator.instantiate(scopes)
        self._selection.outcomes += instantiated.outcomes
        self._note_instances(instantiated.instances)
        return instantiated.declarations

    def _note_instances(self, instances: Iterable[Instance]) -> None:
        for instance in instances:
            self._selection.instances.setdefault(instance.function.id, []).append(instance)

    def _take(self, declarations: Iterable[Declaration]) -> list[Declaration]:
        """Queue the types that the declarations name, and return those that no rule skips."""
        kept = []
        for declaration in declarations:
            if isinstance(declaration, Record):
                self._want(declaration.type, in_full=True, named_by=declaration.scope)
            elif self._rules.of(declaration).skip:
                self._skip([declaration], self._skipped_by_rule(declaration))
            elif declaration.kind == "unreadable":
                self._skip([declaration], Unbindable("libclang cannot read it", hints.ADAPTER))
            else:
                kept.append(declaration)
                if isinstance(declaration, Enum) and declaration.type:
                    self._selection.enums.setdefault(declaration.type.name, declaration)
                names_it = isinstance(declaration, Alias) and declaration.scope not in self._records
                for type in self._types_in(declaration):
                    self._want(type, in_full=names_it, named_by=declaration.scope)
        return kept

    def _types_in(self, declaration: Declaration) -> Iterator[Type]:
        if types := types_of(declaration):
            yield from types
            rule = self._rules.of(declaration)
            for value in (rule.result, *rule.params.values()):
                if value and value.cast:
                    yield self._cast(value.cast, declaration)
        elif isinstance(declaration, Alias):
            # The member aliases of a template instance lead to ever more instances.
            is_in_instance = "<" in declaration.scope
            if declaration.type.kind is Kind.ENUM or not is_in_instance:
                yield declaration.type

    def _cast(self, written: str, declaration: Declaration) -> Type:
        casts = self._selection.casts
        if written not in casts:
            (type,) = self._compiler.types([written])
            if type is None:
                where = self._rules.places(declaration)[-1]
                raise BindwrightError(f"`cast` names no C++ type: {written!r}", "Qualify it in full.", where)
            casts[written] = type
        return casts[written]

    def _want(self, type: Type, *, in_full: bool, named_by: str = "") -> None:
        if (type, named_by) in self._seen and not in_full:
            return
        self._seen.add((type, named_by))
        for part in type.parts if is_future(type) else ():
            self._want(part, in_full=False, named_by=named_by)
        if type.kind is Kind.ENUM:
            self._want_enum(type)
        elif (parts := converted_parts(self._rules, type)) is not None:
            for part in parts:
                self._want(part, in_full=False, named_by=named_by)
        elif (
            (not type.is_standard or is_future(type))
            and template_depth(type) <= MAX_TEMPLATE_DEPTH
            and _can_be_named(type)
        ):
            is_there_as_wanted = self._selection.classes.get(type.name) in (True, in_full)
            if not is_there_as_wanted and self._selection.growth.allows(type, named_by):
                _, was_in_full = self._waiting.get(type.name, (type, False))
                self._waiting[type.name] = (type, in_full or was_in_full)

    def _want_enum(self, type: Type) -> None:
        if type.name not in self._selection.enums and not type.is_unnamed and not type.is_standard:
            enum = self._compiler.enum(type)
            if not self._rules.of(enum).skip:
                self._selection.enums[type.name] = enum

    def _read(self, types: list[Type]) -> None:
        """Read classes with all their bases, which rules may select by."""
        while types := list({type.name: type for type in types if type.name not in self._records}.values()):
            found = self._compiler.records(types)
            self._selection.hierarchy.add(found)
            types = [base.type for record in found for base in record.bases]

    def _admit(self, record: Record, in_full: bool) -> bool:
        """Make it a class of the module, and say whether its members are wanted now."""
        classes, name, rule = self._selection.classes, record.type.name, self._rules.of(record)
        members = record.members if record.in_scope else ()
        outer = self._records.get(record.scope)
        if rule.skip or (outer and self._rules.of(outer).skip):
            self._skip([record], self._skipped_by_rule(record))
            self._skip(members, Unbindable("a rule skips its class", cause=Cause.RULE))
            return False
        if name in self._imported or classes.get(name):
            return False
        classes[name] = bool((in_full or record.in_scope or rule.bind) and record.complete and not rule.opaque)
        if rule.opaque:
            self._skip(members, Unbindable("a rule makes its class opaque", cause=Cause.RULE))
        else:
            for base in (base for base in record.bases if base.public):
                self._selection.growth.inherit(base.type, name)
                self._want(base.type, in_full=classes[name])
        return classes[name]

    def _skip(self, declarations: Iterable[Declaration], verdict: Unbindable) -> None:
        self._selection.outcomes += [Outcome(one, verdict) for one in declarations if one.is_public]

    def _skipped_by_rule(self, declaration: Declaration) -> Unbindable:
        place = self._rules.skipped_at(declaration)
        return Unbindable(f"a rule skips it ({place})" if place else "a rule skips its class", cause=Cause.RULE)
