// Tests a failed call's particulars against each condition. carried/watcher/failures.cpp gathers them.
#pragma once

#include "knowledge/call_conditions.h"

namespace icd::breach {

std::optional<Breach> null_platform(const OpenClFailure& call);
std::optional<Breach> dimensions(const OpenClFailure& call);
std::optional<Breach> global_size(const OpenClFailure& call);
std::optional<Breach> required_group(const OpenClFailure& call);
std::optional<Breach> group_size(const OpenClFailure& call);
std::optional<Breach> group_side(const OpenClFailure& call);
std::optional<Breach> uneven_groups(const OpenClFailure& call);
std::optional<Breach> local_memory(const OpenClFailure& call);
std::optional<Breach> local_memory_in_build(const OpenClFailure& call);
std::optional<Breach> senseless_size(const OpenClFailure& call);
std::optional<Breach> alignment(const OpenClFailure& call);
std::optional<Breach> buffer_size(const OpenClFailure& call);
std::optional<Breach> total_allocated(const OpenClFailure& call);
std::optional<Breach> transfer_range(const OpenClFailure& call);
std::optional<Breach> kernel_name(const OpenClFailure& call);
std::optional<Breach> unset_argument(const OpenClFailure& call);
std::optional<Breach> argument_index(const OpenClFailure& call);
std::optional<Breach> argument_size(const OpenClFailure& call);
std::optional<Breach> image_size(const OpenClFailure& call);
std::optional<Breach> image_format(const OpenClFailure& call);
std::optional<Breach> intermediate_language(const OpenClFailure& call);
std::optional<Breach> sub_groups(const OpenClFailure& call);

} // namespace icd::breach
