import case

assert (case.green().code(), case.row().size(), case.quiet().kind()) == (7, 4, 2)
assert case.tag_t.__name__ == "tag_t"
assert case.Offset is case.Point and case.Point.__name__ == "Point"
