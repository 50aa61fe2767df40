// A layer that kills its process.
#include "host.h"

EXPORT int clGetLayerInfo() {
    __builtin_trap();
}
EXPORT int clInitLayer() {
    __builtin_trap();
}
