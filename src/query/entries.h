// Ties entries to the drivers that they name and the loaders that read them.
#pragma once

#include "model/facts.h"

namespace icd {

/// Of the programs that read this source.
const std::string& architecture_of(const Host& host, const EntrySource& source);
const EntrySource* source_of(const Facts& facts, const Entry* entry);
/// The loaders that read this source, now or when no variable is set.
std::vector<const Loader*> readers_of(const Facts& facts, const EntrySource& source);
/// Nothing if no ordinary user can change what a loader would load from these sources.
std::optional<Distrust> distrust_of_sources(const Facts& facts, const std::vector<size_t>& sources);
/// Whether the entry is meant for this driver, however badly it is written or named.
bool is_meant_for(const Entry& entry, const Driver& driver);
/// The first entry in service that is meant for this driver, in any place that a loader reads.
const Entry* registration_of(const Facts& facts, const Driver& driver);

/// The vendor whose container runtime will mount this library, where a container's image is examined.
const Vendor* mounted_at_start(const Facts& facts, const std::string& library);
/// The same, if this loader will then load it through this entry.
const Vendor* awaited_through(const Facts& facts, const Loader& loader, const Entry& entry);
/// The ids of all such vendors.
Strings awaited_by(const Facts& facts, const Loader& loader);

} // namespace icd
