"""The .pyi stubs, from the same tables as the C++."""

import re
from collections.abc import Sequence
from pathlib import Path

from bindwright.plan.tables import ROOT, Entry, Plan, Table
from bindwright.render.additions import read_additions
from bindwright.render.annotations import Annotations, Member
from bindwright.render.docs import readable
from bindwright.render.jinja import render

_MOST_OVERLOADS = 32  # beyond this, those that differ only in the class passed are one: mypy gives up on hundreds
_MODULES = ("datetime", "enum", "numpy.typing", "os", "pathlib", "typing", "builtins")


def _parent(key: str) -> tuple[str, str]:
    parent, _, name = key.rpartition(".")
    return parent or ROOT, name


class _Stubs:
    def __init__(self, plan: Plan, additions: Sequence[Path], *, prose: bool) -> None:
        self._plan, self._prose = plan, prose
        self._types = {table.key: table for table in plan.tables if table.kind != "namespace" and table.is_named}
        self._entries: dict[str, list[Entry]] = {ROOT: []}
        self._inner: dict[str, dict[str, None]] = {}
        for table in plan.tables:
            if (table.kind == "namespace" and table.entries) or table.key in self._types:
                self._entries.setdefault(table.key, []).extend(table.entries)
                self._add_to_parent(table.key)
        names = {entry.name for entries in self._entries.values() for entry in entries}
        names |= {_parent(key)[1] for key in self._entries}
        self._annotations = Annotations(plan.module, names, self._types.values())
        self._type = self._annotations.spell
        self._added, self._added_imports = read_additions(additions)

    def _add_to_parent(self, key: str) -> None:
        while key != ROOT:
            parent, _ = _parent(key)
            self._inner.setdefault(parent, {})[key] = None
            self._entries.setdefault(key := parent, [])

    def files(self) -> dict[str, str]:
        modules = [key for key in self._entries if key not in self._types]
        return {str(Path(*key.split("."), "__init__.pyi")): self._module(key, modules) for key in modules}

    def _module(self, key: str, modules: list[str]) -> str:
        plan, inner = self._plan, self._inner.get(key, {})
        members = self._members(key)
        if key == ROOT:
            members += [Member(f"class {name}(_t.StatusError):", is_block=True) for name in plan.status_errors]
        body = render("stub_members.pyi", members=members)
        imports = [name for name in _MODULES if f"{name}." in body]
        imports += sorted({table.key.partition(":")[0] for table in plan.tables if "imported" in table.flags})
        imports += [
            f"{plan.module}.{other}" for other in modules if other != ROOT and f"{plan.module}.{other}." in body
        ]
        return render(
            "stub.pyi",
            module=plan.module,
            imports=imports,
            extra=self._added_imports if any(owner in self._added for owner in (key, *inner)) else [],
            submodules=[_parent(other)[1] for other in inner if other not in self._types],
            body=body,
            pointer=key == ROOT and any("pointerapi" in table.flags for table in plan.tables if table.key == ROOT),
        )

    def _doc(self, doc: str) -> str:
        text = readable(doc) if self._prose else ""
        return re.sub(r"[\0-\10\13-\37]", " ", text).replace("\\", "\\\\").replace('"', '\\"')

    def _members(self, key: str) -> list[Member]:
        members = [self._class(self._types[inner]) for inner in self._inner.get(key, ()) if inner in self._types]
        table = self._types.get(key)
        groups: dict[str, list[Entry]] = {}
        for entry in self._entries[key]:
            if entry.verb[0] != "@" and entry.name != "_offsets":
                groups.setdefault("__init__" if entry.verb == "init" else entry.name, []).append(entry)
        for name, entries in groups.items():
            verb = entries[-1].verb
            if entries[-1].is_function:
                members += self._functions(name, [e for e in entries if e.verb == verb], in_class=table is not None)
            elif verb == "value" and table and table.kind == "enum":
                members.append(Member(f"{name} = {entries[0].spec.partition('=')[2]}"))
            else:
                members += self._attribute(name, entries, in_class=table is not None)
        return members + self._added.get(key, [])

    def _class(self, table: Table) -> Member:
        bases = [self._type(base) for base in table.stub_bases]
        if table.kind == "enum":
            bases = ["enum.Enum" if "scoped" in table.flags else "enum.IntEnum"]
        elif "pointerapi" in table.flags and "exception" not in table.flags and (not bases or table.kind != "class"):
            bases.append(
                "_t.PointerMethods" if table.kind != "sequence" else f"_t.VectorMethods[{bases[0].partition('[')[2]}"
            )
        members = self._members(table.key)
        if "exception" in table.flags:
            members = [member for member in members if not member.head.startswith("def __")]
        elif "scoped" in table.flags:
            members.append(Member(self._type("def __int__(self) -> int:"), is_block=True))
        elif table.kind != "enum":
            bases += ["metaclass=_t.Meta"] * (not table.stub_bases or table.kind != "class")
            if table.kind == "class" and not any(entry.verb == "init" for entry in table.entries):
                never = "typing.Any" if "pointerapi" in table.flags else "typing.Never"
                members.insert(
                    0, Member(f"def __init__(self, *args: {never}, **kwargs: {never}) -> None:", is_block=True)
                )
        if (
            any(entry.spec == "@copy" for entry in table.entries)
            and table.kind == "class"
            and "exception" not in table.flags
        ):
            members.append(Member("def __copy__(self) -> _t.Self:", is_block=True))
            members.append(Member(self._type("def __deepcopy__(self, memo: object, /) -> _t.Self:"), is_block=True))
        head = f"class {_parent(table.key)[1]}({', '.join(bases)}):".replace("():", ":")
        return Member(head, doc=self._doc(table.doc), is_block=True, members=members)

    def _functions(self, name: str, entries: list[Entry], *, in_class: bool) -> list[Member]:
        found: dict[str, Member] = {}
        if name == "__init__":
            entries = [entry for entry in entries if entry.name == "__init__"] or entries
        for entry in entries:
            assert entry.signature is not None
            is_overridable = "virtual" in entry.flags and entry.verb == "method"
            accepted = self._annotations.overridable if is_overridable else self._annotations.accepted
            shown = [parameter.shown(accepted) for parameter in entry.signature.parameters]
            if len(entries) > _MOST_OVERLOADS:
                shown = [re.sub(r"type\[[\w.]+\]", "type[typing.Any]", text) for text in shown]
            if entry.verb == "init" or (entry.verb == "method" and shown[:1] != ["self"]):
                shown.insert(0, "self")
            if name in ("__eq__", "__ne__"):
                shown[1] = f"{entry.signature.parameters[1].name}: {self._type('object')}"
            head = f"def {name}({', '.join(shown)}) -> {self._type(entry.signature.returns)}:"
            decorators = [self._type("staticmethod")] * (in_class and entry.verb == "def")
            found.setdefault(", ".join(shown), Member(head, decorators, self._doc(entry.doc), is_block=True))
        for member in found.values() if len(found) > 1 else ():
            member.decorators = ["typing.overload", *member.decorators]
        return list(found.values())

    def _attribute(self, name: str, entries: list[Entry], *, in_class: bool) -> list[Member]:
        first = entries[0]
        if first.verb == "alias":
            return [Member(f"{name} = {self._type('@' + first.spec.partition('=')[2])}")]
        annotation = self._type(first.signature.returns) if first.signature else "None"
        if first.verb != "get":
            is_mutable = first.verb == "variable" or name.startswith("__")
            wrapper = "typing.Final" if not is_mutable else "typing.ClassVar" if in_class else ""
            return [Member(f"{name}: {f'{wrapper}[{annotation}]' if wrapper else annotation}")]
        members = [
            Member(f"def {name}(self) -> {annotation}:", [self._type("property")], self._doc(first.doc), is_block=True)
        ]
        values = [entry.signature.parameters[-1].annotation for entry in entries[1:] if entry.signature]
        if values or "View[" in annotation:
            accepted = self._annotations.accepted(" | ".join(values) or "Collection[typing.Any]")
            members.append(Member(f"def {name}(self, value: {accepted}) -> None:", [f"{name}.setter"], is_block=True))
        return members


def stubs(plan: Plan, additions: Sequence[Path], *, prose: bool) -> dict[str, str]:
    return _Stubs(plan, additions, prose=prose).files()
