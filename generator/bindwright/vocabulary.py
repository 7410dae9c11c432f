"""The words of a table's rows, which the planner writes and the runtime reads.

This is their only definition. A member's word is its name in lower case, and the runtime's C++ enums and their
words are rendered from these classes by templates/vocabulary.h.j2. To add a flag, add a member here.
"""

from enum import Enum, Flag, auto
from functools import cache


class TableKind(Enum):
    """How the runtime treats a type. Those up to STRING_VIEW travel in the slot itself, and the rest by address."""

    VOID = auto()
    NOTHING = auto()  # has the one value None, as std::monostate does
    BOOL = auto()
    CHAR = auto()
    INT = auto()
    FLOAT = auto()
    WIDE = auto()  # an integer of 128 bits, whose upper half is in the slot's `n`
    LONG_FLOAT = auto()  # a `long double`, as the sum of the slot's `d` and of a second double in its `n`
    SLICE = auto()  # Python's, as a start and a length
    COMPLEX = auto()  # only as the element of a buffer
    ENUM = auto()
    C_STRING = auto()
    STRING_VIEW = auto()
    STRING = auto()
    TEXT = auto()  # any other class that is made from a pointer and a size
    CLASS = auto()
    SEQUENCE = auto()
    SPAN = auto()
    MAPPING = auto()
    SET = auto()
    OPTIONAL = auto()
    VARIANT = auto()
    TUPLE = auto()
    UNIQUE = auto()
    SHARED = auto()
    FUNCTION = auto()
    CASTER = auto()
    CALLABLE = auto()  # a Python object that C sees only as a `void*`
    NAMESPACE = auto()


class Builtin(Enum):
    """The types that need no table: each has its key, its kind and its size in bytes."""

    VOID = "void", TableKind.VOID, 1
    NOTHING = "nothing", TableKind.NOTHING, 1
    BOOL = "bool", TableKind.BOOL, 1
    CHAR = "char", TableKind.CHAR, 1
    CHAR16 = "char16", TableKind.CHAR, 2
    CHAR32 = "char32", TableKind.CHAR, 4
    I8 = "i8", TableKind.INT, 1, True
    I16 = "i16", TableKind.INT, 2, True
    I32 = "i32", TableKind.INT, 4, True
    I64 = "i64", TableKind.INT, 8, True
    U8 = "u8", TableKind.INT, 1
    U16 = "u16", TableKind.INT, 2
    U32 = "u32", TableKind.INT, 4
    U64 = "u64", TableKind.INT, 8
    I128 = "i128", TableKind.WIDE, 16, True
    U128 = "u128", TableKind.WIDE, 16
    F32 = "f32", TableKind.FLOAT, 4
    F64 = "f64", TableKind.FLOAT, 8
    LONG_FLOAT = "flong", TableKind.LONG_FLOAT, 16
    SLICE = "index_range", TableKind.SLICE, 0
    C64 = "c64", TableKind.COMPLEX, 8
    C128 = "c128", TableKind.COMPLEX, 16
    C_STRING = "cstr", TableKind.C_STRING, 0
    STRING_VIEW = "strview", TableKind.STRING_VIEW, 0
    STRING = "string", TableKind.STRING, 0
    CALLABLE = "callable", TableKind.CALLABLE, 0

    def __init__(self, key: str, kind: TableKind, size: int, signed: bool = False) -> None:
        self.key, self.kind, self.size, self.signed = key, kind, size, signed


OWN_KEY = "Self"  # in a row, the key of the table that the row is in
ROOT_KEY = "."  # of the module itself
HANDLE_KEY = "void_p"  # of the class that wraps a `void*`
MEMORY_KEY = "bytes_of_object"  # of the view that the Pointer API gives of an object's memory
MODULE_SLOT = -1  # among the slots of keepers and adopters


class Verb(Enum):
    """What a row adds to a class or module."""

    DEF = auto()  # a free or static function
    METHOD = auto()
    INIT = auto()
    INIT_SUBCLASS = auto()  # constructs the overrider that stands behind a Python subclass
    GET = auto()  # reads a property
    SET = auto()  # writes the property or variable of the row before
    VARIABLE = auto()  # is read on every access
    CONSTANT = auto()  # is read once, at import
    VALUE = auto()  # a literal
    ENUMERATOR = auto()
    ALIAS = auto()
    SUPPORT = auto()  # a method from runtime/python/, which is imported when it is first used
    SKIPPED = auto()  # names that are not bound, and whose AttributeError says why


