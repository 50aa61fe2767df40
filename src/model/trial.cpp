#include "model/trial.h"

#include "base/ranges.h"

namespace icd {

const Experiment* find_experiment(const Experiments& experiments, std::string_view purpose) {
    return first_where(experiments, [&](const Experiment& experiment) {
        return experiment.purpose == purpose && experiment.probe.ending != Probe::NotRun;
    });
}

} // namespace icd
