"""Where is the evidence for a declaration? Joins the readers of each kind behind `bindwright.evidence.Evidence`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from clang import cindex

from bindwright.evidence import Body, Claim, Layout, Shape
from bindwright.model import Function, Type, Variable
from bindwright.parse import libclang
from bindwright.parse.evidence.attributes import AttributeReader
from bindwright.parse.evidence.bodies import read_body
from bindwright.parse.evidence.callees import Callees, can_be_overridden
from bindwright.parse.evidence.comments import read_comment
from bindwright.parse.evidence.fields import FieldReader
from bindwright.parse.evidence.instances import instantiate
from bindwright.parse.evidence.sources import read_source
from bindwright.parse.frontend import Frontend
from bindwright.parse.libclang import lib
from bindwright.progress import Progress


def read_evidence(frontend: Frontend, files: Mapping[Path, Sequence[str]], progress: Progress) -> "EvidenceReader":
    """`files` are the source files to read, each with its own flags: `Project.files_to_read`."""
    evidence = EvidenceReader(frontend)
    if files:
        progress.step("Reading the library's sources")
    for path, flags in files.items():
        evidence.add_source(path, flags)
    return evidence


class EvidenceReader:
    """Implements `bindwright.evidence.Evidence`."""

    def __init__(self, frontend: Frontend) -> None:
        self.inputs: set[str] = set()  # the source files that were read, and all that they include
        self.warnings: list[str] = []
        self.asserts_are_active = not any(word.startswith("-DNDEBUG") for word in frontend.arguments)
        self._frontend = frontend
        self._cursors = frontend.reader.functions.cursors
        self._fields = FieldReader(frontend.reader.types)
        self._callees = Callees(self._fields)
        self._attributes = AttributeReader(frontend.headers)
        self._in_sources: dict[str, Body] = {}
        self._keys: dict[int, str] = {}
        self._probes: list[cindex.TranslationUnit] = []  # the definitions of instances point into these

    def add_source(self, path: Path, flags: Sequence[str]) -> None:
        source = read_source(path, [*flags, *self._frontend.arguments])
        self.inputs.update(source.stamps)
        self._in_sources |= source.bodies
        if source.problem:
            self.warnings.append(f"{path.name}: its bodies are not read: {source.problem}")

    def prepare(self, functions: Sequence[Function], classes: Sequence[Type]) -> None:
        defined = self._callees.definitions
        instances = [f for f in functions if self.key(f) and self.key(f) not in defined and self._is_instance(f)]
        destroyed = [type for type in classes if type.template and self._lacks_destructor_body(type)]
        if instances or destroyed:
            self._probes.append(instantiate(self._frontend, instances, destroyed, self._callees))

    def key(self, function: Function) -> str:
        if function.handle >= 0 and function.handle not in self._keys:
            self._keys[function.handle] = self._callees.note(self._cursors[function.handle])
        return self._keys.get(function.handle, "")

    def can_be_overridden(self, function: Function) -> bool:
        return function.virtual and (function.handle < 0 or can_be_overridden(self._cursors[function.handle]))

    def body(self, key: str) -> Body | None:
        definition = self._callees.definition(key)
        return self._in_sources.get(key) or (None if definition is None else read_body(definition, self._callees))

    def attributes(self, declaration: Function | Variable) -> Sequence[Claim]:
        if isinstance(declaration, Function):
            is_declared = declaration.handle >= 0
            return (
                list(self._attributes.of_function(declaration, self._cursors[declaration.handle]))
                if is_declared
                else ()
            )
        owner = self._fields.types.handles.get(declaration.scope) if declaration.field else None
        fields = [] if owner is None else libclang.fields(owner)
        return [claim for f in fields if libclang.name(f) == declaration.name for claim in self._attributes.of_field(f)]

    def comments(self, function: Function) -> Sequence[Claim]:
        return list(read_comment(function)) if function.handle >= 0 else ()

    def class_named(self, name: str) -> Type | None:
        handle = self._fields.types.handles.get(name)
        return None if handle is None else self._fields.types.read(handle)

    def layout(self, type: Type) -> Layout | None:
        return self._fields.layout(type)

    def shape(self, type: Type) -> Shape:
        return self._fields.shape(type)

    def _lacks_destructor_body(self, type: Type) -> bool:
        layout = self.layout(type)
        return bool(layout and layout.destructor and self._callees.definition(layout.destructor) is None)

    def _is_instance(self, function: Function) -> bool:
        pattern = lib.clang_getSpecializedCursorTemplate(self._cursors[function.handle])
        return not libclang.is_null(pattern) and not function.symbol and not function.defaulted and not function.pure
