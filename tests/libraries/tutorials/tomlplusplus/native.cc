#include <toml++/toml.h>

#include <iostream>

int main() {
  toml::table config = toml::parse("[library]\nname = 'tea'\nsizes = [1, 2]\n[dependencies]\ncpp = 17");
  std::cout << config["library"]["name"].value_or(std::string()) << "\n";
  std::cout << config["dependencies"]["cpp"].value_or(0) << " " << *config["library"]["sizes"][1].value<int>() << "\n";
  config.insert_or_assign("year", 2020);
  std::cout << config << "\n";
  try {
    config = toml::parse("a = ");
  } catch (const toml::parse_error& error) {
    std::cout << error.description() << "\n";
  }
}
