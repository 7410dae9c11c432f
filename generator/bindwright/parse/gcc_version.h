// Has libclang, which says that it is GCC 4.2, give the version of the GCC that will compile the module.
#include <features.h>

// The C library goes on seeing 4.2, or it would use types and attributes that clang lacks.
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) ((major) < 4 || ((major) == 4 && (minor) <= 2))

#undef __GNUC__
#undef __GNUG__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#define __GNUC__ BINDWRIGHT_GCC_MAJOR
#define __GNUG__ BINDWRIGHT_GCC_MAJOR
#define __GNUC_MINOR__ BINDWRIGHT_GCC_MINOR
#define __GNUC_PATCHLEVEL__ BINDWRIGHT_GCC_PATCH
