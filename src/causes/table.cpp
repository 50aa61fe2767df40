// Lists the causes in the order in which they are asked. The first that explains a loss closes it, and the trials of
// later ones are not run for it.
#include "causes/cause.h"

namespace icd {

// Each cause's file defines a function of this name. Declaring it here spares every cause a header.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CAUSE(name)                                                                                                    \
    [] {                                                                                                               \
        extern Cause name##_cause();                                                                                   \
        return name##_cause();                                                                                         \
    }()

const std::vector<Cause>& cause_table() {
    static const std::vector<Cause> table{
        // These are certain from the facts, and trials would only waste time or disturb others' work.
        CAUSE(passing_fault),
        CAUSE(untrusted_part),
        CAUSE(stopped_adapter),
        CAUSE(virtual_machine),
        CAUSE(busy_gpu),
        CAUSE(shadowed_copy),
        CAUSE(cpp_runtime),
        CAUSE(callers_cache),

        // A trial that shows the device outranks what our tables say of the driver's release.
        CAUSE(hiding_variables),
        CAUSE(revealing_variables),
        CAUSE(wrong_release),
        CAUSE(unknown_gpu),

        // The plain setting would cure most of these too, but they can say more about why.
        CAUSE(kernel_cache),
        CAUSE(missing_linker),
        CAUSE(linking_variable),
        CAUSE(program_libraries),

        // This one needs no table, so it catches the variables and limits that no row above knows.
        CAUSE(plain_setting),

        // From here on the failure has been watched.
        CAUSE(security_label),
        CAUSE(refused_call),
        CAUSE(misplaced_library),
        CAUSE(hard_limit),
        CAUSE(stale_node),
        CAUSE(missing_mount),
        CAUSE(missing_gpu_file),
        CAUSE(false_companion),
        CAUSE(conflict),

        // The links from the hardware up to the driver, of which the first broken one is the cause.
        CAUSE(withheld_gpu),
        CAUSE(gpu_module),
        CAUSE(missing_nodes),
        CAUSE(node_permission),
        CAUSE(gpu_platform),

        // The rest know no cause for certain. They say what was seen, and the likeliest lead.
        CAUSE(low_limit),
        CAUSE(load_failure),
        CAUSE(crash),
        CAUSE(device_hang),
        CAUSE(kernel_failure),
        CAUSE(unserved_gpu),
        CAUSE(idle_driver),
    };
    return table;
}

#undef CAUSE

} // namespace icd
