#include <CLI/CLI.hpp>

int main() {
  CLI::App app("A program");
  app.add_option("-f,--file")->description("A file")->required();
  app.add_flag("-v,--verbose");
  app.parse("-f a.txt -v -v");
  std::cout << app["--file"]->as<std::string>() << " " << app.count("--verbose") << "\n";
  try {
    app.parse("-v");
  } catch (const CLI::ParseError& error) {
    std::cout << error.what() << " " << error.get_exit_code() << "\n";
  }
}
