"""Makes random calls, deletions and collections. Anything may raise; nothing may touch freed memory."""

import copy
import gc
import importlib
import sys
from random import Random

from hypothesis import HealthCheck, settings, stateful
from hypothesis import strategies as st

bound = importlib.import_module(sys.argv[1])

# In each step, `a` and `b` are objects that earlier steps gave.
COMMON = [
    "copy.copy(a)",
    "a[0]",
    "a[-1]",
    "a.pop()",
    "a.pop(0)",
    "a.clear()",
    "a.append(b)",
    "a.insert(0, b)",
    "iter(a)",
]
COMMON += ["next(a)", "a[0] = b", "a[1] = b", "del a[0]", "a.reverse()", "a.extend(a)", "memoryview(a)", "a.close()"]
if bound.__name__ == "zoo":

    class Keen(bound.Visitor):
        def visit(self, leaf):
            self.leaf = leaf
            return 1

    FIELDS = [
        "leaf",
        "leaves",
        "named",
        "maybe",
        "shared",
        "branch",
        "branches",
        "unique",
        "owned",
        "visitor",
        "numbers",
        "next",
    ]
    START = ["bound.Tree()", "bound.Branch()", "bound.Leaf()", "Keen()"]
    STEPS = [form.format(name) for name in FIELDS for form in ("a.{}", "a.{}", "a.{} = b", "a.{} = None", "a.{} = [b]")]
    STEPS += [
        "a.own()",
        "a.frozen()",
        "a.handle()",
        "a.take()",
        "bound.Watcher(a, 'w' * 30 + str(id(a)))",
        "a.append(1.0)",
    ]
    STEPS += ["a.callback = lambda leaf: leaf.read()", "a.put(b)", "type(a)(bound.Pointer(a))"]
    STEPS += ["a.callback = lambda leaf: (a, b) and 1", "a.tree = b", "b.callback = a.callback", "gc.collect(0)"]
else:
    START = [
        "bound.TrackableObjectGraph()",
        "bound.TensorProto()",
        "bound.TensorProtoVector(2)",
        "bound.protobuf.Arena()",
    ]
    STEPS = [
        "a.add_nodes()",
        "a.add_children()",
        "a.mutable_nodes()",
        "a.nodes()",
        "a.nodes(0)",
        "a.mutable_children()",
    ]
    STEPS += ["a.mutable_tensor_shape()", "a.tensor_shape()", "a.add_dim()", "a.mutable_dim()", "a.add_float_val(1)"]
    STEPS += [
        "a.mutable_float_val()",
        "a.Clear()",
        "a.clear_nodes()",
        "a.clear_tensor_shape()",
        "a.Swap(b)",
        "a.put(b)",
    ]
    STEPS += [
        "a.CopyFrom(b)",
        "a.MergeFrom(copy.copy(b))",
        "a.release_tensor_shape()",
        "a.set_allocated_tensor_shape(b)",
    ]
    STEPS += [
        "a.ParseFromString(b.SerializeAsString())",
        "a.New(b)",
        "a.Reset()",
        "a.set_name('n' * 40)",
        "a.resize(5)",
    ]

REFUSALS = (TypeError, ValueError, AttributeError, LookupError, BufferError, StopIteration)


def attempt(code, **names):
    is_statement = " = " in code or code.startswith("del ")
    try:
        return (exec if is_statement else eval)(code, globals() | names)
    except REFUSALS:
        return None


class Use(stateful.RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.held = [attempt(code) for code in START]

    @stateful.rule(seed=st.integers(), collects=st.booleans())
    def steps(self, seed, collects):
        random = Random(seed)
        for _ in range(400):
            made = attempt(
                random.choice(STEPS + COMMON + START), a=random.choice(self.held), b=random.choice(self.held)
            )
            if hasattr(made, "isNull") or isinstance(made, memoryview) or hasattr(made, "__next__"):
                self.held.append(made)
            if len(self.held) > 16:
                self.held.pop(random.randrange(len(self.held)))
        if collects:
            gc.collect(1)

    @stateful.invariant()
    def all_can_be_read_or_raise(self):
        for held in self.held:
            for code in ("a.read()", "a.SerializeAsString()", "len(a)", "bytes(a) if type(a) is memoryview else 0"):
                attempt(code, a=held)


assert copy.copy(attempt(START[1])) is not None
quick = settings(
    max_examples=15,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
stateful.run_state_machine_as_test(Use, settings=quick)
