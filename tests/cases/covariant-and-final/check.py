import case


class Fine(case.Saw):
    def price(self):
        return 99

    def token(self):
        return case.Token(5)

    def label(self):
        return "fine" * 20

    def me(self):
        return self

    def clone(self):
        return Fine()


def honoured_or_refused(base, name, call):
    """An override that C++ cannot see must not be accepted in silence."""
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            made = type("Sub", (base,), {name: lambda self: 77})()
    except (TypeError, Warning):
        return True
    return call(made) == 77


assert case.Saw().me().teeth == 24 and case.Tool.me(case.Saw()).teeth == 24 and case.Saw().clone().teeth == 24
assert case.weigh(Fine()) == 2 and case.cost(Fine()) == 99
assert case.token_of(Fine()) == 5 and case.label_of(Fine()) == "fine" * 20
assert case.cost_of_clone(Fine()) == 99
assert case.cost(case.Axe()) == 30 and case.cost(case.Sealed()) == 10
assert honoured_or_refused(case.Saw, "weight", case.weigh)
assert honoured_or_refused(case.Axe, "price", case.cost)
