import threading

import case
from pytest import raises

assert case.in_thread(threading.get_native_id) not in (0, threading.get_native_id())
with raises(ZeroDivisionError):
    case.in_thread(lambda: 1 // 0)
seen, worker = [], case.Worker()
worker.start(lambda: seen.append(1))
del worker
assert seen == [1]
case.at_exit = lambda: None
threading.Thread(target=lambda: [case.nap() for _ in range(999)], daemon=True).start()
