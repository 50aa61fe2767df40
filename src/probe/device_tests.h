// Runs checked kernels on devices, in children: the tiny one for scan, and the bandwidth ones for verify and fix.
#pragma once

#include "model/facts.h"

namespace icd {

/// Takes each device in service up the ladder, side by side: a context, a build, and the tiny kernel.
void test_devices_in_service(Facts& facts);

/// Runs the kernels on each device of these drivers, calling them directly.
Verification verify_drivers(Facts& facts, const std::vector<const Driver*>& drivers, const KernelTask& task);
/// Runs the kernels on each device that the loader offers, through the loader, as a program would. Where that fails,
/// it probes everything.
Verification verify_loader(Facts& facts, const Loader& loader, const KernelTask& task);
/// Runs the kernels on a driver that is loaded as this source's Cygwin would load it: by its entry, or its bridge.
std::vector<DeviceTest> verify_as_cygwin(const Facts& facts, const EntrySource& source, const Driver& driver,
                                         const KernelTask& task);

} // namespace icd
