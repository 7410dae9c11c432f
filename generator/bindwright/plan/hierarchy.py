"""The classes that have been read, and how they are related."""

from collections.abc import Iterable, Sequence

from bindwright.model import Alias, Declaration, Function, Kind, Name, Record, Variable


class Hierarchy:
    """Selection adds each class as it reads it. Later passes only ask."""

    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self.records: dict[str, Record] = {}  # by name, standard ones too
        self._ancestors: dict[str, dict[str, None]] = {}
        self._free_names = {d.qualified for d in declarations if isinstance(d, Function | Variable)}
        self._aliases: dict[str, list[str]] = {}
        for alias in declarations:
            if isinstance(alias, Alias) and alias.type.kind in (Kind.RECORD, Kind.ENUM):
                self._aliases.setdefault(alias.type.name, []).append(alias.qualified)

    def add(self, records: Iterable[Record]) -> None:
        self.records.update((record.type.name, record) for record in records)

    def aliases(self, name: str) -> list[str]:
        return self._aliases.get(name, [])

    def name_of(self, declaration: Declaration) -> Name:
        owner = self.records.get(declaration.scope)
        return Name(declaration.name, owner.type) if owner else Name(declaration.qualified)

    def declares(self, scope: str, name: str) -> bool:
        """Say whether a class has a method of this name, or a namespace a function or variable."""
        if scope in self.records:
            return name in self.records[scope].method_names
        return f"{scope}::{name}".removeprefix("::") in self._free_names

    def ancestors(self, name: str) -> dict[str, None]:
        """Return a class and its public bases, nearest first, as an ordered set."""
        if name not in self._ancestors:
            if name not in self.records:
                return {name: None}
            found = {name: None}
            for base in self.records[name].bases:
                if base.public:
                    found |= self.ancestors(base.type.name)
            self._ancestors[name] = found
        return self._ancestors[name]

    def lineage(self, name: str) -> list[Record]:
        """Return those of `ancestors` that were read."""
        return [self.records[ancestor] for ancestor in self.ancestors(name) if ancestor in self.records]

    def members(self, name: str) -> list[Declaration]:
        """Return a class's members with those that it inherits."""
        return [member for record in self.lineage(name) for member in record.members]
