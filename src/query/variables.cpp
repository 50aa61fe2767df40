#include "query/variables.h"

#include "base/ranges.h"
#include "knowledge/loader_rules.h"
#include "knowledge/programs.h"
#include "knowledge/sandboxes.h"
#include "knowledge/vendors.h"

namespace icd {

Strings relevant_variables() {
    Strings names = driver_variables();
    append(names, layer_variables());
    append(names, words("OCL_ICD_DEFAULT_PLATFORM OCL_ICD_PLATFORM_SORT OCL_ICD_ASSUME_ICD_EXTENSION "
                        "ONEAPI_DEVICE_SELECTOR OCL_ICD_FORCE_LEGACY_TERMINATION "
                        "LD_LIBRARY_PATH LD_PRELOAD ASAN_OPTIONS"));
    for (const KnownProgram& program : known_programs())
        append(names, program.variables);
    for (const Vendor& vendor : vendors()) {
        Strings own = vendor.reported_variables;
        append(own, vendor.hiding_variables);
        append(own, mapped(vendor.revealing_settings, [](const auto& setting) { return setting.first; }));
        append(own, mapped(vendor.feature_settings, [](const auto& setting) { return setting.first; }));
        own.emplace_back(vendor.mesa_variable);
        own.emplace_back(vendor.device_variable);
        own.emplace_back(vendor.disguise_variable);
        own.emplace_back(vendor.vital_cache ? vendor.cache_variable : "");
        for (const std::string& name : own)
            if (!name.empty())
                add_once(names, name);
    }
    return names;
}

bool is_scheduled(const Process& process) {
    return any_of(scheduler_variables(), [&](const std::string& name) { return process.variable(name).has_value(); });
}

} // namespace icd
