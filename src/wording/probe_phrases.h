// Turns what a probe saw into words. Nothing reads these words back.
#pragma once

#include "model/finding.h"

namespace icd {

/// "CL_OUT_OF_HOST_MEMORY (-6)".
std::string error_name(int error);
/// "read", "to_device".
std::string_view name_of(Operation operation);
/// Completes "while ...".
std::string describe(const Step& step);
/// These two complete "the driver ...".
std::string_view describe(Quirk quirk);
std::string describe(const std::vector<Oddity>& oddities);
std::string describe(const KernelFault& fault);

/// "was killed by SIGSEGV while listing platforms".
std::string describe_death(const Probe& probe);
/// Why a probe of this library gave no listing: it was not run, did not load, or died. Empty if it finished.
std::string why_unanswered(const Probe& probe, const Library& library = {});
/// The step at which a driver gave up, and its error.
std::string how_it_declined(const Probe& probe);
/// A clause, whatever the ending: "it was killed by SIGSEGV while listing platforms", "it lists no device".
std::string how_listing_ended(const Probe& probe, const Library& library = {});
std::string why_kernels_failed(const Probe& probe);
/// What to know before trusting the rates.
Strings remarks_on(const Measurement& measurement);

/// "NVIDIA H100", "NVIDIA H100 (8 of them)".
std::string devices_phrase(const Probe& probe, const std::string& otherwise);
/// The last lines that a driver printed.
Details own_words(const std::string& output, const std::string& heading = "It printed:");
/// The first lines of a compiler's log, where the cause is.
Details compilers_words(const std::string& log);

} // namespace icd
