// Holds one thing that is wrong or worth knowing, with its remedy.
#pragma once

#include "base/shell.h"
#include "model/cure.h"
#include "model/facts.h"
#include "model/loss.h"
#include "model/repair.h"

namespace icd {

/// Each has a row in the catalogue.
enum class Code {
    NoLoader,
    NoUsableDevice,
    DriverUnregistered,
    DriverUntrusted,
    IcdMalformed,
    IcdIgnored,
    IcdTargetMissing,
    IcdNamesLoader,
    IcdNotADriver,
    IcdDuplicate,
    IcdLeftover,
    IcdUnreadable,
    WrongArchitecture,
    DriverCrashes,
    DriverHangs,
    DriverIntermittent,
    DriverMisreports,
    DriverReturned,
    LayerHidesDevices,
    LayerIgnored,
    DependencyMissing,
    DriversConflict,
    LoaderFails,
    LoaderMissesDriver,
    EnvInvalid,
    EnvHidesDrivers,
    EnvBreaksDriver,
    DriverNoDevices,
    DriverDeclines,
    LimitTooLow,
    MountMissing,
    GpuMemoryFull,
    DeviceBusy,
    DriverNeedsEnv,
    GpuNoDriver,
    GpuUnserved,
    GpuUnsupported,
    ResizableBarOff,
    GpuListedTwice,
    DevicePermission,
    DeviceNodeMissing,
    KernelModule,
    AdapterStopped,
    BridgeOutdated,
    CacheUnusable,
    ProgramLacksLoader,
    WrongDll,
    DeviceSlow,
    DeviceTypeMissing,
    WrongPlatform,
    DeviceLacksFeature,
    DeviceNotUsed,
    ProgramBuildFailed,
    ProgramCallFailed,
    ProgramCrashes,
    ProgramForks,
    ProgramSetting,
    KernelFailed,
    DeviceHangs,
    WrongResults,
    BandwidthLow,
    RequirementUnmet,
    DeviceLost,
    DeviceSlowed,
    HeadersMissing,
    LinkLibraryMissing,
    BuildFailed,
    RepairRefused,
    NotExamined,
};

enum class Severity { Error, Warning, Note };

/// What a finding is about.
struct Subject {
    enum Kind { Machine, Driver, Loader, Entry, Gpu, Layer, Device, Variable, File };

    Subject() = default;
    Subject(Kind of_kind, std::string called) : kind(of_kind), name(std::move(called)) {}
    Subject(const icd::Driver& driver) : kind(Driver), name(driver.path()) {}
    Subject(const icd::Loader& loader) : kind(Loader), name(loader.path()) {}
    Subject(const icd::Entry& entry) : kind(Entry), name(entry.path) {}
    Subject(const icd::Gpu& gpu) : kind(Gpu), name(gpu.address.empty() ? gpu.name : gpu.address) {}

    Kind kind = Machine;
    std::string name; ///< A path, where it has one.

    bool operator==(const Subject& other) const { return kind == other.kind && name == other.name; }
};

/// A paragraph under a finding's summary. An empty one is left out.
struct Detail {
    Detail(std::string words) : text(std::move(words)) {}
    Detail(const char* words) : text(words) {}

    std::string text;
    bool is_evidence = false;
};
using Details = std::vector<Detail>;

/// A line that is shown as it stands, indented: a path, or somebody else's words.
inline Detail evidence(std::string text) {
    Detail detail(std::move(text));
    detail.is_evidence = true;
    return detail;
}

/// One step of a remedy: words, a command that works as printed, or both.
struct Advice {
    std::string text;
    ShellCommand command = {};
    Strings samples = {};          ///< Lines to adapt or to put in a file, which come last.
    std::optional<Cure> cure = {}; ///< What the step does, if it changes the machine.
    bool is_alternative = false;   ///< It belongs to another route than the recommended one, so only -v shows it.
    bool is_foreseen = false;      ///< It will be needed once the steps before it are made.

    /// Null unless it is a step of this kind.
    template <class Kind>
    const Kind* cure_as() const {
        return cure ? std::get_if<Kind>(&*cure) : nullptr;
    }
};

struct Finding {
    Code code;
    Severity severity;
    Subject subject;
    std::string summary;
    Details details = {};
    std::vector<Advice> remedy = {};
    std::vector<Repair> repairs = {};    ///< What `fix` does that cures it.
    Strings further_evidence = {};       ///< For -v and JSON.
    std::vector<LossRecord> losses = {}; ///< Those that it explains.
    bool is_ignored = false;             ///< By --ignore, which has made it a note.
};

using Findings = std::vector<Finding>;

bool is_worse(Severity a, Severity b);
/// Whether a reader would see the same finding twice.
bool is_repeat(const Finding& a, const Finding& b);
/// Of two findings that say the same of the same subject, the worse stays, with the losses of both.
void merge_into(Findings& findings, Finding finding);
size_t count_of(const Findings& findings, Severity severity);

inline Severity error_if(bool condition, Severity otherwise = Severity::Warning) {
    return condition ? Severity::Error : otherwise;
}

} // namespace icd