class Operation(Enum):
    """A row that starts with `@`: a thunk that the runtime itself calls on a type."""

    NEW = auto()  # default-constructs
    MAKE = auto()  # constructs from parts; of a set or map, an empty one with the comparator of another
    COPY = auto()
    MOVE = auto()
    ASSIGN = auto()  # moves one object into another
    TYPE = auto()  # gives the type_info and the size
    DYNAMIC = auto()  # gives the most derived object and its type_info
    SHARE = auto()
    JOIN = auto()  # gives the shared_ptr that an object knows itself to be in, if any
    RETAIN = auto()  # adds a reference to an object that counts its own
    CATCH = auto()  # followed by the built-in exception that the class derives from
    ARRAY = auto()  # `new T[n]`
    SIZE = auto()
    AT = auto()
    SET = auto()
    APPEND = auto()
    SINK = auto()  # moves the last items to an index
    SWAP = auto()  # exchanges the items at two addresses
    ERASE = auto()
    CLEAR = auto()
    DATA = auto()
    RESIZE = auto()
    RESERVE = auto()
    CAPACITY = auto()
    EACH = auto()  # visits every part
    FIND = auto()
    GET = auto()
    RELEASE = auto()
    LOAD = auto()
    CAST = auto()
    REACH = auto()  # visits the Python objects that one field holds; a class may have several
    # Reports the memory that one field owns; a class may have several. It is followed by `points` if that memory can
    # hold pointers, and by the names that contracts know the field by. With no thunk, the field cannot be searched.
    STORAGE = auto()
    CONVERT = auto()  # a conversion operator, followed by its signature; a class may have several
    ENTRY = auto()  # gives the C function that the entry points of a function pointer type lead to
    ADDRESS = auto()  # of a bound function of this pointer type, whose scope and name follow; there may be several
    BEGINS_WITH = auto()  # followed by the key of the struct that is this one's first field; it has no thunk
    TO_ARRAY = auto()  # describes an object's memory in a `bwrt::Array`
    FROM_ARRAY = auto()  # makes an object over the memory that one describes
    DESTROY = auto()
    DESTRUCT = auto()  # ends an object that is in a room
    DESTROY_ARRAY = auto()
    DESTROY_SUBCLASS = auto()
    UNLOAD = auto()  # frees what LOAD made
    BASE = auto()  # followed by the base's key
    VIRTUAL_BASE = auto()  # likewise
    DOWNCAST = auto()  # likewise


# These take a bare pointer in place of slots. Casts return one too.
DELETERS = frozenset(
    {Operation.DESTROY, Operation.DESTRUCT, Operation.DESTROY_ARRAY, Operation.DESTROY_SUBCLASS, Operation.UNLOAD}
)
CASTS = frozenset({Operation.BASE, Operation.VIRTUAL_BASE, Operation.DOWNCAST})


class Supplement(Enum):
    """A row that starts with `+`: a thunk for one slot of the function in the row before."""

    DEFAULT = auto()  # makes the default argument
    DELETER = auto()  # frees the result or output
    ENTRY = auto()  # as the operation, where this function pointer's own parameters say more than its type does
    INSTANCE = auto()  # followed by the template arguments by which a subscript chooses it; it has no thunk


class Setting(Enum):
    """A `word=value` after a type's key."""

    LINK = auto()  # the slot of this buffer's count
    LEAST = auto()  # the shortest buffer that will do
    ARITY = auto()  # how many arguments C++ passes to this callback
    DEFAULT = auto()  # a literal
    # The next four are lists, joined by `+`.
    KEEPERS = auto()  # the slots of what keeps it, or MODULE_SLOT; by default, the call's object or else the module
    ADOPTER = auto()  # the one slot that takes it over
    FIELDS = auto()  # those that it MOVES or POINTS_INTO, if not just any
    SHIFTS = auto()  # those of them whose elements may change places
    # These are for messages. Each is `'function/key'`, and names the rule that would override a fact.
    INFERRED = auto()  # what invalidates it
    OPEN = auto()  # that it is kept, though nothing shows that C++ stores it


