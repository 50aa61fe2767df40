#include "causes/other_settings.h"

#include "base/ranges.h"
#include "knowledge/programs.h"
#include "knowledge/vendors.h"
#include "query/cygwin.h"
#include "query/gpus.h"

namespace icd {
namespace {

bool may_fail_for_the_caller(const Facts& facts, const Driver& driver) {
    const bool has_a_closed_cache = driver.cache && !driver.cache->callers_obstacle.empty();
    const bool has_a_closed_node = any_of(facts.hardware.gpus, [&](const Gpu& gpu) {
        return could_serve(driver, gpu) &&
               any_of(gpu.nodes, [](const DeviceNode& node) { return node.caller_shut_out; });
    });
    // Such a loader is probed as the caller, and must be compared with drivers that were too.
    const bool is_in_callers_loader =
        any_of(facts.loaders, [](const Loader& loader) { return loader.distrust.has_value(); });
    return facts.process.caller && !driver.access.distrust &&
           (has_a_closed_cache || has_a_closed_node || is_in_callers_loader);
}

bool may_have_missed_a_feature(const Facts& facts) {
    if (!facts.program || !facts.program->run)
        return false;
    const ProgramRun& run = *facts.program->run;
    return run.kernels.empty() || any_of(run.failures, [](const OpenClFailure& failure) { return failure.is_build; });
}

} // namespace

std::vector<Trial> trials_in_other_settings(const Facts& facts, const Driver& driver) {
    std::vector<Trial> trials;
    if (!driver.probe.works())
        return trials;
    if (!driver.needs.own_cpp_runtime.empty() && !facts.cpp_runtime.empty())
        trials.push_back({.purpose = setting::in_cpp_program, .preloads = {facts.cpp_runtime}});
    if (cygwin_loader(facts) && !driver.library.needs_cygwin &&
        (driver.standing == Driver::Regular || driver.requested))
        trials.push_back({.purpose = setting::as_cygwin, .as_cygwin = true});
    if (may_fail_for_the_caller(facts, driver))
        trials.push_back(
            {.purpose = setting::as_caller, .as_caller = true, .runs_a_kernel = driver.cache && !facts.request.quick});
    if (const Environment& features = vendor_of(driver).feature_settings;
        !features.empty() && may_have_missed_a_feature(facts))
        trials.push_back({.purpose = setting::with_features,
                          .changes = {features.begin(), features.end()},
                          .asks_all_properties = true});
    if (const ProgramRun* run = facts.program && facts.program->run ? &*facts.program->run : nullptr;
        run && !run->sanitizer.empty() && has(run->declined_drivers, driver.real_path)) {
        const std::string options = "detect_leaks=0:" + facts.process.variable("ASAN_OPTIONS").value_or("");
        trials.push_back({setting::sanitized, {{"LD_PRELOAD", run->sanitizer}, {"ASAN_OPTIONS", options}}});
        trials.push_back(
            {setting::sanitized_with_option,
             {{"LD_PRELOAD", run->sanitizer}, {"ASAN_OPTIONS", format("{}:{}", options, sanitizer_option)}}});
    }
    return trials;
}

} // namespace icd
