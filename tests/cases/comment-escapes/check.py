import case

assert (case.quotes(), case.backslashes(), case.terminators(), case.markers()) == (1, 2, 3, 4)
assert case.accents() == '\u00b5m "q" \\25'


def intact(f, word, text):
    return word in f.__doc__ and text in f.__doc__


assert intact(case.quotes, "Answers", 'Answers "yes"')
assert intact(case.terminators, "Survives", ')" and )doc" and """')
assert intact(case.markers, "Template", "{{ name }} and {% if x %}")
assert intact(case.accents, " in ", "Gr\u00f6\u00dfe in \u00b5m, \u6e29\u5ea6")
