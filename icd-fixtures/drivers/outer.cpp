// An ordinary library, which needy.cpp needs.
#include "host.h"

extern "C" int fixture_inner();

EXPORT int fixture_outer() {
    return fixture_inner();
}
