import case

assert case.read("42") == 42 and case.write(7) == "7!"
