// Answers the questions about the facts that several stages ask.
#pragma once

#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "model/facts.h"

namespace icd {

/// Every variable that changes which devices a program sees. None of them holds a secret.
Strings relevant_variables();
/// Whether a batch scheduler chose this process's GPUs.
bool is_scheduled(const Process& process);
/// Of the programs that read this source.
const std::string& architecture_of(const Host& host, const EntrySource& source);

const Loader* default_loader(const Facts& facts);

/// It is part of the examined program, and cannot be run without that.
bool is_built_in(const Facts& facts, const Loader& loader);

/// By any of its names.
const Driver* driver_at(const Facts& facts, const std::string& path);

/// A device that programs get from the default loader.
struct UsableDevice {
    const Driver* driver;
    const Platform* platform;
    const Device* device;
};

std::vector<UsableDevice> usable_devices(const Facts& facts);
/// In a Cygwin program, its own Cygwin's.
const Loader* cygwin_loader(const Facts& facts);
/// The same file, as another examination found it.
const Loader* same_loader(const Facts& facts, const Loader& loader);
const Driver* driver_of(const Facts& facts, const Library& library);
/// The driver behind a platform in a loader's listing. Null if it cannot be told.
const Driver* driver_behind(const Facts& facts, const Platform& platform);
bool is_installed(const Facts& facts, const Vendor& vendor);
/// Another copy or version of the same driver.
bool is_copy_of(const Driver& a, const Driver& b);
size_t index_of(const Facts& facts, const Driver& driver);
size_t index_of(const Facts& facts, const Loader& loader);
/// The one driver to blame for a loader's death: it is alone in the set, or its answers are absurd.
const Driver* culprit_of(const Facts& facts, const Conflict& conflict);
const EntrySource* source_of(const Facts& facts, const Entry* entry);

/// The loaders that read this source, now or when no variable is set.
std::vector<const Loader*> readers_of(const Facts& facts, const EntrySource& source);

/// Nothing if no ordinary user can change what a loader would load from these sources.
std::optional<Distrust> distrust_of_sources(const Facts& facts, const std::vector<size_t>& sources);

/// It has a device, or could not be asked and is presumed to.
bool presumed_usable(const Facts& facts, const Driver& driver);
/// Whether the entry is meant for this driver, however badly it is written or named.
bool means(const Entry& entry, const Driver& driver);
/// The first entry in service that is meant for this driver, in any place that a loader reads.
const Entry* registration_of(const Facts& facts, const Driver& driver);
/// The drivers that the rules say this loader loads from these sources, in its order.
std::vector<const Driver*> loaded_from(const Facts& facts, const Loader& loader, const std::vector<size_t>& sources);
/// The entry in service through whose bridge this source serves the driver. Null if none.
const Entry* bridge_entry_for(const EntrySource& source, const Driver& driver);
/// It works as Windows loads it, and not as Cygwin does.
bool needs_bridge(const Driver& driver);
/// The drivers that a bridge finds in the registry.
std::vector<Library> active_on_windows(const Facts& facts);
/// Whether the rules say that some entry hangs or crashes it.
bool meets_fatal_entry(const Facts& facts, const Loader& loader);
/// Measured where the loader ran, and from the rules where it did not.
bool sees(const Facts& facts, const Loader& loader, const Driver& driver);
/// Whether programs that use the default loader get any device.
bool any_device_usable(const Facts& facts);

/// Whether this driver is of a kind that could serve the GPU.
bool could_serve(const Driver& driver, const Gpu& gpu);
/// The drivers that offer a device for this GPU.
std::vector<const Driver*> drivers_serving(const Facts& facts, const Gpu& gpu);
/// Those that it could serve, and no driver does.
std::vector<const Gpu*> unserved_gpus(const Facts& facts, const Driver& driver);

/// The value of Mesa's variable that turns these GPUs on.
std::string mesa_names_for(const std::vector<const Gpu*>& gpus);

const Gpu* gpu_of(const Facts& facts, const Device& device);

} // namespace icd
