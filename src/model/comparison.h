// Holds what `diff` finds between two snapshots.
#pragma once

#include "model/finding.h"

namespace icd {

/// A device that programs get from the default loader.
struct OfferedDevice {
    std::string platform;
    std::string name;
    std::string pci_address;
    std::string driver_product;
};

/// One setting that is not as it was. Nothing stands for absent.
struct Difference {
    enum Kind { Device, Driver, Module, Kernel, Gpu, Node, Loader, Entry, Variable, Account, Limit, System, Option };

    Kind kind;
    std::string subject;
    std::optional<std::string> before;
    std::optional<std::string> after;
};

struct Slowdown {
    std::string device;
    Rate before;
    Rate after;
};

struct Comparison {
    std::vector<OfferedDevice> lost;
    std::vector<OfferedDevice> gained;
    std::vector<Difference> differences; ///< The likeliest causes first.
    std::vector<Slowdown> slowdowns;
    Findings losses;       ///< For what is lost or slowed.
    Findings new_findings; ///< The errors and warnings that the older snapshot lacks.
    Findings ended;        ///< Those that the newer one lacks.
};

} // namespace icd
