import case

assert case.read(case.Both()) == case.read(case.Virtualised()) == case.Hiding().n == 5 and case.Both().count() == 3
assert type(case.known()) is type(case.hidden()) is case.Round and case.hidden().radius == 2
assert not isinstance(case.Hiding(), case.Plain)
case.Shape.made = 4
assert case.made() == case.Round().made == 4


class Two(case.Padding, case.Plain):
    def __init__(self):
        case.Padding.__init__(self)
        case.Plain.__init__(self)


assert case.read(Two()) == 5 and Two().pad == 1
