"""What every built module contains: C++ in src/ and include/, and Python in python/."""
