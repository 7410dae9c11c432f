"""The .pyi stubs, from the same tables as the C++."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from bindwright.plan.tables import ROOT, Entry, Plan, Table
from bindwright.render.docs import readable
from bindwright.render.jinja import render

_NAME = re.compile(r"@[\w.:]+|(?<![\w.])[A-Za-z]\w*")
_HELPERS = {
    "Buffer",
    "Callable",
    "Collection",
    "Mapping",
    "Iterator",
    "Handle",
    "Maybe",
    "ArrayView",
    "SequenceView",
    "MappingView",
    "SetView",
}
_BUILTINS = {
    "int",
    "float",
    "bool",
    "str",
    "bytes",
    "list",
    "dict",
    "set",
    "tuple",
    "type",
    "object",
    "complex",
    "property",
    "staticmethod",
}
_MOST_OVERLOADS = 32  # beyond this, those that differ only in the class passed are one: mypy gives up on hundreds
_MODULES = ("datetime", "enum", "numpy.typing", "os", "pathlib", "typing", "builtins")


class Member(Struct):
    head: str
    decorators: list[str] = []
    doc: str = ""
    is_block: bool = False  # it ends in a colon and needs a body
    members: "list[Member]" = []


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
        self._shadowed = _BUILTINS & {e.name for found in self._entries.values() for e in found} | _BUILTINS & {
            _parent(k)[1] for k in self._entries
        }
        self._added, self._added_imports = _read_additions(additions)
        self._conversions = self._find_conversions()

    def _add_to_parent(self, key: str) -> None:
        while key != ROOT:
            parent, _ = _parent(key)
            self._inner.setdefault(parent, {})[key] = None
            self._entries.setdefault(key := parent, [])

    def _find_conversions(self) -> dict[str, list[str]]:
        """Find what converts implicitly to each class."""
        found: dict[str, list[str]] = {}
        for key in self._types:
            for entry in self._entries[key]:
                if entry.signature and entry.verb == "init" and "implicit" in entry.spec.rpartition("|")[2]:
                    found.setdefault(key, []).append(entry.signature.parameters[0].annotation.removesuffix(" | None"))
                elif entry.signature and entry.verb == "@convert":
                    found.setdefault(entry.signature.returns[1:], []).append(f"@{key}")
        # Past a few, the union would bury the signature.
        return {
            key: list(dict.fromkeys(sources)) if len(sources) < 12 else ["typing.Any"] for key, sources in found.items()
        }

    def files(self) -> dict[str, str]:
        files = {}
        for key in self._entries:
            if key in self._types:
                continue
            members = self._members(key)
            if key == ROOT:
                members += [
                    Member(f"class {name}({self._type('_t.StatusError')}):", is_block=True)
                    for name in self._plan.status_errors
                ]
            text = render("stub_members.pyi", members=members)
            used = [name for name in _MODULES if f"{name}." in text]
            used += sorted({table.key.partition(":")[0] for table in self._plan.tables if "imported" in table.flags})
            used += [
                f"{self._plan.module}.{other}"
                for other in self._entries
                if other not in self._types and other != ROOT and f"{self._plan.module}.{other}." in text
            ]
            submodules = [_parent(inner)[1] for inner in self._inner.get(key, ()) if inner not in self._types]
            path = "__init__.pyi" if key == ROOT else f"{key.strip('.').replace('.', '/')}/__init__.pyi"
            extra = (
                self._added_imports if any(owner in self._added for owner in (key, *self._inner.get(key, ()))) else []
            )
            files[path] = render(
                "stub.pyi",
                module=self._plan.module,
                imports=used,
                extra=extra,
                submodules=submodules,
                body=text,
                pointer=key == ROOT and self._has_pointer_api,
            )
        return files

    @property
    def _has_pointer_api(self) -> bool:
        return any("pointerapi" in table.flags for table in self._plan.tables if table.kind == "namespace")

    def _type(self, annotation: str) -> str:
        def spell(found: re.Match[str]) -> str:
            name = found[0]
            if name[0] == "@":
                return (
                    name[1:].replace(":", ".")
                    if ":" in name
                    else f"{self._plan.module}.{name[1:].lstrip('.')}".rstrip(".")
                )
            return f"_t.{name}" if name in _HELPERS else f"builtins.{name}" if name in self._shadowed else name

        return _NAME.sub(spell, annotation)

    def _accepted(self, annotation: str) -> str:
        def widen(found: re.Match[str]) -> str:
            return " | ".join([found[0], *self._conversions.get(found[0][1:], ())])

        return self._type(
            _NAME.sub(widen, annotation)
            if self._conversions and not annotation.startswith(("type[", "Callable"))
            else annotation
        )

    def _given(self, annotation: str) -> str:
        """An override has to accept only what C++ passes it, though the method itself takes more."""
        narrow = annotation.replace("str | bytes", "str | Maybe").replace("| None", "| Maybe")
        return self._type("typing.Any" if "Collection[" in narrow or "Mapping[" in narrow else narrow)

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
            if verb in ("def", "method", "init"):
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
            accepted = self._given if " virtual" in entry.spec and entry.verb == "method" else self._accepted
            shown = [
                p.name
                if p.name == "self"
                else f"{p.name}: {accepted(p.annotation)}" + (f" = {p.default}" if p.default else "")
                for p in entry.signature.parameters
            ]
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
            accepted = self._accepted(" | ".join(values) or "Collection[typing.Any]")
            members.append(Member(f"def {name}(self, value: {accepted}) -> None:", [f"{name}.setter"], is_block=True))
        return members


def _read_additions(paths: Sequence[Path]) -> tuple[dict[str, list[Member]], list[str]]:
    """Read the signatures of what a preset's Python files add to the module and its classes."""
    added: dict[str, list[Member]] = {}
    imports = []
    for path in paths:
        for node in ast.walk(ast.parse(path.read_bytes(), str(path))):
            if isinstance(node, ast.Import | ast.ImportFrom) and not re.search(
                r"__future__|_support|from \.", ast.unparse(node)
            ):
                imports.append(ast.unparse(node))
            if (
                isinstance(node, ast.ClassDef)
                and node.decorator_list
                and isinstance(call := node.decorator_list[0], ast.Call)
            ):
                for method in (m for m in node.body if isinstance(m, ast.FunctionDef)):
                    returns = f" -> {ast.unparse(method.returns)}" if method.returns else ""
                    member = Member(
                        f"def {method.name}({ast.unparse(method.args)}){returns}:",
                        list(map(ast.unparse, method.decorator_list)),
                        is_block=True,
                    )
                    added.setdefault(ast.literal_eval(call.args[0]), []).append(member)
    return added, sorted(set(imports))


def stubs(plan: Plan, additions: Sequence[Path], *, prose: bool) -> dict[str, str]:
    return _Stubs(plan, additions, prose=prose).files()
