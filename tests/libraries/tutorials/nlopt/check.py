import math

import nl


def objective(x, grad):
    if len(grad):
        grad[0], grad[1] = 0.0, 0.5 / math.sqrt(x[1])
    return math.sqrt(x[1])


def cubic(a, b):
    def constraint(x, grad):
        if len(grad):
            grad[0], grad[1] = 3 * a * (a * x[0] + b) ** 2, -1.0
        return (a * x[0] + b) ** 3 - x[1]

    return constraint


opt = nl.opt(nl.LD_MMA, 2)
opt.set_lower_bounds([-math.inf, 0])
opt.set_min_objective(objective)
opt.set_xtol_rel(1e-4)
opt.add_inequality_constraint(cubic(2, 0), 1e-8)
opt.add_inequality_constraint(cubic(-1, 1), 1e-8)
x = opt.optimize([1.234, 5.678])
assert abs(opt.last_optimum_value() - 0.54433104762009021) < 1e-12 and abs(x[0] - 0.33333333469334681) < 1e-12
