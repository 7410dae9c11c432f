import cl


def square(x, y, s):
    return [cl.IntPoint(x, y), cl.IntPoint(x + s, y), cl.IntPoint(x + s, y + s), cl.IntPoint(x, y + s)]


c, solution = cl.Clipper(), []
c.AddPaths([square(0, 0, 10)], cl.ptSubject, True)
c.AddPaths([square(5, 5, 10)], cl.ptClip, True)
assert c.Execute(cl.ctIntersection, solution, cl.pftNonZero, cl.pftNonZero)
assert sorted((p.X, p.Y) for p in solution[0]) == [(5, 5), (5, 10), (10, 5), (10, 10)] and cl.Area(solution[0]) == 25
