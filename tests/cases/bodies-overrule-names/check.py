import gc
import weakref

import case


def raises(kind, call, *arguments):
    try:
        call(*arguments)
    except kind:
        return True
    return False


assert case.advance(case.Phase.Run) is case.Phase.Done
assert case.sum_points([1.0] * 6, 2) == 6.0
assert raises((TypeError, ValueError), case.sum_points, [1.0] * 6, 3)

client = case.Client()
client.set_retry(case.Policy())
client.set_retry(case.Policy())
assert case.Policy.alive == 1
del client
case.obtain()
assert case.Policy.alive == 0

assert case.ById()[7] == 14
assert raises(IndexError, lambda: case.Bits()[100])


def callback(n):
    return n + 1


watched = weakref.ref(callback)
assert case.once(callback) == 2
del callback
gc.collect()  # a free-threaded Python frees a global function only then
assert watched() is None

assert case.halve(8) == 4 and raises(ValueError, case.halve, 3)
