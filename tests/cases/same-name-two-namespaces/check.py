import case

assert case.screen.Point is not case.world.Point and not hasattr(case, "Point")
assert case.screen.dims() == 2 and case.world.dims() == 3
assert case.screen.Default == 96 and case.world.Default == 1000
assert case.world.Point().x == 1 and case.world.Point().z == 3
assert case.which(case.screen.Point()) == 10
assert case.which(case.world.Point()) == 20
