"""What the passes know, and fill in, as planning goes on."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager

from msgspec import Struct

from bindwright.model import Alias, Compiler, Declaration, Enum, Function, Record, Type, Unit, Variable
from bindwright.plan.rules import RuleBook
from bindwright.plan.tables import Outcome, Table, Unbindable
from bindwright.plan.values import Value
from bindwright.preset.loading import Preset


class Facts(Struct, frozen=True):
    """What the compiler says can be done with a class."""

    destructible: bool = False
    quiet_destructor: bool = False
    copyable: bool = False
    movable: bool = False
    default_constructible: bool = False
    assignable: bool = False
    move_assignable: bool = False
    trivial: bool = False
    polymorphic: bool = False
    aggregate: bool = False
    abstract: bool = False
    final: bool = False
    virtual_destructor: bool = False


class Context:
    def __init__(
        self,
        preset: Preset,
        unit: Unit,
        compiler: Compiler,
        symbols: Container[str],
        imported: dict[str, str],
        value_of: "Callable[[Context, Type], Value]",
    ) -> None:
        self.preset, self.unit, self.compiler, self.symbols = preset, unit, compiler, symbols
        self.imported = imported  # "module:Key" of each C++ type that another module binds
        self.rules = RuleBook(preset.rules, self.ancestors, self._declares)
        self.outcomes: dict[str, Outcome] = {}

        # Filled in by `selection`.
        self.records: dict[str, Record] = {}  # every class that was read, standard ones too
        self.classes: dict[str, bool] = {}  # those that become Python classes: True if with their members
        self.members: dict[str, list[Declaration]] = {}
        self.enums: dict[str, Enum] = {}
        self.free: list[Declaration] = []  # what is bound outside classes

        # By `instances` and `adapters`.
        self.origins: dict[str, list[Declaration]] = {}  # the templates behind each function instance
        self.instance_names: dict[str, str] = {}
        self.items: dict[tuple[str, bool], Type] = {}  # what iterating a mutable or const class gives
        self.spelled: dict[str, Type] = {}  # the types that rules spell out
        self.adapters: dict[str, list[Function]] = {}  # by class
        self.adapter_functions: dict[str, list[Function]] = {}  # by the pattern that names them

        # By `facts` and `names`.
        self.facts: dict[str, Facts] = {}
        self.keys: dict[str, str] = {}  # the dotted Python name of each named C++ type
        self.namespaces: dict[str, str] = {}  # and of each namespace
        self.taken: set[str] = set()
        self.first_aliases: dict[str, Alias] = {}

        # By `members`, and the families that it uses.
        self.tables: dict[tuple[str, str], Table] = {}
        self.callables: list[tuple[Table, Type, Function]] = []  # std::functions that await a __call__
        self.constructed: set[str] = set()  # classes that the runtime has to default-construct
        self.mutating: set[str] = set()  # classes with a method that invalidates what they lent
        self.status_errors: set[str] = set()

        self._function_names = {d.qualified for d in unit.declarations if isinstance(d, Function | Variable)}
        self._value_of = value_of
        self._values: dict[str, Value | Unbindable] = {}
        self._ancestors: dict[str, dict[str, None]] = {}

    def value(self, type: Type) -> Value:
        """Describe how values of a type cross, or raise `Unbindable`."""
        type = type.with_const(False)
        found = self._values.get(type.name)
        if found is None:
            self._values[type.name] = Unbindable(f"`{type.name}` contains itself")
            try:
                found = self._value_of(self, type)
            except Unbindable as verdict:
                found = verdict
            self._values[type.name] = found
        if isinstance(found, Unbindable):
            raise found.with_traceback(None)
        return found

    def _declares(self, scope: str, name: str) -> bool:
        if scope in self.records:
            return name in self.records[scope].method_names
        return f"{scope}::{name}".removeprefix("::") in self._function_names

    def spell(self, name: str) -> str:
        """Spell a class or enum. `struct stat` needs its keyword, as a function has its name."""
        if name.rpartition("::")[2] in self.unit.function_macros:
            return f"bwrt::Same<{name}>"
        return f"struct {name}" if name in self._function_names and name in self.records else name

    def ancestors(self, name: str) -> dict[str, None]:
        """Return a class and its public bases, nearest first, as an ordered set."""
        if name not in self._ancestors:
            if name not in self.records:
                return {name: None}
            found = {name: None}
            for base in self.records[name].bases:
                found |= self.ancestors(base.type.name) if base.public else {}
            self._ancestors[name] = found
        return self._ancestors[name]

    def lineage(self, name: str) -> list[Record]:
        """Return those of `ancestors` that were read."""
        return [self.records[ancestor] for ancestor in self.ancestors(name) if ancestor in self.records]

    def links(self, *symbols: str) -> bool:
        return all(not symbol or symbol in self.symbols for symbol in symbols)

    def points_to(self, name: str) -> frozenset[str]:
        record = self.records.get(name)
        if record is None:
            return frozenset()
        ruled = self.rules.of(record).holds_pointers
        return record.points_to if ruled is None else frozenset({"*"} if ruled else ())

    def add_table(self, table: Table) -> Table:
        return self.tables.setdefault((table.key, table.header if table.kind == "namespace" else ""), table)

    def table(self, key: str) -> Table:
        """Return the table of a type."""
        return self.tables[key, ""]

    def namespace_table(self, key: str, header: str) -> Table:
        """A namespace has a table for each header, so that each goes in its header's shard."""
        return self.add_table(Table(kind="namespace", key=key, header=header))

    def outcome(self, declaration: Declaration) -> Outcome:
        key = declaration.key
        if key not in self.outcomes:
            self.outcomes[key] = Outcome(declaration=declaration, rules=self.rules.places(declaration))
        return self.outcomes[key]

    def skip(self, declaration: Declaration, verdict: Unbindable) -> None:
        self.outcome(declaration).skip = verdict

    @contextmanager
    def binding(self, declaration: Declaration) -> Iterator[Outcome]:
        """Skip the declaration, alone, if the block finds it unbindable."""
        outcome = self.outcome(declaration)
        outcome.skip = None
        try:
            yield outcome
        except Unbindable as verdict:
            outcome.skip = verdict

    def require_symbol(self, symbol: str, what: str = "it") -> None:
        if not self.links(symbol):
            hint = "link the library that defines it, with -l or `link`, or compile its source, with `sources`"
            raise Unbindable(f"no library exports {what}", hint, "not exported")
