import case

assert case.Offset is case.Point and case.Point.__name__ == "Point"
assert case.Author is case.Person and case.Person.__name__ == "Person"
