import case

r = case.Ruler(10)
assert r.scaled(4) == 40
assert case.Ruler.version() == 3 and r.unit == 10
