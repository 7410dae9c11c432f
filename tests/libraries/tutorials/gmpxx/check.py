import contextlib

import gx

c = gx.mpz_class(1234) + gx.mpz_class("-5678")
assert str(c) == "-4444" and str(gx.abs(c)) == "4444"
assert str(gx.mpq_class(1, 3) + gx.mpq_class(1, 6)) == "1/2"
with contextlib.suppress(TypeError, OverflowError):
    assert str(gx.mpz_class(10**30)) == str(10**30)
