#include <string>

struct Item {
  std::string text = std::string(40, 'x');
};
struct Slot {
  Item* item = nullptr;
};
inline void fill(Slot* slot, Item* item) { slot->item = item; }

struct Book {
  struct Cursor {
    long read() const { return book->first.text.size(); }
    const Book* book = nullptr;
  };
  void start(Cursor* out) const { out->book = this; }
  void rewind(Cursor& cursor) const { cursor.book = this; }
  Item first;
};
