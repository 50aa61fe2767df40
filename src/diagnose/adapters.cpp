// The rule for a display adapter that Windows has not started, which no driver can then offer.
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "query/gpus.h"
#include "query/loaders.h"

namespace icd {
namespace {

// Device Manager's codes.
constexpr unsigned needs_restart = 14;
constexpr unsigned is_disabled = 22;
constexpr unsigned has_no_driver = 28;
constexpr unsigned has_failed = 43;

} // namespace

bool is_stopped(const Gpu& gpu) {
    return !has(std::vector{0U, needs_restart, has_no_driver}, gpu.problem);
}

Verdict judge_adapter_states(const Facts& facts) {
    Verdict verdict;
    for (const Gpu& gpu : facts.hardware.gpus) {
        if (!is_stopped(gpu))
            continue;
        const bool is_chosen = gpu.problem == is_disabled;
        verdict.add({Code::AdapterStopped,
                     error_if(!is_chosen || !any_device_offered(facts)),
                     gpu,
                     format("{} {} (Code {})", gpu.name,
                            is_chosen                   ? "is disabled"
                            : gpu.problem == has_failed ? "was stopped by Windows after a failure"
                                                        : "has not started",
                            gpu.problem),
                     {"No OpenCL driver can offer it until Windows starts it."},
                     {{is_chosen ? "In Device Manager, under Display adapters, choose Enable device."
                                 : "Restart Windows. If the code stays, see the adapter's properties in Device "
                                   "Manager, and check its power and seating."}}});
        for (const Driver& driver : facts.drivers)
            if (could_serve(driver, gpu) && driver.probe.ending == Probe::Finished)
                verdict.explained.insert(&driver);
    }
    return verdict;
}

} // namespace icd
