import nt

a, b = nt.ZZ(123456789), nt.power(nt.ZZ(2), 100)
print((a + 1) * (b + 1))
print(nt.GCD(a + 3, b), nt.NumBits(b), nt.ProbPrime(nt.ZZ(97)))
print(nt.conv[nt.ZZ, "const char*"]("99999999999999999999") % 7)
