import case
from pytest import raises

for base in (case.Widget, case.Dial):

    class Loud(base):
        def paint(self, what):
            return super().paint(what).upper()

    assert Loud().draw() == "<WIDGET>"

with raises(TypeError, match="protected"):
    case.Widget().paint(1)
assert case.Dial().id() == 2
