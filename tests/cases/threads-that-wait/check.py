import faulthandler
import os
import subprocess
import sys
import threading
import time

import case

faulthandler.dump_traceback_later(300, exit=True)


def on_threads(count, work):
    threads = [threading.Thread(target=work) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


latch = case.Latch()
threading.Timer(0.05, latch.open).start()
latch.wait()

bus, heard = case.Bus(), []
bus.on(lambda: heard.append(time.sleep(0.001)))
on_threads(2, lambda: [bus.emit() for _ in range(20)])
assert len(heard) == 40

# The bus still holds its callback, which is no reason for a plain class to release the GIL.
log = case.Log()
on_threads(4, lambda: [log.add("x" * 100) for _ in range(20_000)])
assert log.count() == 80_000
bus.on(None)


class Mine(case.Worker):
    def step(self):
        pass


for _ in range(20):
    worker = Mine()
    worker.start()
    time.sleep(0.002)
    del worker

# The callback fails while the main thread is in a call that has nothing to do with it.
reported, unraisable = case.Latch(), []
sys.unraisablehook = lambda report: (unraisable.append(report.exc_type), reported.open())
case.later(lambda: (time.sleep(0.05), 1 / 0))
reported.wait()
assert unraisable == [ZeroDivisionError]

IN_AN_OVERRIDE = """
class Mine(case.Worker):
    def step(self): time.sleep(0.001)
worker = Mine()
worker.start()
"""
IN_A_DAEMON = """
def work():
    while True: case.call(lambda: time.sleep(0.001))
threading.Thread(target=work, daemon=True).start()
"""
for still_running in IN_AN_OVERRIDE, IN_A_DAEMON:
    code = f"import case, threading, time\n{still_running}\ntime.sleep(0.05)"
    # What such a thread holds can never be freed.
    subprocess.run([sys.executable, "-c", code], check=True, env=os.environ | {"ASAN_OPTIONS": "detect_leaks=0"})
