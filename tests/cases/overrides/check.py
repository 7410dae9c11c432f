import gc
import weakref

import case
from pytest import raises


class Mine(case.Handler):
    def step(self):
        return 7

    def label(self):
        return "mine"

    def depth(self, n):
        return 10 + super().depth(n)

    def fill(self, event, count):
        event.n, self.event = 20, event
        return count + 1

    def quiet(self):
        raise KeyError("late")


mine = Mine()
assert mine.run() == "mine7" and case.depth(mine) == 32 and case.fill(mine) == 22
with raises(ValueError, match="no longer valid"):
    mine.event.n = 1
with raises(KeyError, match="late"):
    case.quiet(mine)
with raises(NotImplementedError, match="step"):
    type("Lazy", (case.Handler,), {})().run()
with raises(TypeError, match="will not do"):
    type("Wrong", (case.Handler,), {"step": lambda self: "x"})().run()
with raises(TypeError):
    case.Handler()
owner, watched = case.Owner(), weakref.ref(mine)
owner.held = mine
del mine
gc.collect()
assert owner.run() == "mine7" and owner.take() is not None and watched() is None
owner.held = Mine()
watched = weakref.ref(owner.held)
del owner
assert watched() is None
