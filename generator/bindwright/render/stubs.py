"""The .pyi files, one for each module, from the same tables as the C++."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bindwright.plan.data.rows import CallRow, DataRow, Row
from bindwright.plan.data.tables import Plan
from bindwright.plan.python_names import split_key
from bindwright.render.additions import read_additions
from bindwright.render.annotations import Conversions, StubNames
from bindwright.render.jinja import render
from bindwright.render.names import class_templates
from bindwright.render.stub_member import Member
from bindwright.render.stub_members import MemberWriter
from bindwright.vocabulary import ROOT_KEY, TableKind, TypeFlag, Verb

_TOO_MANY_FOR_MYPY = 50  # overloads of one name, from which on it complains


def stubs(plan: Plan, additions: Sequence[Path], *, prose: bool) -> dict[str, str]:
    return _Stubs(plan, additions, prose=prose).files()


def _has_many_overloads(members: Sequence[Member]) -> bool:
    most = max(Counter(member.name for member in members).values(), default=0)
    return most >= _TOO_MANY_FOR_MYPY or any(_has_many_overloads(one.members) for one in members if one.members)


class _Stubs:
    def __init__(self, plan: Plan, additions: Sequence[Path], *, prose: bool) -> None:
        self._plan, self._prose = plan, prose
        self._types = {t.key: t for t in plan.tables if t.kind is not TableKind.NAMESPACE and t.is_named}
        self._rows: dict[str, list[Row]] = {ROOT_KEY: []}  # of each module and class
        self._inner: dict[str, dict[str, None]] = {}  # the modules and classes in each
        for table in plan.tables:
            if (table.kind is TableKind.NAMESPACE and table.rows) or table.key in self._types:
                self._rows.setdefault(table.key, []).extend(table.rows)
                self._add_to_parents(table.key)
        self._taken = {row.name for rows in self._rows.values() for row in rows}
        self._taken |= {split_key(key)[1] for key in self._rows}
        self._conversions = Conversions(self._types.values())
        self._keys = {table.type.name: key for key, table in self._types.items()}
        self._class_templates: dict[str, dict[str, dict[tuple[str, ...], str]]] = {}
        for (scope, name), (_, instances) in class_templates(plan).items():
            self._class_templates.setdefault(scope, {})[name] = instances
            self._taken.add(name)
        self._added, self._added_imports = read_additions(additions)

    def files(self) -> dict[str, str]:
        modules = [key for key in self._rows if key not in self._types]
        return {str(Path(*key.split("."), "__init__.pyi")): self._module(key) for key in modules}

    def _add_to_parents(self, key: str) -> None:
        while key != ROOT_KEY:
            parent, _ = split_key(key)
            self._inner.setdefault(parent, {})[key] = None
            self._rows.setdefault(parent, [])
            key = parent

    def _module_of(self, key: str) -> str:
        return self._module_of(split_key(key)[0]) if key in self._types or key not in self._rows else key

    def _module(self, key: str) -> str:
        plan, inner = self._plan, self._inner.get(key, {})
        names = StubNames(plan.module, self._taken, self._module_of)
        writer = MemberWriter(names, self._conversions, self._keys, prose=self._prose)
        members = self._members(key, writer)
        if key == ROOT_KEY:
            members += (writer.status_error(name, self._added.get(name, [])) for name in plan.status_errors)
            if "delete" not in (*(member.name for member in members), *inner):
                members.append(writer.delete_function())
        has_pointer_api = any(TypeFlag.POINTER_API in table.flags for table in plan.tables if table.key == ROOT_KEY)
        return render(
            "stub.pyi",
            module=plan.module,
            helpers=names.helpers,
            imports=names.imports,
            extra=self._added_imports if any(owner in self._added for owner in (key, *inner)) else [],
            submodules=[split_key(other)[1] for other in inner if other not in self._types],
            body=render("stub_members.pyi", members=members),
            has_many_overloads=_has_many_overloads(members),
            pointer=key == ROOT_KEY and has_pointer_api,
        )

    def _members(self, key: str, writer: MemberWriter) -> list[Member]:
        tables = (self._types[inner] for inner in self._inner.get(key, ()) if inner in self._types)
        classes = [writer.of_class(table, self._members(table.key, writer)) for table in tables]
        for name, instances in self._class_templates.get(key, {}).items():
            classes += writer.templates.of_class(name, instances)
        members = [*classes, *writer.of_rows(self._rows[key], self._types.get(key)), *self._added.get(key, [])]
        shown = {member.name for member in members}
        return [*members, *(writer.skipped(name) for name in self._skipped_in(key) if name not in shown)]

    def _skipped_in(self, key: str) -> list[str]:
        """Return the names in a class that only explain why they are not bound. They hide nothing that a base has."""
        listed = (row.name for row in self._rows[key] if isinstance(row, DataRow) and row.verb is Verb.SKIPPED)
        names = [name for joined in listed for name in joined.split(",")] if key in self._types else []
        return [name for name in names if not self._has_member(key, name)]

    def _has_member(self, key: str, name: str) -> bool:
        if key not in self._types:
            return False
        is_own = any(
            row.name == name and row.verb is not Verb.SKIPPED
            for row in self._rows[key]
            if isinstance(row, CallRow | DataRow)
        )
        return is_own or any(self._has_member(base.name, name) for base in self._types[key].stub_bases)
