#include <cwchar>
#include <memory>
#include <ostream>

struct Page {
  int number = 3;
  std::ostream& write(std::ostream& out) const { return out << number; }
  operator unsigned char() const { return 1; }
  operator long() const { return 1L << 40; }
  operator float() const { return 0.5f; }
  operator double() const { return 0.1; }
};
inline std::auto_ptr<Page> open() { return std::auto_ptr<Page>(new Page); }
inline int close(std::auto_ptr<Page> page) { return page->number; }

inline const wchar_t* title(bool has_one) { return has_one ? L"caf\u00e9" : nullptr; }
inline long width(const wchar_t* text = L"four") { return text ? std::wcslen(text) : -1; }
inline char16_t last(const char16_t* text, int length) { return text[length - 1]; }

// Older compilers accept this while nothing instantiates it, and libclang does not.
#if !defined(__clang__) ? __GNUC__ < 14 : __clang_major__ > 18
template <class T>
struct Frozen {
  void thaw() { size = 0; }
  const int size;
};
#endif
