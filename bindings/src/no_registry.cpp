// The files of `best` and its candidates register them as they load. The library calls them through
// headers instead, and with this definition the linker has no reason to take the registry.
#include "ladder/variant.hpp"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the registry's signature
void ladder::add_variant(Variant) {}
