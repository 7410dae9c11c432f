"""Gives each namespace and named type its place in the Python module."""

from collections.abc import Mapping, Sequence

from bindwright.cpp_text import last_arguments
from bindwright.model import Alias, Declaration, Function, Kind, Macro, Record, Variable
from bindwright.plan.likeness import is_container
from bindwright.plan.python_names import key_in, python_name, with_arguments
from bindwright.plan.survey.selection import Selection
from bindwright.vocabulary import ROOT_KEY


class Names:
    """A key is a dotted Python name. All types have theirs once this is constructed."""

    def __init__(
        self,
        selection: Selection,
        declarations: Sequence[Declaration],
        roots: Sequence[str] | None,
        imported: Mapping[str, str],
    ) -> None:
        """`roots` are the namespaces that are the module itself. `imported` has the keys of other modules' types."""
        self._selection, self._imported = selection, imported
        self._rules, self._records = selection.rules, selection.hierarchy.records
        self._types: dict[str, str] = {}
        self._namespaces = dict.fromkeys(["", *(self._only_root(declarations) if roots is None else roots)], ROOT_KEY)
        self._first_aliases = self._find_first_aliases()
        self._taken: set[str] = set()
        for declaration in declarations:
            self._scope_key(declaration.scope)
        self._taken |= set(self._namespaces.values())
        self._name_types()

    def own_key(self, type_name: str) -> str | None:
        """Return the key of a type that this module names."""
        return self._types.get(type_name)

    def key(self, type_name: str) -> str | None:
        """Return the key of a type that this module names, or that it imports."""
        return self._imported.get(type_name) or self._types.get(type_name)

    def namespace_key(self, namespace: str) -> str | None:
        return self._namespaces.get(namespace)

    def is_taken(self, scope: str, name: str) -> bool:
        """Say whether a type or a submodule has this name."""
        return key_in(scope, name) in self._taken

    def of(self, declaration: Declaration) -> str:
        rule = self._rules.of(declaration)
        is_converted = rule.snake_case and not rule.name and isinstance(declaration, Function | Variable)
        return python_name(rule.name or declaration.name, snake_case=is_converted)

    def scope_of(self, declaration: Declaration) -> str:
        """Return the key of the module or class that a declaration goes in."""
        moved = self._rules.of(declaration).namespace
        return self._scope_key(declaration.scope) if moved is None else moved or ROOT_KEY

    def _only_root(self, declarations: Sequence[Declaration]) -> list[str]:
        adapters = {function.qualified for function in self._selection.adapter_functions}
        declared = (d for d in declarations if not isinstance(d, Macro) and d.qualified not in adapters)
        outermost = {declaration.scope.partition("::")[0] for declaration in declared} - {""}
        return list(outermost) if len(outermost) == 1 else []

    def _find_first_aliases(self) -> dict[str, Alias]:
        members = (member for found in self._selection.members.values() for member in found)
        first: dict[str, Alias] = {}
        for alias in (*self._selection.free, *members):
            if isinstance(alias, Alias) and alias.type.kind is Kind.RECORD and alias.type.name not in self._imported:
                first.setdefault(alias.type.name, alias)
        return first

    def _name_types(self) -> None:
        records = [self._records[name] for name in self._selection.classes]
        for record in sorted(records, key=lambda record: not record.in_scope):
            self._name_class(record)
        for name, enum in self._selection.enums.items():
            if name not in self._imported:
                self._types[name] = self._claim(self.scope_of(enum), self.of(enum))
        for name, alias in self._first_aliases.items():
            if alias.scope not in self._records and name not in self._types and is_container(self._rules, alias.type):
                self._types[name] = self._claim(self.scope_of(alias), self.of(alias))

    def _name_class(self, record: Record) -> str:
        name = record.type.name
        if name not in self._types:
            is_renamed = bool(self._rules.of(record).name)
            alias = None if is_renamed else self._alias_that_names(record)
            arguments = last_arguments(name) if record.type.template and not is_renamed else []
            own = self.of(alias) if alias else with_arguments(self.of(record), ", ".join(arguments))
            if record.type.keyword and own in self._hiding_names(record.scope):
                own += "_"
            self._types[name] = self._claim(self.scope_of(alias or record), own)
        return self._types[name]

    def _hiding_names(self, scope: str) -> set[str]:
        """A variable or method keeps its name, as in C++. A free function gives its own up to the class."""
        if scope in self._records:
            members = self._selection.members.get(scope, ())
            return {self.of(member) for member in members if isinstance(member, Variable | Function)}
        return {self.of(d) for d in self._selection.free if isinstance(d, Variable) and d.scope == scope}

    def _alias_that_names(self, record: Record) -> Alias | None:
        """An instance is known by its alias, and C's `typedef struct tag_s name_t` by the typedef."""
        alias = self._first_aliases.get(record.type.name)
        if alias is None or alias.scope in self._records:
            return None
        is_c_struct = not (alias.scope or record.scope or record.bases or record.functions)
        return alias if record.type.template or (is_c_struct and alias.introduces_type) else None

    def _scope_key(self, scope: str) -> str:
        if scope in self._types:
            return self._types[scope]
        if scope in self._selection.classes:
            return self._name_class(self._records[scope])
        if scope in self._records:
            return self._scope_key(self._records[scope].scope)
        if scope not in self._namespaces:
            self._namespaces[scope] = self._new_namespace_key(scope)
        return self._namespaces[scope]

    def _new_namespace_key(self, scope: str) -> str:
        """The scope may also be a class that was never read. An instance of a template then adds no level."""
        template, is_instance, _ = scope.partition("<")
        parent, _, name = template.rpartition("::")
        rule = self._rules.of_name(scope)
        if rule.namespace is not None:
            return rule.namespace or ROOT_KEY
        outer = self._scope_key(parent)
        return outer if is_instance else key_in(outer, python_name(rule.name or name))

    def _claim(self, scope: str, name: str) -> str:
        while self.is_taken(scope, name):
            name += "_"
        self._taken.add(key_in(scope, name))
        return key_in(scope, name)
