// Holds all the facts of one run, as `--save` keeps them.
#pragma once

#include "model/facts.h"
#include "model/verification.h"

namespace icd {

struct Snapshot {
    std::string release; ///< Of the icd-doctor that took it.
    std::string time;
    bool redacted = false;
    Facts facts;
    Strings group_names;           ///< Of the process's groups. Looking them up is too slow for every scan.
    std::vector<DeviceTest> tests; ///< If `verify` took it.
    std::vector<size_t> deviceless = {};
    bool bypassed_loader = false;
    Strings people = {}; ///< The accounts that its strings name, so that they can be hidden on another machine.
};

} // namespace icd
