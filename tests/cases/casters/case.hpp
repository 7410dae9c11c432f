// Types with a pybind11 caster convert through it.
#pragma once
#include <chrono>
#include <complex>
namespace demo {
inline std::chrono::milliseconds twice(std::chrono::milliseconds time) { return 2 * time; }
inline std::complex<double> square(const std::complex<double>& z) { return z * z; }
struct Celsius { double degrees; };
inline Celsius warmer(Celsius t) { return {t.degrees + 1}; }
}
