// Windows has none of these.

#include "os/confinement.h"

namespace icd::os {

Confinement confinement_of(const std::string& /*process*/) {
    return {};
}

Footprint own_footprint() {
    return {};
}

void take_label(const std::string& /*profile*/) {}

bool can_take_label(const std::string& /*profile*/) {
    return false;
}

DevicePolicyCopy::DevicePolicyCopy(uint64_t /*process*/) {}
DevicePolicyCopy::~DevicePolicyCopy() = default;
void DevicePolicyCopy::join() const {}

} // namespace icd::os
