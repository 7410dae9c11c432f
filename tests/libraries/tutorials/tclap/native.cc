#include <tclap/CmdLine.h>

int main() {
  TCLAP::CmdLine line("Greets", ' ', "0.9");
  TCLAP::ValueArg<std::string> name("n", "name", "Name to print", true, "homer", "string");
  line.add(name);
  TCLAP::SwitchArg reverse("r", "reverse", "Print it backwards", line, false);
  const char* arguments[] = {"greet", "-n", "ann", "-r"};
  line.parse(4, arguments);
  std::cout << name.getValue() << " " << reverse.getValue() << "\n";
}
