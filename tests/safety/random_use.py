"""Makes random calls, deletions and collections. Nothing may touch freed memory.

Any one step may be refused, since its objects are drawn blindly. But each must work sometimes, or it tests nothing.
"""

import copy  # noqa: F401 (the steps use it)
import functools
import gc
import importlib
import sys
from collections import Counter
from random import Random

from hypothesis import HealthCheck, settings, stateful
from hypothesis import strategies as st

bound = importlib.import_module(sys.argv[1])
worked = Counter()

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

    # Each field, and what may be assigned to it.
    FIELDS = {
        "leaf": ["b", "None"],
        "leaves": ["b", "[b]"],
        "named": ["b"],
        "maybe": ["b", "None"],
        "shared": ["b", "None"],
        "branch": ["b"],
        "branches": ["b", "[b]"],
        "unique": ["b", "None"],
        "owned": ["b", "[b]"],
        "visitor": ["b", "None"],
        "numbers": ["b"],
        "next": ["b", "None"],
    }
    START = ["bound.Tree()", "bound.Branch()", "bound.Leaf()", "Keen()"]
    READS = ["a.read()"]
    # Reading a field comes up twice as often, because it is what gives the other steps their objects.
    STEPS = [f"a.{name}" for name in FIELDS] * 2
    STEPS += [f"a.{name} = {value}" for name, values in FIELDS.items() for value in values]
    # Only a Keen accepts these, as Python attributes that can close a cycle. The rest must refuse them safely.
    UNCOUNTED = [f"a.{name} = {value}" for name in FIELDS for value in ("None", "[b]") if value not in FIELDS[name]]
    UNCOUNTED += ["a.tree = b"]
    STEPS += [
        "a.own()",
        "a.frozen()",
        "a.handle()",
        "a.take()",
        "bound.Watcher(a, 'w' * 30 + str(id(a)))",
        "a.append(1.0)",
    ]
    STEPS += ["a.callback = lambda leaf: leaf.read()", "a.put(b)", "type(a)(bound.Pointer(a))"]
    STEPS += ["a.callback = lambda leaf: (a, b) and 1", "a.callback = b.callback", "gc.collect(0)"]
else:
    READS = ["a.SerializeAsString()"]
    UNCOUNTED = []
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

READS += ["len(a)", "memoryview.tobytes(a)"]
CHOICES = STEPS + COMMON + START + UNCOUNTED
REFUSALS = (TypeError, ValueError, AttributeError, LookupError, BufferError, StopIteration)
REFUSED = object()


@functools.cache
def compiled(code):
    is_statement = " = " in code or code.startswith("del ")
    return compile(code, code, "exec" if is_statement else "eval")


def attempt(code, a=None, b=None):
    try:
        made = eval(compiled(code), globals() | {"a": a, "b": b})
    except REFUSALS:
        return REFUSED
    # A Keen takes any attribute and a memoryview has items of its own, with no help from the bindings.
    is_plain_python = type(a).__name__ == "Keen" or (type(a) is memoryview and code not in READS)
    worked[code] += not is_plain_python
    return made


class Use(stateful.RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.held = [eval(code) for code in START]

    def step(self, random):
        """Most objects do not suit most steps, so try a few."""
        code = random.choice(CHOICES)
        for _ in range(5):
            made = attempt(code, random.choice(self.held), random.choice(self.held))
            if made is not REFUSED:
                break
        return made

    @stateful.rule(seed=st.integers(), collects=st.booleans())
    def steps(self, seed, collects):
        random = Random(seed)
        for _ in range(400):
            made = self.step(random)
            if hasattr(made, "isNull") or isinstance(made, memoryview) or hasattr(made, "__next__"):
                self.held.append(made)
            if len(self.held) > 16:
                self.held.pop(random.randrange(len(self.held)))
        if collects:
            gc.collect(1)

    @stateful.invariant()
    def all_can_be_read_or_raise(self):
        for held in self.held:
            for code in READS:
                attempt(code, held)


quick = settings(
    max_examples=15,
    stateful_step_count=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
stateful.run_state_machine_as_test(Use, settings=quick)
never = sorted({code for code in STEPS + COMMON + START + READS if not worked[code]})
assert not never, f"always refused: {never}"
