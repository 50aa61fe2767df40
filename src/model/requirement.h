// Holds what `--require` asks of the devices.
#pragma once

#include "model/opencl.h"

namespace icd {

/// The driver of a device, as far as a requirement asks.
struct Supplier {
    std::string product;
    std::string release; ///< Empty where only the device tells.

    std::string release_of(const Device& device) const {
        return release.empty() ? device.text("CL_DRIVER_VERSION") : release;
    }
};

struct Term {
    enum Kind { Type, Fp64, Images, Extension, Version, Memory, Driver, Release };

    Kind kind;
    std::string spelling;  ///< As it was typed.
    std::string text = {}; ///< The extension, the version or the driver.
    uint64_t number = 0;   ///< The type's bit, or bytes.

    bool is_met_by(const Device& device, const Supplier& supplier = {}) const;
};

struct Requirement {
    std::vector<Term> terms;
    uint64_t count = 1;

    /// The type that a term names, or zero.
    uint64_t device_type() const;
};

} // namespace icd
