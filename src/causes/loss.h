// Finds what programs lose on this machine, and says whether a trial gave it back.
#pragma once

#include "model/finding.h"

namespace icd {

/// A device that programs should get and do not. It points into the facts.
struct Loss {
    Symptom symptom;
    const Driver* driver = nullptr;    ///< Null for a loss of a GPU or in a loader, and for a device of unknown origin.
    std::vector<const Gpu*> gpus = {}; ///< Those that are lost with it. Alike GPUs share one loss.
    const DeviceTest* test = nullptr;  ///< In which a device failed to compute.
    const Loader* loader = nullptr;    ///< In which drivers fail together,
    std::vector<const Driver*> company = {}; ///< and those drivers.

    /// The probe that shows it. A GPU's own loss has none, and gets a blank one.
    const Probe& failure() const;
    const Experiments& experiments() const;
    const Recording* recording() const { return failure().recording ? &*failure().recording : nullptr; }

    bool operator==(const Loss& other) const {
        return symptom == other.symptom && driver == other.driver && gpus == other.gpus && test == other.test &&
               loader == other.loader;
    }
};

using Losses = std::vector<Loss>;

/// All but those of the symptom NotOffered, which the rules for entries and loaders explain.
Losses losses_in(const Facts& facts);
Losses losses_in(const Facts& facts, const std::vector<DeviceTest>& tests);
/// Nothing if the driver lists all that it should.
std::optional<Loss> loss_in_listing(const Facts& facts, const Driver& driver);

/// The one definition of "it helped": whether this later probe has what was lost.
bool cures(const Loss& loss, const Probe& after);
/// The experiment with this purpose that cures it. Null if none does.
const Experiment* cure_by(const Loss& loss, std::string_view purpose);

/// Whether somebody is missing a device. A driver that has no hardware here, or is not in service, gets only the
/// trials that its vendor's row asks for.
bool is_felt(const Facts& facts, const Loss& loss);

LossRecord record_of(const Facts& facts, const Loss& loss);

} // namespace icd
