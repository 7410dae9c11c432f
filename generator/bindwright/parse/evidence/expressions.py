"""What does an expression compute? Turns clang's cursors into the small language of `bindwright.evidence`.

All that is peculiar to C++, or to how libclang shows it, ends here, so that the analysis has few cases.
"""

import ctypes
from collections.abc import Callable, Sequence

from clang.cindex import Cursor, CursorKind

from bindwright.evidence import AN_ADDRESS, NOTHING, Callee, Node, Op, Shape, address_of
from bindwright.model import Kind, Type
from bindwright.parse import libclang
from bindwright.parse.evidence.callees import Callees
from bindwright.parse.evidence.forwarding import as_lambda, takes_visitor, with_constructor
from bindwright.parse.evidence.source_text import last_character
from bindwright.parse.libclang import children, lib


def _asking(name: str) -> Callable[[Cursor], int]:
    return ctypes.CFUNCTYPE(ctypes.c_int, Cursor)((name, lib))


_unary_operator = _asking("clang_getCursorUnaryOperatorKind")
_binary_operator = _asking("clang_getCursorBinaryOperatorKind")
_is_virtual_call = _asking("clang_Cursor_isDynamicCall")
has_global_storage = _asking("clang_Cursor_hasVarDeclGlobalStorage")

# In the order of libclang's enums.
_UNARY = ("", "x++", "x--", "++", "--", "&", "*", "+", "-", "~", "!", "real", "imaginary", "extension", "co_await")
_BINARY = ("", ".*", "->*", "*", "/", "%", "+", "-", "<<", ">>", "<=>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|")
_BINARY_OR_ASSIGNING = (*_BINARY, "&&", "||", "=", "*", "/", "%", "+", "-", "<<", ">>", "&", "^", "|", ",")

_FIRST_EXPRESSION, _FIRST_STATEMENT = CursorKind.UNEXPOSED_EXPR.value, CursorKind.UNEXPOSED_STMT.value
_FIELD, _MEMBER = CursorKind.FIELD_DECL.value, CursorKind.MEMBER_REF_EXPR.value
_WRAPPERS = libclang.kinds("UNEXPOSED_EXPR", "PAREN_EXPR")

ONE = Node(Op.NUMBER, value=1)
THIS = Node(Op.THIS)


def is_expression(cursor: Cursor) -> bool:
    return bool(_FIRST_EXPRESSION <= cursor._kind_id < _FIRST_STATEMENT)


def operands(cursor: Cursor) -> list[Cursor]:
    return [child for child in children(cursor) if _FIRST_EXPRESSION <= child._kind_id < _FIRST_STATEMENT]


def bound(node: Node, to: Shape) -> Node:
    """Return what initialises something of that shape."""
    return address_of(node) if to.type.is_reference else node


def is_passed_by_address(parameter: Shape) -> bool:
    return parameter.type.is_reference or parameter.type.kind is Kind.RECORD


def choice(condition: Node, then: Node, otherwise: Node, shape: Shape, operator: str = "?") -> Node:
    """An `assert` expands to a choice between nothing and the C library's report of a failure."""
    if otherwise.callee and otherwise.callee.name == "__assert_fail":
        return Node(Op.ASSERT, (condition,))
    if condition.op is Op.NUMBER and operator == "?":
        return then if condition.value else otherwise
    return Node(Op.IF, (condition, then, otherwise), shape, operator)