class UseFlag(Flag):
    """Of a type in one place: a parameter, a result or an element."""

    REF = auto()  # by reference
    PTR = auto()  # by pointer, so None is null
    CONST = auto()  # read-only
    NON_NULL = auto()  # None is refused
    BYTES = auto()  # strings become bytes
    TEXT_KEYS = auto()  # ... but not the keys of a mapping
    OUT = auto()  # not passed, but returned
    IN_OUT = auto()  # passed and returned
    HIDDEN = auto()  # not passed
    OPTIONAL = auto()  # a parameter that may be left out
    NONE_IS_DEFAULT = auto()  # a callback's result, for which None means a default-constructed value
    KEEP = auto()  # C++ may store it
    LENDS = auto()  # the result may point into it
    POINTEES = auto()  # with KEEP or LENDS: that is true only of what it points to
    LENDS_POINTEES = auto()  # a `self` of which the result needs only what it points to
    IF_STORED = auto()  # with KEEP: only if the keeper's fields point into it after the call
    IN_FIELDS = auto()  # with KEEP: only for as long as they do
    RELEASES = auto()  # the call may overwrite the pointers in its fields
    UNKEEPS = auto()  # the call undoes one keeping of it
    DEPENDS = auto()  # a result or output that needs what LENDS to it, even if its type shows no pointer
    CONSUMED = auto()  # C++ takes ownership
    MOVED = auto()  # C++ moves from it
    OWNED = auto()  # Python takes ownership
    MAYBE_OWNED = auto()  # with OWNED: only if the thunk leaves a length other than 0 in the slot
    PROVISIONAL = auto()  # with OWNED: until it is passed to a call that MAY_TAKE it
    DELETABLE = auto()  # a borrowed result that Python frees if it is asked to
    MAY_TAKE = auto()  # C++ may take ownership
    ADOPTED = auto()  # C++ takes ownership, and it is borrowed from then on
    POINTS_INTO = auto()  # a result in storage that a field of `self` owns
    MOVES = auto()  # the call may move or free the storage of its fields
    INVALIDATES = auto()  # the call invalidates what it lent
    DESTROYED = auto()  # the call destroys it
    BUFFER = auto()  # a pointer to several values; with OUT or IN_OUT, to one number that Python sees as a number
    TEXT = auto()  # with BUFFER: a `str` will do, and so will `bytes`, because C++ only reads it
    MAY_COPY = auto()  # with BUFFER: a read-only one is copied, for C++ to point to the copy
    ONLY_CALLED = auto()  # a function pointer that C++ has dropped when the call returns
    COUNTS_BYTES = auto()  # its count is of bytes, not of elements
    NULLABLE = auto()  # None will do, whatever its count says
    TAG = auto()  # the class itself is the argument
    SELF = auto()  # never written: the runtime sets it on the parameter named `self`
    COUNT = auto()  # if it is left out, it is the length of the buffers that link to it
    SIZED = auto()  # text whose length is passed too
    COPIED = auto()  # a reference from C++ whose value Python copies
    DETACHED = auto()  # a result that keeps nothing alive, or a `self` that no result keeps


class CallFlag(Flag):
    """Of a function."""

    STATIC = auto()  # shares its name with methods, and takes no object
    VIRTUAL = auto()
    OPERATOR = auto()  # a mismatch gives NotImplemented
    IMPLICIT = auto()  # a converting constructor
    NO_GIL = auto()
    MAY_WAIT = auto()  # releases the GIL if the library starts threads, and C++ holds a Python callback
    NO_EXCEPT = auto()  # an exception cannot pass through it
    IN_ROOM = auto()  # its thunk constructs the result where slot 0 points, or on the heap if that is null
    NEXT = auto()  # the __next__ of an iterator
    FIELD = auto()
    BY_OFFSET = auto()  # a field whose row has an offset, not a thunk
    CHOSEN = auto()  # only a subscript reaches it
    BRACES = auto()  # a constructor that C++ would use for `{a, b}`
    CONTAINS = auto()  # a `__contains__`, for which a mismatch means to iterate
    # The runtime itself does these two, so their rows have no thunk.
    BY_FIELDS = auto()  # constructs with no arguments, and then assigns the fields that were given
    THROUGH_ITEM = auto()  # `obj[key] = value` as `obj[key].assign(value)`


class TypeFlag(Flag):
    """Of a table."""

    READ_ONLY = auto()  # none of its views can be written
    PRIVATE = auto()  # unknown to other modules
    POINTS = auto()  # can hold a pointer or view
    HANDLE = auto()  # trivially copyable, and holds a pointer
    TRIVIAL = auto()
    SCOPED = auto()
    SIGNED = auto()  # never written: the runtime sets it on integers and enums
    STABLE = auto()  # growing it moves no element
    LINKED = auto()  # no change to it moves an element, and indexing it takes linear time
    STANDARD = auto()  # a container of the standard library
    FIXED = auto()  # its length never changes
    MUTATES = auto()  # has members that invalidate what it lent
    LOCKS = auto()  # has a mutex or the like, so another thread may be changing its fields
    ITERATION = auto()  # what `__iter__` gives
    ROOMS = auto()  # the objects that Python makes go inside their wrappers
    HEAP = auto()  # C++ may delete its objects, or those of a derived class
    DESTRUCTOR_WAITS = auto()  # as a call's NO_GIL
    DESTRUCTOR_MAY_WAIT = auto()  # as a call's MAY_WAIT
    VIRTUAL_DESTRUCTOR = auto()
    EXCEPTION = auto()
    IMPORTED = auto()
    CUSTOM_DELETER = auto()
    UNNAMED = auto()  # not an attribute of any scope
    POINTER_API = auto()
    THREADS = auto()  # of the module: the library starts threads
    PATH = auto()
    WIDE = auto()
    WEAK = auto()
    FUNCTION_POINTER = auto()  # of a FUNCTION
    OPEN = auto()  # of a CLASS: it stands for a pointer to values of its one part, of which nothing gives the number
    FILE = auto()  # C's, so an open Python file will do


class Held(Enum):
    """What a REACH operation found in a field. The value is the part that it passes to `bwrt::visit`."""

    CALLABLE = 0
    SHARED_POINTER = 1
    OVERRIDER = 2


@cache
def word(member: Enum) -> str:
    return member.name.lower()
