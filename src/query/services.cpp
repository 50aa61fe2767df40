#include "query/services.h"

namespace icd {

Strings unexamined_confinement(const Facts& facts) {
    if (!facts.service)
        return {};
    const Service& service = *facts.service;
    Strings fences;
    if (service.has_own_call_filter)
        fences.emplace_back("a seccomp filter");
    if (!service.security_label.empty())
        fences.push_back(format("the security label {}", service.security_label));
    if (!service.shares_device_policy &&
        (service.allowed_devices || (service.unit.empty() && service.has_own_files && !service.is_rootless)))
        fences.emplace_back("a device policy");
    if (!facts.process.extra_groups.empty())
        fences.emplace_back("fewer groups than you have");
    return fences;
}

} // namespace icd
