#include "model/verification.h"

#include "base/ranges.h"

namespace icd {

std::optional<double> DeviceTest::share_of_limit() const {
    const Rate* read =
        first_where(probe.measurement.rates, [](const Rate& rate) { return rate.operation == Operation::Read; });
    if (!read || !memory || read->median > memory->peak_gbps || probe.measurement.may_fit_in_cache ||
        !probe.kernels_passed())
        return std::nullopt;
    return read->median / memory->peak_gbps;
}

} // namespace icd
