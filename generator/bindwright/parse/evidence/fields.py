"""What is a type made of? Its fields, private ones included, say what it can store and which storage can move."""

from clang import cindex
from clang.cindex import Cursor, CursorKind

from bindwright.evidence import Field, Layout, Shape
from bindwright.model import Kind, Type
from bindwright.parse import libclang
from bindwright.parse.contents import ANYTHING, Contents
from bindwright.parse.libclang import lib
from bindwright.parse.types import TypeReader

_DESTRUCTOR, _UNION = CursorKind.DESTRUCTOR.value, CursorKind.UNION_DECL.value
_ADDRESSES = (Kind.POINTER, Kind.REFERENCE, Kind.RVALUE)
_POINTER_SIZE = 8


def key_of(function: Cursor) -> str:
    """Return a name for a function that is the same in every file that declares it."""
    return libclang.text(lib.clang_getCursorUSR(function))


class FieldReader:
    def __init__(self, types: TypeReader) -> None:
        self.types = types
        self.destructors: dict[str, Cursor] = {}  # by key, of the classes met so far
        self._methods_of: dict[int | None, list[Cursor]] = {}
        self._contents = Contents(types)
        self._by_handle: dict[int | None, Shape] = {}
        self._shapes: dict[Type, Shape] = {}
        self._fields: dict[int | None, Field] = {}
        self._layouts: dict[str, Layout | None] = {}

    def shape_of(self, cursor: Cursor) -> Shape:
        handle = lib.clang_getCursorType(cursor)
        identity = handle.data[0]
        found = self._by_handle.get(identity)
        if found is None:
            found = self._by_handle[identity] = self.shape(self.types.read(handle)) if identity else Shape()
        return found

    def shape(self, type: Type) -> Shape:
        if type not in self._shapes:
            points_to = self._points_to(type)
            stride = self._size(type.target) if type.kind in (*_ADDRESSES, Kind.ARRAY) else 0
            carries_addresses = bool(points_to) or "_ptr<" in type.name
            self._shapes[type] = Shape(type, self._size(type), stride, points_to, carries_addresses)
        return self._shapes[type]

    def field(self, cursor: Cursor) -> Field:
        identity = cursor.data[0]
        if identity not in self._fields:
            shape, parent = self.shape_of(cursor), lib.clang_getCursorSemanticParent(cursor)
            may_be_freed = shape.carries_addresses and not self.shape_of(parent).type.is_standard
            self._fields[identity] = Field(
                name=libclang.name(cursor),
                owner=self.types.scope_of(cursor),
                type=shape.type,
                is_public=libclang.access(cursor) == "public",
                is_mutable=bool(lib.clang_CXXField_isMutable(cursor)),
                destructor=self._written_destructor(lib.clang_getCursorType(parent)) if may_be_freed else "",
            )
        return self._fields[identity]

    def layout(self, type: Type) -> Layout | None:
        if type.name not in self._layouts:
            is_visible = type.kind is Kind.RECORD and self._size(type)
            self._layouts[type.name] = self._read_layout(self.types.handles[type.name]) if is_visible else None
        return self._layouts[type.name]

    def _methods(self, handle: cindex.Type) -> list[Cursor]:
        identity = lib.clang_getCanonicalType(handle).data[0]
        if identity not in self._methods_of:
            self._methods_of[identity] = libclang.methods(handle)
        return self._methods_of[identity]

    def _written_destructor(self, handle: cindex.Type) -> str:
        for method in self._methods(handle):
            if method._kind_id == _DESTRUCTOR and not lib.clang_CXXMethod_isDefaulted(method):
                key = key_of(method)
                self.destructors.setdefault(key, method)
                return key
        return ""

    def _read_layout(self, handle: cindex.Type) -> Layout:
        methods = self._methods(handle)
        copies = filter(lib.clang_CXXConstructor_isCopyConstructor, methods)
        bases = tuple(self.types.read(lib.clang_getCursorType(base)) for base in libclang.bases(handle))
        inherited = [layout for layout in map(self.layout, bases) if layout]
        destructors = [method for method in methods if libclang.kind(method) == _DESTRUCTOR]
        return Layout(
            fields=tuple(map(self.field, libclang.fields(handle))),
            bases=bases,
            is_union=libclang.kind(lib.clang_getTypeDeclaration(handle)) == _UNION,
            is_polymorphic=any(map(lib.clang_CXXMethod_isVirtual, methods))
            or any(base.is_polymorphic for base in inherited),
            is_plain_data=bool(lib.clang_isPODType(handle)),
            has_implicit_copy=all(map(lib.clang_CXXMethod_isDefaulted, copies)),
            has_public_destructor=all(libclang.access(found) == "public" for found in destructors),
            has_virtual_destructor=any(map(lib.clang_CXXMethod_isVirtual, destructors))
            or any(base.has_virtual_destructor for base in inherited),
            destructor=self._written_destructor(handle),
        )

    def _points_to(self, type: Type) -> frozenset[str]:
        if "(lambda" in type.name:
            return ANYTHING
        try:
            return self._contents.pointees(type)
        except KeyError:  # a type that the planner made up, which no header has named
            return ANYTHING

    def _size(self, type: Type) -> int:
        if type.kind in _ADDRESSES:
            return _POINTER_SIZE
        if type.kind is Kind.ARRAY:
            return type.size * self._size(type.target)
        if type.kind in (Kind.RECORD, Kind.ENUM):
            handle = self.types.handles.get(type.name)
            return 0 if handle is None else max(int(lib.clang_Type_getSizeOf(handle)), 0)
        return type.size if type.is_number else 0
