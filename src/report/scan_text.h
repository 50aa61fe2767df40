// Shows the GPUs, drivers and loaders of `scan`.
#pragma once

#include "model/examination.h"
#include "report/page.h"

namespace icd {

/// GPUs, drivers and loaders; on a verbose page, entries and the places searched too.
void show_inventory(Page& page, const Facts& facts, const Findings& findings);
void show_verdict(Page& page, const Facts& facts, const Findings& findings);

/// "ocl-icd 2.3.2", "NVIDIA CUDA".
std::string title_of(const Loader& loader);
/// "ok", "disabled", or the codes of its findings.
std::string verdict_on(const Entry& entry, const Findings& findings);
/// Those that the loader was seen to list, or would by the rules.
std::vector<const Driver*> drivers_seen(const Facts& facts, const Loader& loader);

/// Those that the loader gets through a bridge.
std::vector<const Driver*> drivers_bridged(const Facts& facts, const Loader& loader);

/// Its first sentence.
std::string verdict_on(const Facts& facts, const Findings& findings);

} // namespace icd
