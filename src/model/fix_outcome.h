// Holds what `fix --write` did, what it held back, and how the machine stands afterwards.
#pragma once

#include "model/edit.h"
#include "model/examination.h"
#include "model/verification.h"

namespace icd {

/// A driver or layer that must not be put in service, and what was seen when it was. Indices are into the facts before.
struct Veto {
    enum Reason {
        FailsInCompany,
        KillsLoader,
        LayerFails,
        CostsDevices, ///< Seen only after the edits.
        ComputesWrongly,
        SpoilsKernels, ///< Of another driver.
    };

    Reason reason;
    std::optional<size_t> driver = {};
    std::string layer = {};
    size_t loader = 0;                ///< Of the trial.
    std::vector<size_t> company = {}; ///< The smallest set of drivers that does it.
    Probe probe = {};
    Strings devices = {}; ///< Those that were lost or failed.

    bool covers(const Registration& registration) const {
        return driver ? driver == registration.driver : layer == registration.text;
    }
};

/// A repair that the system would not allow.
struct RefusedRepair {
    Repair repair;
    std::string path;
    std::string error;
};

/// All the repairs were reversed, since it is not known which of them cost these devices.
struct Rollback {
    std::string path;
    Strings devices;
    bool added_a_driver = false;
};

struct FixOutcome {
    Facts before = {};
    Examination after = {};
    Plan made = {};
    Verification proof = {};
    std::vector<Veto> vetoes = {};
    std::vector<RefusedRepair> refusals = {};
    std::optional<Rollback> rollback = {};
    std::vector<Repair> held_back = {}; ///< By any of those three.
    Strings remarks = {};
};

} // namespace icd
