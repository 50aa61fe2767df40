// A driver that needs its own libstdc++, and so fails in programs that have loaded the system's.
#include "advice/variables.h"
#include "causes/cause.h"
#include "causes/loss.h"
#include "query/entries.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_cpp_runtime(const Facts& facts, const Loss& loss) {
    const Driver& driver = *loss.driver;
    const Probe& probe = find_experiment(driver.experiments, setting::in_cpp_program)->probe;
    return Finding{Code::DependencyMissing,
                   registration_of(facts, driver) ? Severity::Warning : Severity::Note,
                   driver,
                   format("{} works in C programs such as clinfo, but not in C++ programs", driver.id),
                   {format("They load {} first, and the driver needs its own newer libstdc++:", facts.cpp_runtime),
                    evidence(how_listing_ended(probe))},
                   {variable_advice(facts, "LD_PRELOAD", driver.needs.own_cpp_runtime,
                                    "in the shell that starts those programs")}};
}

} // namespace

Cause cpp_runtime_cause() {
    return {{Symptom::FailsInCpp}, explain_cpp_runtime};
}

} // namespace icd
