import case


def raised(f, *args):
    try:
        f(*args)
    except Exception as e:
        return e


assert isinstance(raised(case.item, 3), IndexError) and "no such item" in str(raised(case.item, 3))
assert isinstance(raised(case.Port, -1), ValueError)
assert "bad token" in str(raised(case.parse))
assert raised(case.legacy) is not None
assert case.item(2) == 20
