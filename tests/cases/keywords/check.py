import case
from pytest import raises

# The first call of a function takes another path than the later ones.
for _ in range(2):
    label = case.Label(bold=True, text="a")
    assert (label.text, label.size, label.bold) == ("a", 10, True) and label.grow(times=3).size == 13
    assert case.Label.grow(by=2, self=label) is label and label.size == 15
    assert (case.area(side=2), case.area(height=2, width=3), case.area(radius=1.0), case.area(radius=1)) == (4, 6, 3, 3)
    assert case.spread(**{"".join(["static", "_part"]): 5}) == 3
for wrong in (lambda: case.area(2, side=2), lambda: case.area(width=2), lambda: label.grow(1, by=1)):
    with raises(TypeError):
        wrong()
