namespace demo {
int elsewhere(int number) { return number + 1; }
}  // namespace demo
