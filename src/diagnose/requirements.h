// Declares the rules for what a health check asks for.
#pragma once

#include "model/examination.h"
#include "model/requirement.h"
#include "model/verification.h"

namespace icd {

/// The devices of one platform.
struct Offering {
    Supplier supplier;
    std::vector<Device> devices = {};
};

using Listing = std::vector<Offering>;

Listing devices_of(const Driver& driver);

/// What the default loader offers, less the devices that failed their kernel.
Listing offered_devices(const Facts& facts);
Listing devices_that_passed(const Facts& facts, const Verification& verification);

bool is_met(const Requirement& requirement, const Listing& listing);

/// For one that is not met. `of_scan` are the findings that may say why a device is missing.
Finding describe_unmet(const Facts& facts, const Requirement& requirement, const Listing& listing,
                       const Findings& of_scan);

/// For a known vendor's id, where no such driver is installed.
Finding describe_absent_driver(const Facts& facts, const std::string& id, const Findings& of_scan);

} // namespace icd
