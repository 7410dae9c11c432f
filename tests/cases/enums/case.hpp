// A value with no enumerator still round-trips.
#pragma once
namespace demo {
enum Flag { Read = 1, Write = 2 };
enum class Level : unsigned char { Low, High = 200 };
enum class Id : long {};
inline Flag both() { return Flag(Read | Write); }
inline int bits(Flag flag) { return flag; }
inline Level odd() { return Level(7); }
inline int number(Level level = Level::High) { return int(level); }
inline Level operator|(Level a, Level b) { return Level(int(a) | int(b)); }
inline Id after(Id id) { return Id(long(id) + 1); }
}
