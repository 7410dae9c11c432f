import array

import mu

a, p = array.array("d", [1.0]), mu.Parser()
p.DefineVar("a", a)
p.DefineFun("MySqr", lambda x: x * x)
p.SetExpr("MySqr(a) * 2 + min(10, a)")
for value, want in [(1, 3), (3, 21), (20, 810)]:
    a[0] = value
    assert p.Eval() == want
