"""What does a body say? Turns its statements, and a constructor's initialisers, into `bindwright.evidence` nodes."""

from collections.abc import Callable, Iterator

from clang.cindex import Cursor, CursorKind
from msgspec.structs import replace

from bindwright.evidence import AN_ADDRESS, NOTHING, Body, Node, Op, Shape, address_of
from bindwright.model import Kind
from bindwright.parse import libclang
from bindwright.parse.evidence.callees import CONSTRUCTOR, Callees, parameters_of
from bindwright.parse.evidence.expressions import (
    ONE,
    THIS,
    ExpressionReader,
    bound,
    choice,
    has_global_storage,
    is_expression,
    operands,
)
from bindwright.parse.evidence.source_text import line_of, site_of
from bindwright.parse.libclang import children, lib

_BODIES = libclang.kinds("COMPOUND_STMT", "CXX_TRY_STMT", "UNEXPOSED_STMT")
_COROUTINE_BODY = CursorKind.UNEXPOSED_STMT.value
_DECLARATIONS = libclang.kinds("DECL_STMT", "VAR_DECL")
_VARIABLES = libclang.kinds("VAR_DECL", "UNEXPOSED_DECL")  # the second is a structured binding
_BINDING, _PARAMETER = CursorKind.UNEXPOSED_DECL.value, CursorKind.PARM_DECL.value
_FIELD_NAME, _CAPTURE = CursorKind.MEMBER_REF.value, CursorKind.VARIABLE_REF.value


def read_body(definition: Cursor, callees: Callees) -> Body | None:
    """Return None if there is nothing to read, as in a template that was not instantiated."""
    if libclang.is_invalid(definition):
        return None
    try:
        return _BodyReader(callees).read(definition)
    except (IndexError, ValueError, RecursionError):  # a tree with errors in it lacks children, and one may be too deep
        return None


def _decision(condition: Node, then: Node, otherwise: Node) -> Node:
    """`if (!p || n == 0) return;` becomes two tests, so that each way out has one reason."""
    only = then.parts[0] if then.op is Op.BLOCK and len(then.parts) == 1 else then
    if condition.op is Op.IF and condition.value == "||" and only.op in (Op.RETURN, Op.THROW):
        first, _, second = condition.parts
        return _decision(first, then, _decision(second, then, otherwise))
    return choice(condition, then, otherwise, Shape())


