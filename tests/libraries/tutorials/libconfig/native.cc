#include <iostream>
#include <libconfig.h++>
using namespace libconfig;

int main() {
  Config config;
  config.readString("name = \"Shop\"; books = ({ title = \"Tea\"; price = 2.5; qty = 4; });");
  std::cout << config.lookup("name").c_str() << "\n";
  Setting& root = config.getRoot();
  Setting& books = root["books"];
  for (int i = 0; i < books.getLength(); ++i) {
    std::string title;
    bool found = books[i].lookupValue("title", title);
    std::cout << found << " " << title << " " << double(books[i]["price"]) << " " << int(books[i]["qty"]) << "\n";
  }
  root.add("port", Setting::TypeInt) = 8080;
  std::cout << int(config.lookup("port")) << "\n";
  try {
    config.lookup("missing");
  } catch (const SettingNotFoundException& error) {
    std::cout << error.getPath() << "\n";
  }
  try {
    Config().readString("a = ;");
  } catch (const ParseException& error) {
    std::cout << error.getLine() << " " << error.getError() << "\n";
  }
}
