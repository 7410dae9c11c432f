#pragma once
namespace demo {
struct Late {
  int hour = 11;
};
}  // namespace demo
