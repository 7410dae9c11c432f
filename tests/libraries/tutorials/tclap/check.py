import tc

line = tc.CmdLine("Greets", " ", "0.9")
name = tc.ValueArg[str]("n", "name", "Name to print", True, "homer", "string")
line.add(name)
reverse = tc.SwitchArg("r", "reverse", "Print it backwards", line, False)
line.parse(4, ["greet", "-n", "ann", "-r"])
print(name.getValue(), int(reverse.getValue()))
