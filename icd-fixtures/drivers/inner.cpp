// An ordinary library, which outer.cpp needs.
#include "host.h"

EXPORT int fixture_inner() {
    return 0;
}
