import tm

config = tm.parse("[library]\nname = 'tea'\nsizes = [1, 2]\n[dependencies]\ncpp = 17")
print(config["library"]["name"].value_or(""))
print(config["dependencies"]["cpp"].value_or(0), config["library"]["sizes"][1].value[int]())
config.insert_or_assign("year", 2020)
print(config)
try:
    tm.parse("a = ")
except tm.parse_error as error:
    print(error.description())
