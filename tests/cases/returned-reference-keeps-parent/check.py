import gc

import case

car = case.Car()
car.front().power = 10
car.rear().power = 5
assert car.power() == 15
by_ref, by_ptr = car.front(), case.Car().rear()
del car
gc.collect()
assert case.Car.alive() == 2 and by_ref.power == 10 and by_ptr.power == 90
del by_ref, by_ptr
gc.collect()
assert case.Car.alive() == 0
