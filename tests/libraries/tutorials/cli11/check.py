import cli

app = cli.App("A program")
app.add_option("-f,--file").description("A file").required()
app.add_flag("-v,--verbose")
app.parse("-f a.txt -v -v")
print(app["--file"].as_[str](), app.count("--verbose"))
try:
    app.parse("-v")
except cli.ParseError as error:
    print(error, error.get_exit_code())
