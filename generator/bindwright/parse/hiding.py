"""Finds what hides a type's name: a macro, or a function or variable as in `struct stat` beside `stat()`."""

from clang.cindex import Cursor, CursorKind

from bindwright.parse import libclang
from bindwright.parse.libclang import lib

_KEYWORDS = {
    CursorKind.STRUCT_DECL.value: "struct",
    CursorKind.CLASS_DECL.value: "class",
    CursorKind.UNION_DECL.value: "union",
    CursorKind.ENUM_DECL.value: "enum",
}
_HIDERS = libclang.kinds(
    "FUNCTION_DECL", "FUNCTION_TEMPLATE", "VAR_DECL", "FIELD_DECL", "CXX_METHOD", "ENUM_CONSTANT_DECL"
)
_MACRO, _NAMESPACE = CursorKind.MACRO_DEFINITION.value, CursorKind.NAMESPACE.value
_LINKAGE, _ENUM = CursorKind.LINKAGE_SPEC.value, CursorKind.ENUM_DECL.value
_TOP = CursorKind.TRANSLATION_UNIT.value


class Hiding:
    def __init__(self) -> None:
        self.macros: set[str] = set()
        self._blocks: dict[str, list[Cursor]] = {}  # each opening of a namespace, by the namespace's USR
        self._hiders: dict[str, set[str]] = {"": set()}  # by the USR of their scope

    def start(self, outermost: list[Cursor]) -> None:
        """Take all that the translation unit holds directly. Other scopes are read when a type in them is."""
        self.macros = {libclang.name(cursor) for cursor in outermost if libclang.kind(cursor) == _MACRO}
        self._hiders[""] = self._read(outermost)

    def keyword(self, declaration: Cursor) -> str:
        """Return the keyword that must come before this class or enum's name, if one must."""
        is_hidden = libclang.name(declaration) in self._hiders_in(_scope_around(declaration))
        return _KEYWORDS.get(libclang.kind(declaration), "") if is_hidden else ""

    def _hiders_in(self, scope: Cursor) -> set[str]:
        if libclang.kind(scope) == _TOP or libclang.is_null(scope):
            return self._hiders[""]
        usr = _usr(scope)
        if usr not in self._hiders:
            blocks = [scope]
            if libclang.kind(scope) == _NAMESPACE:
                # The standard library hides none of its types, and is long to read.
                if libclang.name(scope) == "std":
                    return set()
                self._hiders_in(_scope_around(scope))  # which finds this namespace's blocks
                blocks = self._blocks.get(usr, [])
            self._hiders[usr] = self._read([member for block in blocks for member in libclang.children(block)])
        return self._hiders[usr]

    def _read(self, members: list[Cursor]) -> set[str]:
        names = set()
        for member in members:
            kind = libclang.kind(member)
            if kind in _HIDERS:
                names.add(libclang.name(member))
            elif kind == _NAMESPACE:
                self._blocks.setdefault(_usr(member), []).append(member)
            elif kind == _LINKAGE or (kind == _ENUM and not lib.clang_EnumDecl_isScoped(member)):
                names |= self._read(libclang.children(member))
        return names


def _usr(cursor: Cursor) -> str:
    return libclang.text(lib.clang_getCursorUSR(cursor))


def _scope_around(cursor: Cursor) -> Cursor:
    parent = lib.clang_getCursorSemanticParent(cursor)
    return _scope_around(parent) if libclang.kind(parent) == _LINKAGE else parent
