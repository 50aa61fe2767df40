// Turns the model's values into words. Nothing reads these words back.
#pragma once

#include "knowledge/loader_rules.h"
#include "model/facts.h"
#include "model/finding.h"

namespace icd {

/// Completes "it has ...": "quotes and a trailing space".
std::string describe(const Flaws& flaws);
/// Completes "OCL_ICD_VENDORS ...".
std::string_view describe(VariableFault fault);
/// Completes "it lacks ...".
std::string describe(const Lack& lack);
/// A clause: "/opt/x belongs to casey".
std::string describe(const Exposure& exposure);
std::string describe(const Distrust& distrust);

/// "ocl-icd", "the Khronos loader".
std::string_view kind_title(LoaderTraits::Kind kind);
std::string loader_phrase(const Loader& loader);
std::string ids_phrase(const std::vector<const Driver*>& drivers);

/// "NVIDIA H100", "NVIDIA H100 and 7 more".
std::string name_of(const std::vector<const Gpu*>& gpus);
/// "ulimit -v limits its address space to 4 GiB".
std::string limit_clause(const Process& process, Resource resource);

} // namespace icd