class ExpressionReader:
    """Reads the expressions of one body. `statement` reads the statements that an expression may hold."""

    def __init__(self, callees: Callees) -> None:
        self._callees, self._fields = callees, callees.fields
        self.shape_of = callees.fields.shape_of
        self.variables: dict[int | None, Node] = {}  # what each local name stands for, by its declaration
        self.called: dict[str, Callee] = {}  # by key
        self._declared = 0

    def declare(self, cursor: Cursor, *, is_parameter: bool = False) -> Node:
        """Number a variable, and return the node for its own storage, which for a reference holds an address."""
        shape = self.shape_of(cursor)
        if is_parameter and shape.type.kind is Kind.ARRAY:
            shape = self._fields.shape(shape.type.target.pointer())
        is_indirect = is_passed_by_address(shape) if is_parameter else shape.type.is_reference
        storage = Node(Op.VARIABLE, (), AN_ADDRESS if is_indirect else shape, self._declared)
        self._declared += 1
        self.variables[cursor.data[0]] = self._referent(storage, shape) if is_indirect else storage
        return storage

    def expression(self, cursor: Cursor) -> Node:
        while cursor._kind_id in _WRAPPERS:
            inner = operands(cursor)
            if len(inner) != 1:
                return Node(Op.UNKNOWN, self._all(inner), self.shape_of(cursor)) if inner else NOTHING
            cursor = inner[0]
        return _READERS.get(cursor._kind_id, ExpressionReader._unknown)(self, cursor)

    def statement(self, cursor: Cursor) -> Node:
        raise NotImplementedError

    def closure(self, cursor: Cursor) -> Node:
        raise NotImplementedError

    def member(self, pointer: Node, field: Cursor) -> Node:
        """Return the node for a field's own storage."""
        return Node(Op.MEMBER, (pointer,), self.shape_of(field), field=self._fields.field(field))

    def branches(self, written: Sequence[Cursor], read: Callable[[Cursor], Node]) -> tuple[Node, Node, Node]:
        """Read a condition and its one or two branches, but not a branch that a constant rules out."""
        test, then, *otherwise = written
        condition = read(test)
        # Clang gives `store(p) || true` a value too, so it is asked only of a condition that names no object.
        names_an_object = any(node.op is Op.VARIABLE or node.op is Op.THIS for node in condition.walk())
        known = None if names_an_object else libclang.evaluate(test)
        if not isinstance(known, int):
            return condition, read(then), read(otherwise[0]) if otherwise else NOTHING
        constant = Node(Op.NUMBER, value=known, line=condition.line)
        return constant, read(then) if known else NOTHING, read(otherwise[0]) if otherwise and not known else NOTHING

    def _all(self, cursors: Sequence[Cursor]) -> tuple[Node, ...]:
        return tuple(map(self.expression, cursors))

    def _referent(self, address: Node, shape: Shape) -> Node:
        return Node(Op.DEREFERENCE, (address,), self._fields.shape(shape.type.referent))

    def _unknown(self, cursor: Cursor) -> Node:
        return Node(Op.UNKNOWN, self._all(operands(cursor)), self.shape_of(cursor))

    def _constant(self, cursor: Cursor) -> Node:
        value = libclang.evaluate(cursor)
        return Node(Op.NUMBER, (), self.shape_of(cursor), value) if isinstance(value, int | float) else NOTHING

    def _name(self, cursor: Cursor) -> Node:
        declaration = lib.clang_getCursorReferenced(cursor)
        if local := self.variables.get(declaration.data[0]):
            return local
        shape = self.shape_of(cursor)
        may_be_constant = shape.type.is_number or shape.type.kind is Kind.ENUM
        constant = self._constant(cursor) if may_be_constant else NOTHING
        return Node(Op.GLOBAL, (), shape) if constant is NOTHING else constant

    def _object_of(self, member: Cursor) -> Node:
        """Return the pointer in `pointer->member`, however that was written."""
        written = operands(member)
        return self._pointer_to(written[0]) if written else THIS

    def _pointer_to(self, cursor: Cursor) -> Node:
        is_pointer = self.shape_of(cursor).type.kind in (Kind.POINTER, Kind.ARRAY)
        return self.expression(cursor) if is_pointer else address_of(self.expression(cursor))

    def _member(self, cursor: Cursor) -> Node:
        field = lib.clang_getCursorReferenced(cursor)
        if field._kind_id != _FIELD:
            return self._unknown(cursor) if libclang.is_null(field) else self._name(cursor)
        storage = self.member(self._object_of(cursor), field)
        return self._referent(storage, storage.shape) if storage.shape.type.is_reference else storage

    def _subscript(self, cursor: Cursor) -> Node:
        base, index = self._all(operands(cursor))
        return Node(Op.DEREFERENCE, (Node(Op.BINARY, (base, index), base.shape, "[]"),), self.shape_of(cursor))

    def _unary(self, cursor: Cursor) -> Node:
        operator, operand = _UNARY[_unary_operator(cursor)], self.expression(operands(cursor)[0])
        if operator == "extension":
            return operand
        if operator == "&":
            return Node(Op.CAST, (address_of(operand),), self.shape_of(cursor))
        if operator == "*":
            return Node(Op.DEREFERENCE, (operand,), self.shape_of(cursor))
        if operator.endswith(("++", "--")):
            op = Op.UPDATE_AFTER if operator.startswith("x") else Op.UPDATE
            return Node(op, (operand, ONE), operand.shape, operator[-1])
        return Node(Op.UNARY, (operand,), self.shape_of(cursor), operator)

    def _binary(self, cursor: Cursor) -> Node:
        operator, (first, second) = _BINARY_OR_ASSIGNING[_binary_operator(cursor)], operands(cursor)
        left = self.expression(first)
        if left.op is Op.NUMBER and operator == ("||" if left.value else "&&"):
            return left
        right = self.expression(second)
        if cursor._kind_id == CursorKind.COMPOUND_ASSIGNMENT_OPERATOR.value:
            return Node(Op.UPDATE, (left, right), left.shape, operator)
        if operator == "=":
            return Node(Op.ASSIGN, (left, right), left.shape)
        if operator == ",":
            return Node(Op.BLOCK, (left, right), right.shape)
        if operator in ("&&", "||"):
            branches = (right, NOTHING) if operator == "&&" else (NOTHING, right)
            return choice(left, *branches, self.shape_of(cursor), operator)
        return Node(
            Op.UNKNOWN if operator in (".*", "->*") else Op.BINARY, (left, right), self.shape_of(cursor), operator
        )

    def _conditional(self, cursor: Cursor) -> Node:
        return choice(*self.branches(operands(cursor), self.expression), self.shape_of(cursor))

    def _cast(self, cursor: Cursor) -> Node:
        operand, shape = self.expression(operands(cursor)[-1]), self.shape_of(cursor)
        # A cast to a reference names the same object, and one to a class is the call of a constructor.
        return operand if shape.type.kind is Kind.RECORD else Node(Op.CAST, (operand,), shape)

    def _aggregate(self, cursor: Cursor) -> Node:
        shape, values = self.shape_of(cursor), self._all(operands(cursor))
        if len(values) == 1 and shape.type.kind not in (Kind.RECORD, Kind.ARRAY):
            return values[0]
        # Libclang shows the list as written, without the constructors that it calls, so a member may point at a value.
        members = self._members(shape.type, len(values))
        values = tuple(
            address_of(value) if at < len(members) and self._refers(self._fields.shape(members[at]), value) else value
            for at, value in enumerate(values)
        )
        return Node(Op.AGGREGATE, values, shape)

    def _members(self, aggregate: Type, count: int) -> list[Type]:
        if aggregate.kind is Kind.ARRAY or aggregate.template in ("std::array", "std::initializer_list"):
            return [aggregate.target] * count
        layout = None if aggregate.is_standard else self._fields.layout(aggregate)
        return [field.type for field in layout.fields] if layout and not layout.bases else []

    @staticmethod
    def _refers(member: Shape, value: Node) -> bool:
        given = value.shape.type
        is_view_of_it = (
            given.kind is Kind.RECORD and member.type.kind is Kind.RECORD and not value.shape.carries_addresses
        )
        return member.type.is_reference or (is_view_of_it and bool(member.points_to))

    def _call(self, cursor: Cursor) -> Node:
        shape, callee = self.shape_of(cursor), self._callees.called(lib.clang_getCursorReferenced(cursor))
        if callee is None:
            parts = self._all(operands(cursor))
            is_elided_copy = len(parts) == 1 and shape.type.kind is Kind.RECORD and parts[0].shape.type == shape.type
            return parts[0] if is_elided_copy else Node(Op.UNKNOWN, parts, shape, "call")
        given = [lib.clang_Cursor_getArgument(cursor, at) for at in range(lib.clang_Cursor_getNumArguments(cursor))]
        this = self._this_of(cursor, callee, given)
        written = self._all(given)
        if callee.is_standard and given and takes_visitor(callee):
            written = (*written[:-1], self._visitor(given[-1], written[-1]))
        arguments = list(written)
        for at, parameter in enumerate(callee.parameters[: len(arguments)]):
            if is_passed_by_address(parameter):
                arguments[at] = address_of(arguments[at])
        returns_reference = self._callees.returns_reference(callee)
        result = AN_ADDRESS if returns_reference else shape
        call = Node(Op.CALL, (*this, *arguments), result, self._is_virtual(cursor, callee), callee=callee)
        if not callee.is_standard:
            self.called[callee.key] = callee
        elif (rewritten := with_constructor(call, written, self._callees)) is not call:
            call = rewritten
            self._note_calls(call)
        return Node(Op.DEREFERENCE, (call,), shape) if returns_reference else call

    def _visitor(self, cursor: Cursor, node: Node) -> Node:
        named = (lib.clang_getCursorReferenced(part) for part in (cursor, *libclang.descendants(cursor)))
        functions = filter(None, map(self._callees.called, named))
        is_function = node.op is Op.GLOBAL or (node.op is Op.CAST and node.parts[0].op is Op.ADDRESS)
        self._declared += 2
        parameters = (self._declared - 2, self._declared - 1)
        visitor = as_lambda(node, next(functions, None) if is_function else None, parameters, self._callees)
        self._note_calls(visitor)
        return visitor

    def _note_calls(self, made_up: Node) -> None:
        self.called |= {node.callee.key: node.callee for node in made_up.walk() if node.callee}

    def _is_virtual(self, call: Cursor, callee: Callee) -> bool:
        if not self._callees.can_be_overridden(callee):
            return False
        return callee.name.startswith("operator") or bool(_is_virtual_call(call))  # libclang says no of any operator

    def _this_of(self, call: Cursor, callee: Callee, given: list[Cursor]) -> tuple[Node, ...]:
        """Return the hidden first argument, if any. An operator has it among those `given`, and it is taken out."""
        if callee.owner is None:
            return ()
        if callee.is_constructor:
            return (NOTHING,)
        if len(given) > len(callee.parameters) and callee.name.startswith("operator"):
            return (address_of(self.expression(given.pop(0))),)
        member = operands(call)[0]
        while member._kind_id in _WRAPPERS and (inner := operands(member)):
            member = inner[0]
        return (self._object_of(member) if member._kind_id == _MEMBER else self._pointer_to(member),)

    def _new(self, cursor: Cursor) -> Node:
        shape, parts = self.shape_of(cursor), self._all(operands(cursor))
        made = shape.type.target.name if shape.type.parts else ""
        has_initialiser = bool(parts) and parts[-1].shape.type.name.partition("[")[0].strip() == made
        initialiser, others = (parts[-1], parts[:-1]) if has_initialiser else (NOTHING, parts)
        others = tuple(node for node in others if node.shape.type.name != "std::nothrow_t")
        if any(not node.shape.type.is_number for node in others):  # placement: the memory is someone else's
            return Node(Op.UNKNOWN, parts, shape)
        # `new int[n]` and `new int(n)` have the same children, and only the first ends with a bracket.
        is_array = bool(others) or last_character(cursor) == "]"
        return Node(Op.NEW, (initialiser, *others), shape, "delete[]" if is_array else "delete")


