// Says what each loader loads and offers.
#pragma once

#include "model/facts.h"

namespace icd {

const Loader* default_loader(const Facts& facts);
/// It is part of the examined program, and cannot be run without that.
bool is_built_in(const Facts& facts, const Loader& loader);
/// The same file, as another examination found it.
const Loader* same_loader(const Facts& facts, const Loader& loader);
/// The one driver to blame for a loader's death: it is alone in the set, or its answers are absurd.
const Driver* culprit_of(const Facts& facts, const Conflict& conflict);
/// The drivers that the rules say this loader loads from these sources, in its order.
std::vector<const Driver*> loaded_from(const Facts& facts, const Loader& loader, const std::vector<size_t>& sources);
/// Whether the rules say that some entry hangs or crashes it.
bool meets_fatal_entry(const Facts& facts, const Loader& loader);
/// Measured where the loader ran, and from the rules where it did not.
bool loader_offers(const Facts& facts, const Loader& loader, const Driver& driver);
/// Whether programs that use the default loader get any device.
bool any_device_offered(const Facts& facts);
/// A device that programs get from the default loader.
struct UsableDevice {
    const Driver* driver;
    const Platform* platform;
    const Device* device;
};

std::vector<UsableDevice> usable_devices(const Facts& facts);

/// Whether every one of these drivers that works alone is in the listing.
bool lists_all_of(const Probe& listing, const std::vector<const Driver*>& drivers);

} // namespace icd
