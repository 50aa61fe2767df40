// Names the ways in which programs lose a device, so that a finding can say which loss it explains.
#pragma once

#include "model/opencl.h"

#include <optional>

namespace icd {

/// Most are rungs of the ladder that each device climbs: load, list, and then compute.
enum class Symptom {
    LacksLibrary,   ///< A driver's files show why it cannot be loaded.
    WontLoad,       ///< They do not, and it fails to load all the same.
    Dies,           ///< It crashes or hangs before it has listed its devices.
    NoDevice,       ///< It answers, and lists none.
    MissesGpu,      ///< It lists some, but not a GPU of its kind.
    GpuUnserved,    ///< No driver lists this GPU.
    FailsTogether,  ///< Drivers that work alone fail in one loader.
    NotOffered,     ///< A driver works, and the default loader does not offer its devices.
    CannotCompute,  ///< A listed device fails to make a context, to build a kernel or to run it.
    FailedOnce,     ///< A probe failed, and the same probe then passed.
    FailsInCpp,     ///< A driver works, but not beside the system's libstdc++.
    FailsForCaller, ///< A driver works for root, but not for the user who called sudo.
    OnlyForRoot,    ///< A GPU is listed only because root did the probing.
};

/// What a finding keeps of a loss.
struct LossRecord {
    Symptom symptom;
    std::optional<size_t> driver = {};
    std::vector<size_t> gpus = {};
    std::vector<Device> devices = {}; ///< Those that are lost, where they were ever listed.
};

} // namespace icd