def _leaf(op: Op) -> Callable[[ExpressionReader, Cursor], Node]:
    return lambda reader, cursor: Node(op, (), reader.shape_of(cursor))


def _of_operands(op: Op) -> Callable[[ExpressionReader, Cursor], Node]:
    return lambda reader, cursor: Node(op, tuple(map(reader.expression, operands(cursor))))


_BY_NAME: dict[str, Callable[[ExpressionReader, Cursor], Node]] = {
    "INTEGER_LITERAL FLOATING_LITERAL CHARACTER_LITERAL CXX_BOOL_LITERAL_EXPR": ExpressionReader._constant,
    "CXX_UNARY_EXPR SIZE_OF_PACK_EXPR": ExpressionReader._constant,
    "GNU_NULL_EXPR CXX_NULL_PTR_LITERAL_EXPR": _leaf(Op.NULL),
    "STRING_LITERAL CXX_TYPEID_EXPR": _leaf(Op.GLOBAL),
    "CXX_THIS_EXPR": _leaf(Op.THIS),
    "DECL_REF_EXPR": ExpressionReader._name,
    "MEMBER_REF_EXPR": ExpressionReader._member,
    "ARRAY_SUBSCRIPT_EXPR": ExpressionReader._subscript,
    "UNARY_OPERATOR": ExpressionReader._unary,
    "BINARY_OPERATOR COMPOUND_ASSIGNMENT_OPERATOR": ExpressionReader._binary,
    "CONDITIONAL_OPERATOR": ExpressionReader._conditional,
    "CSTYLE_CAST_EXPR CXX_STATIC_CAST_EXPR CXX_DYNAMIC_CAST_EXPR CXX_CONST_CAST_EXPR": ExpressionReader._cast,
    "CXX_REINTERPRET_CAST_EXPR CXX_FUNCTIONAL_CAST_EXPR COMPOUND_LITERAL_EXPR": ExpressionReader._cast,
    "INIT_LIST_EXPR CXX_PAREN_LIST_INIT_EXPR": ExpressionReader._aggregate,
    "CALL_EXPR": ExpressionReader._call,
    "CXX_NEW_EXPR": ExpressionReader._new,
    "CXX_DELETE_EXPR": _of_operands(Op.DELETE),
    "CXX_THROW_EXPR": _of_operands(Op.THROW),
    "LAMBDA_EXPR": lambda reader, cursor: reader.closure(cursor),
    "StmtExpr": lambda reader, cursor: reader.statement(children(cursor)[0]),
}
_READERS = {kind: read for names, read in _BY_NAME.items() for kind in libclang.kinds(*names.split())}
