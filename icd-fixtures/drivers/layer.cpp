// A layer that does nothing, unless its settings tell it to misbehave.
#include "host.h"
#include "settings.h"

EXPORT int clGetLayerInfo() {
    fixture::misbehave("at_load");
    return -1; // A loader passes over a layer that declines.
}
EXPORT int clInitLayer() {
    return clGetLayerInfo();
}
