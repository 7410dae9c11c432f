import gc
import sys

import case


class Echo(case.Observer):
    def __init__(self, button):
        super().__init__()
        self.button = button

    def hear(self):
        return self.button.id()


class Mine(case.Button):
    pass


TIES = [
    lambda button: button.on_click(button.id),
    lambda button: button.on("press", lambda: button.id()),
    lambda button: button.share(Echo(button)),
    lambda button: button.own(Echo(button)),
]
for make in (case.Button, Mine, case.Both, case.shared_button):
    for tie in TIES:
        held = make()
        tie(held)
        gc.collect()
        assert (case.alive, held.id()) == (1, 7)
        del held
        gc.collect()
        assert case.alive == 0, make

# The destructor can still call back. What that raises is reported, and does not end the process.
calls, unraisable = [], []
sys.unraisablehook = lambda details: unraisable.append(details.exc_type)


def closing(button):
    button.on_close = lambda: (calls.append(1), button.id())


closing(case.Button())
gc.collect()
case.Button().on_close = lambda: 1 / 0
assert (case.alive, calls, unraisable) == (0, [1], [ValueError, ZeroDivisionError])

# A callback that C++ has copied elsewhere keeps its object.
button = case.Button()
button.on_click(button.id)
button.publish()
del button
gc.collect()
assert case.call_elsewhere() == 7
case.elsewhere = None
gc.collect()
assert case.alive == 0
