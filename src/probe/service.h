// Finds out, from outside it, what confines a service beyond its account and files.
#pragma once

#include "model/facts.h"
#include "probe/unit_settings.h"

namespace icd {

struct DescribedService {
    Service service;
    std::string label_to_take; ///< Its AppArmor profile, where the probes can take that on.
    Strings properties = {};   ///< What a transient unit needs, to be like its own.
};

DescribedService describe_process(uint64_t process, double seconds);
/// Throws UsageError if there is no such unit, of the system's or of this user's.
DescribedService describe_unit(const std::string& name, double seconds);

/// Adds the service to the facts, with how its drivers' nodes look from here.
void add_service(Service service, Facts& facts, const std::vector<DeviceTest>& more_tests = {});
/// Adds the unit or the sandbox that icd-doctor itself was started in, if any.
void add_own_service(Facts& facts);

} // namespace icd
