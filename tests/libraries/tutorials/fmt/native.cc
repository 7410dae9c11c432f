#include <fmt/format.h>

#include <cstdio>

int main() {
  std::puts(fmt::format("The answer is {}.", 42).c_str());
  std::puts(fmt::format("I'd rather be {1} than {0}.", "right", "happy").c_str());
  std::puts(fmt::format("{:>8.2f}|{:#x}", 3.14159, 255).c_str());
  std::puts(fmt::to_string(2.5).c_str());
  try {
    std::puts(fmt::format(fmt::runtime("{:d}"), "text").c_str());
  } catch (const fmt::format_error& error) {
    std::puts(error.what());
  }
}
