"""Getting a module to its users: projects for pip, wheels, and CMake."""
