#include <NTL/ZZ.h>

int main() {
  NTL::ZZ a(123456789), b = NTL::power(NTL::ZZ(2), 100);
  std::cout << (a + 1) * (b + 1) << "\n";
  std::cout << NTL::GCD(a + 3, b) << " " << NTL::NumBits(b) << " " << NTL::ProbPrime(NTL::ZZ(97)) << "\n";
  std::cout << NTL::conv<NTL::ZZ>("99999999999999999999") % 7 << "\n";
}
