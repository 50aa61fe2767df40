// Describes the work that the parent gives a child.
#pragma once

#include "model/probe.h"

namespace icd {

struct MemoryQuery {
    std::string library;
    std::string pci_address;
};

/// What the child is told.
struct ChildTask {
    Strings drivers;                         ///< Called directly, all in the one process.
    std::string loader;                      ///< In place of drivers.
    std::string program;                     ///< In place of both: a program to run, whose status becomes the child's.
    std::optional<MemoryQuery> memory_query; ///< In place of all three.
    Strings preloads;
    bool watched = false;
    bool as_cygwin = false;
    bool all_properties = false;
    std::optional<KernelTask> kernels;

    std::optional<unsigned> user; ///< With `group` and `groups`, the account that it runs as in place of root.
    unsigned group = 0;
    std::vector<unsigned> groups;
    std::string directory; ///< Empty to stay in ours.
    std::optional<Limits> limits;
    bool tells_limits = false; ///< Those that it got, since it may not be allowed to raise them.
    Strings scratch_variables; ///< The child points these at a scratch directory of that user's.
    bool guarded = false; ///< It may load and run only what no ordinary user can replace, and what is `vouched` for.
    Strings vouched;
    std::string security_label; ///< The AppArmor profile to load the drivers under.
    bool restarted = false;     ///< Its rights are settled, and it has started again under the job's variables.
};

constexpr std::string_view child_flag = "--child";
/// Root's child gets each variable with this before its name, so that nothing obeys it until the rights are settled.
constexpr std::string_view withheld_prefix = "ICD_DOCTOR_WITHHELD_";
bool withholds_variables();

} // namespace icd
