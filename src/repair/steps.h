// Chooses, of all that the findings advise, the steps that `fix --all` may carry out.
#pragma once

#include "model/examination.h"

namespace icd {

struct CureStep {
    Advice advice;      ///< It has a cure.
    std::string reason; ///< The summary of its finding.

    Cure cure() const { return advice.cure.value_or(RestartMachine{}); }
    /// "install mesa-opencl-icd". No two different steps have the same.
    std::string title() const;
};

/// In order, each once. Names and values are those of our own tables, or are checked against them.
std::vector<CureStep> steps_in(const Examination& examination);

/// Whether this is a known driver's switch for its devices, with a value that can name no file.
bool reveals_devices(const std::string& variable, const std::string& value);

} // namespace icd
