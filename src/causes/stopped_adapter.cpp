// A display adapter that Windows has not started, which no driver can then offer.
#include "causes/cause.h"
#include "causes/loss.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "wording/phrases.h"

namespace icd {
namespace {

std::optional<Finding> explain_stopped_adapter(const Facts& facts, const Loss& loss) {
    const Gpu& gpu = *loss.gpus.front();
    if (!is_stopped(gpu))
        return std::nullopt;
    const bool is_chosen = gpu.problem == Gpu::is_disabled;
    const char* state = gpu.problem == Gpu::has_failed ? "was stopped by Windows after a failure" : "has not started";
    return Finding{Code::AdapterStopped,
                   error_if(!is_chosen || !any_device_offered(facts)),
                   gpu,
                   format("{} {} (Code {})", name_of(loss.gpus), is_chosen ? "is disabled" : state, gpu.problem),
                   {"No OpenCL driver can offer it until Windows starts it."},
                   {{is_chosen ? "In Device Manager, under Display adapters, choose Enable device."
                               : "Restart Windows. If the code stays, see the adapter's properties in Device Manager, "
                                 "and check its power and seating."}}};
}

} // namespace

Cause stopped_adapter_cause() {
    return {{Symptom::GpuUnserved}, explain_stopped_adapter};
}

} // namespace icd
