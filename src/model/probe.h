// Holds all that one child process learned from a driver or a loader, and how it ended.
#pragma once

#include "model/distrust.h"
#include "model/measurement.h"
#include "model/opencl.h"
#include "model/recording.h"

namespace icd {

/// Ways in which a driver departs from the handshake. Each loader minds different ones.
enum class Quirk {
    UnresolvedSymbol,
    PlatformsOnlyExported,
    InfoOnlyInTable,
    NoIcdExtension,
    NoSuffix,
    NeedsIcd2,
    IncompleteIcd2,
    NoExtensionList,
    NoUnloadableAnswer,
};

/// An absurd answer, which was cut down to size.
struct Oddity {
    enum Kind { ManyPlatforms, UnsetPlatforms, ManyDevices, UnsetDevices, NoDeviceQuery, LongAnswer, LongName };

    Kind kind = ManyPlatforms;
    uint64_t claimed = 0;

    bool operator==(const Oddity& other) const { return kind == other.kind && claimed == other.claimed; }
};

/// Why a driver or a loader is not run.
enum class Restraint {
    InImage,
    ForeignArchitecture,
    NeedsCygwin,
    OfAnotherCygwin,
    Replaceable,
    LoadsReplaceable,
    HugeEntry,
    Leftover,
    BuiltIn,
    NeedsRoot ///< Its files or its GPU are closed to the account that would probe it.
};

struct Death {
    std::string signal = {}; ///< Or the exception, on Windows. Empty if it exited.
    int status = 0;
    double deadline = 0; ///< In seconds, if it timed out.
};

struct Probe {
    enum Ending { NotRun, Finished, LoadFailed, NotADriver, Crashed, TimedOut };

    Ending ending = NotRun;
    std::optional<Restraint> restraint;
    std::optional<Distrust> refusal; ///< It was stopped before it could load a user's file with root's rights.
    Step step;                       ///< The last one begun.
    Death death;
    std::string load_error; ///< The system's words. Empty for a loader that loads, and lists nothing.
    std::string output;
    double seconds = 0;
    int error = 0; ///< From the call that lists platforms.
    std::string loader_version;
    bool speaks_icd2 = false;
    std::vector<Quirk> quirks;
    std::vector<Oddity> oddities;
    std::vector<Platform> platforms;
    Measurement measurement;
    std::optional<Limits> limits; ///< Those that it ran under, where a trial asked for higher ones.
    Footprint footprint;
    std::optional<Recording> recording; ///< Of a second run, where this one failed.

    bool died() const { return ending == Crashed || ending == TimedOut; }
    /// In service, it could bring down programs that never meant to use it.
    bool is_harmful() const { return died() || !oddities.empty(); }
    size_t device_count() const;
    /// In the order in which a task counts them.
    std::vector<Device> devices() const;
    bool offers_a_gpu() const;
    bool works() const { return ending == Finished && device_count() > 0; }
    bool kernels_passed() const { return ending == Finished && measurement.passed; }
};

/// Whether `listing` has the platforms of `driver`, with as many devices.
bool lists_all_of(const Probe& listing, const Probe& driver);

} // namespace icd