class _BodyReader(ExpressionReader):
    def __init__(self, callees: Callees) -> None:
        super().__init__(callees)
        self._result = Shape()

    def read(self, function: Cursor) -> Body | None:
        parts, parameters = children(function), parameters_of(function)
        written = next((part for part in reversed(parts) if part._kind_id in _BODIES), None)
        is_constructor = libclang.kind(function) == CONSTRUCTOR
        if written is None and not (is_constructor and not parameters and lib.clang_CXXMethod_isDefaulted(function)):
            return None
        shapes = tuple(map(self.shape_of, parameters))
        if written is not None and written._kind_id == _COROUTINE_BODY:
            return Body(shapes, (), site_of(function), is_coroutine=True)
        for parameter in parameters:
            self.declare(parameter, is_parameter=True)
        self._result = self._fields.shape(self._fields.types.read(lib.clang_getCursorResultType(function)))
        statements = list(self._initialisers(function, parts, shapes)) if is_constructor else []
        initialisers = len(statements)
        if written is not None:
            block = self.statement(written)
            statements += block.parts if block.op is Op.BLOCK else [block]
        return Body(shapes, tuple(statements), site_of(function), initialisers, tuple(self.called.values()))

    def statement(self, cursor: Cursor) -> Node:
        if is_expression(cursor):
            node = replace(self.expression(cursor))  # a copy, as some nodes are shared
        else:
            node = replace(_READERS.get(cursor._kind_id, _BodyReader._block)(self, cursor))
        node.line = node.line or line_of(cursor)
        return node

    def _initialisers(self, constructor: Cursor, parts: list[Cursor], shapes: tuple[Shape, ...]) -> Iterator[Node]:
        owner = lib.clang_getCursorType(lib.clang_getCursorSemanticParent(constructor))
        bases = {self.shape_of(base).type.name: base for base in libclang.bases(owner)}
        fields = {libclang.name(field): field for field in libclang.fields(owner)}
        for name, part in zip([constructor, *parts], parts, strict=False):
            if not is_expression(part):
                continue
            if name._kind_id == _FIELD_NAME:
                fields.pop(libclang.name(name), None)
                yield self._field_initialiser(lib.clang_getCursorReferenced(name), part)
            elif (value := self.expression(part)).callee and value.callee.is_constructor:
                bases.pop(value.callee.scope, None)
                yield replace(value, parts=(THIS, *value.parts[1:]), line=line_of(part))
        # Libclang shows only the initialisers that are written, and the others may store `this` too.
        # A constructor that `using Base::Base` brings in has no written parameters, and passes its arguments on.
        is_inherited = all(part._kind_id != _PARAMETER for part in parts)
        for base in bases.values():
            yield from self._base_initialiser(base, constructor, shapes if is_inherited else ())
        for field in fields.values():
            yield from (self._field_initialiser(field, value) for value in operands(field)[-1:])

    def _base_initialiser(self, base: Cursor, constructor: Cursor, passed_on: tuple[Shape, ...]) -> Iterator[Node]:
        for method in libclang.methods(lib.clang_getCanonicalType(lib.clang_getCursorType(base))):
            is_default = not passed_on and lib.clang_CXXConstructor_isDefaultConstructor(method)
            callee = self._callees.called(method) if libclang.kind(method) == CONSTRUCTOR else None
            if callee and (is_default or callee.parameters == passed_on):
                self.called[callee.key] = callee
                arguments = (Node(Op.VARIABLE, (), AN_ADDRESS, at) for at in range(len(passed_on)))
                yield Node(Op.CALL, (THIS, *arguments), callee=callee, line=line_of(constructor))

    def _field_initialiser(self, field: Cursor, written: Cursor) -> Node:
        storage, value = self.member(THIS, field), self.expression(written)
        callee = value.callee
        if callee and callee.is_constructor and not callee.is_standard and storage.shape.type.kind is Kind.RECORD:
            return replace(value, parts=(address_of(storage), *value.parts[1:]), line=line_of(written))
        return Node(Op.ASSIGN, (storage, bound(value, storage.shape)), storage.shape, line=line_of(written))

    def _block(self, cursor: Cursor) -> Node:
        return Node(Op.BLOCK, tuple(map(self.statement, children(cursor))))

    def _declarations(self, cursor: Cursor) -> Node:
        return Node(
            Op.BLOCK, tuple(self._variable(child) for child in children(cursor) if child._kind_id in _VARIABLES)
        )

    def _variable(self, cursor: Cursor, value: Node | None = None) -> Node:
        if value is None:
            initialiser = libclang.initializer(cursor)
            value = NOTHING if initialiser is None else self.expression(initialiser)
        shape = self.shape_of(cursor)
        if has_global_storage(cursor) == 1:
            return Node(Op.ASSIGN, (Node(Op.GLOBAL, (), shape), bound(value, shape)), shape)
        storage = self.declare(cursor)
        if cursor._kind_id == _BINDING:  # each name is taken for the whole
            names = (child for child in children(cursor) if child._kind_id == _BINDING)
            self.variables |= {name.data[0]: self.variables[cursor.data[0]] for name in names}
        return Node(Op.ASSIGN, (storage, bound(value, shape)), storage.shape)

    def _leading_declarations(self, cursor: Cursor) -> tuple[list[Node], list[Cursor]]:
        """Split `if (auto x = f(); x)` and its like into the declarations and the rest."""
        declarations, rest = [], children(cursor)
        while rest[0]._kind_id in _DECLARATIONS:
            declarations.append(self.statement(rest.pop(0)))
        return declarations, rest

    def _if(self, cursor: Cursor) -> Node:
        before, rest = self._leading_declarations(cursor)
        if len(rest) == 4:  # it starts with a statement that declares nothing
            before.append(self.statement(rest.pop(0)))
        decision = _decision(*self.branches(rest, self.statement))
        return Node(Op.BLOCK, (*before, decision)) if before else decision

    def _while(self, cursor: Cursor) -> Node:
        before, rest = self._leading_declarations(cursor)
        condition, body, _ = self.branches(rest, self.statement)
        return Node(Op.BLOCK, (*before, Node(Op.LOOP, (condition, body, NOTHING))))

    def _do(self, cursor: Cursor) -> Node:
        body, condition = map(self.statement, children(cursor))
        runs_once = condition.op is Op.NUMBER and not condition.value
        if runs_once and not any(node.op in (Op.BREAK, Op.CONTINUE) for node in body.walk()):
            return body
        return Node(
            Op.LOOP, (ONE, Node(Op.BLOCK, (body, choice(condition, NOTHING, Node(Op.BREAK), Shape()))), NOTHING)
        )

    def _for(self, cursor: Cursor) -> Node:
        *head, body = map(self.statement, children(cursor))
        # Libclang leaves out the parts of the head that are empty, so those that are there are told by their form.
        start = head.pop(0) if head and (len(head) >= 3 or head[0].op in (Op.BLOCK, Op.ASSIGN)) else NOTHING
        has_step = len(head) >= 2 or (head and head[0].op in (Op.UPDATE, Op.UPDATE_AFTER))
        step = head.pop() if has_step else NOTHING
        return Node(Op.BLOCK, (start, *head[:-1], Node(Op.LOOP, (head[-1] if head else ONE, body, step))))

    def _for_each(self, cursor: Cursor) -> Node:
        *_, variable, written, body = children(cursor)
        items = self.expression(written)
        address = Node(Op.ELEMENT, (address_of(items),), items.shape)
        element = Node(Op.DEREFERENCE, (address,), self._fields.shape(self.shape_of(variable).type.referent))
        each = Node(Op.BLOCK, (self._variable(variable, element), self.statement(body)))
        return Node(Op.LOOP, (NOTHING, each, NOTHING))

    def _switch(self, cursor: Cursor) -> Node:
        before, rest = self._leading_declarations(cursor)
        *head, cases = map(self.statement, rest)
        return Node(Op.BLOCK, (*before, *head[:-1], choice(head[-1], Node(Op.SOME, cases.parts), NOTHING, Shape())))

    def _try(self, cursor: Cursor) -> Node:
        attempt, *handlers = map(self.statement, children(cursor))
        return Node(Op.SOME, (attempt, *handlers), value="try")

    def _return(self, cursor: Cursor) -> Node:
        return Node(Op.RETURN, tuple(bound(self.expression(value), self._result) for value in operands(cursor)))

    def closure(self, cursor: Cursor) -> Node:
        parts, shape = children(cursor), self.shape_of(cursor)
        # A capture such as `[p = q]` declares a variable, whose value is what the closure holds.
        named = (lib.clang_getCursorReferenced(part) for part in parts if part._kind_id == _CAPTURE)
        starts = [self._variable(variable) for variable in named if variable.data[0] not in self.variables]
        first_own = self._declared
        parameters = [self.declare(part, is_parameter=True) for part in parts if part._kind_id == _PARAMETER]
        outer_result, self._result = self._result, Shape()
        body = self.statement(parts[-1])
        self._result = outer_result
        captured = tuple(self._captured(body, first_own, cursor))
        numbers = tuple(range(first_own, first_own + len(parameters)))
        return Node(Op.BLOCK, (*starts, Node(Op.LAMBDA, (body, *captured), shape, numbers)), shape)

    def _captured(self, body: Node, first_own: int, closure: Cursor) -> Iterator[Node]:
        """Yield what a closure holds. Libclang does not list `[=]` and `[&]`, but the closure's fields tell them."""
        held = [self.shape_of(field).type for field in libclang.fields(lib.clang_getCursorType(closure))]
        referred = {type.target.name for type in held if type.kind is Kind.REFERENCE}
        used = {node.value for node in body.walk() if node.op is Op.VARIABLE}
        for name in self.variables.values():
            number = (name.parts[0] if name.parts else name).value
            if isinstance(number, int) and number < first_own and number in used:
                yield address_of(name) if name.shape.type.name in referred else name
        if any(node.op is Op.THIS for node in body.walk()):
            yield THIS


_BY_NAME: dict[str, Callable[[_BodyReader, Cursor], Node]] = {
    "DECL_STMT": _BodyReader._declarations,
    "VAR_DECL": _BodyReader._variable,
    "IF_STMT": _BodyReader._if,
    "WHILE_STMT": _BodyReader._while,
    "DO_STMT": _BodyReader._do,
    "FOR_STMT": _BodyReader._for,
    "CXX_FOR_RANGE_STMT": _BodyReader._for_each,
    "SWITCH_STMT": _BodyReader._switch,
    "CXX_TRY_STMT": _BodyReader._try,
    "RETURN_STMT": _BodyReader._return,
    "BREAK_STMT": lambda reader, cursor: Node(Op.BREAK),
    "CONTINUE_STMT": lambda reader, cursor: Node(Op.CONTINUE),
    "GOTO_STMT INDIRECT_GOTO_STMT": lambda reader, cursor: Node(Op.GOTO),
}
_READERS = {kind: read for names, read in _BY_NAME.items() for kind in libclang.kinds(*names.split())}
