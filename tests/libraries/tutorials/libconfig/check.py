import lc

config = lc.Config()
config.readString('name = "Shop"; books = ({ title = "Tea"; price = 2.5; qty = 4; });')
print(config.lookup("name").c_str())
root = config.getRoot()
books = root["books"]
for i in range(books.getLength()):
    found, title = books[i].lookupValue("title", "")
    print(int(found), title, float(books[i]["price"]), int(books[i]["qty"]))
root.add("port", lc.Setting.TypeInt).assign(8080)
print(int(config.lookup("port")))
try:
    config.lookup("missing")
except lc.SettingNotFoundException as error:
    print(error.getPath())
try:
    lc.Config().readString("a = ;")
except lc.ParseException as error:
    print(error.getLine(), error.getError())
