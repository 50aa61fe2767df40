// Linked into a test driver, this gives it a chain of dependencies.
#include "host.h"

extern "C" int fixture_outer();

EXPORT int fixture_needy() {
    return fixture_outer();
}
