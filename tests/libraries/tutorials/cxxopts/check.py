import co

options = co.Options("prog", "A program")
options.add_options()("d,debug", "Debug")("i,integer", "A number", co.value[int]())(
    "f,file", "A file", co.value[str]().default_value("a.txt")
)
result = options.parse(["prog", "-d", "-i", "7"])
assert result.count("debug") == 1 and result["integer"].as_[int]() == 7 and result["file"].as_[str]() == "a.txt"
