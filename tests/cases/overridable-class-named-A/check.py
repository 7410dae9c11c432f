import case


class Sharp(case.A):
    def pitch(self):
        return 466


heard = case.listen(Sharp())
assert heard == 466, f"C++ heard {heard}"
