// Holds what is known of the user's own program: from its files under `--app`, or from a run under `trace`.
#pragma once

#include "model/probe.h"

namespace icd {

/// A call of clGetDeviceIDs or clCreateContextFromType.
struct DeviceRequest {
    std::string driver; ///< Its path, here and below.
    std::string platform;
    uint64_t type = 0;
    int error = 0;
    uint64_t count = 0;
};

struct DeviceUse {
    std::string driver;
    std::string device;

    bool operator==(const DeviceUse& other) const { return driver == other.driver && device == other.device; }
};

struct OpenClFailure {
    std::string driver;
    std::string call;
    int error = 0;
    bool is_build = false;
    std::string device = {};
    std::string options = {};
    std::string log = {};
    bool was_survived = false;    ///< It went on to make a context, or to launch a kernel.
    Environment particulars = {}; ///< Its arguments, and the limits that the driver stated then, by name.
};

/// A local argument that the driver took, though it does not fit.
struct LocalExcess {
    uint64_t bytes = 0;
    uint64_t room = 0;
};

/// A program of the run that could have used OpenCL unseen.
struct Unwatched {
    enum Reason {
        Static,
        SetUser,
        Musl,
        OtherArchitecture,
        ClearedEnvironment,
        OtherAccount,
        NoWatcher,
        RecordFull,
        OtherFiles
    };

    Reason reason = NoWatcher;
    std::string program = {};
};

struct ProgramRun {
    Strings command;
    std::optional<int> status; ///< Nothing if a signal ended it, or we did.
    std::string signal;
    bool was_stopped = false;         ///< By --for or Ctrl-C.
    bool was_interrupted = false;     ///< The command died of a signal that was sent to us too.
    std::optional<int> own_status;    ///< Of the process that used OpenCL, which may be a child of the command.
    std::string own_signal;           ///< That ended that process.
    bool is_still_running = false;    ///< That process, which the command left in the background.
    Strings own_variables;            ///< That bear on OpenCL, and that it or its launcher has set.
    std::vector<Resource> own_limits; ///< Those that it or its launcher has lowered.
    bool lost_its_entries = false;    ///< Their directory was removed before it could be examined.
    std::vector<Unwatched> unwatched;

    bool sees_calls = true; ///< False on Windows where OpenCL had started before the watcher.
    Strings loaded_drivers;
    Strings declined_drivers; ///< Those of them that listed no platform.
    std::vector<FailedLoad> failed_loads;
    Strings calls_without_platform;
    bool is_sanitized = false;    ///< By AddressSanitizer,
    std::string sanitizer;        ///< whose library this is, unless it is linked in.
    bool was_forked = false;      ///< From a process in which OpenCL had started,
    bool saw_work_finish = false; ///< and whether a wait returned in it all the same.
    std::vector<DeviceRequest> requests;
    std::vector<uint64_t> properties; ///< That it asked of devices.
    std::vector<DeviceUse> contexts;
    std::vector<DeviceUse> kernels;
    std::vector<OpenClFailure> failures;
    std::optional<LocalExcess> local_excess;
    bool ended_after_request = false; ///< The last of `requests` was the last thing that it did with OpenCL.
    std::string unfinished_call;
    std::string unfinished_driver; ///< That the call had reached, or that the loader was loading.
    std::string faulting_module;

    std::optional<Probe> ordinary; ///< What a program started like icd-doctor gets, where this one has trouble.

    bool went_well() const { return worked() && failures.empty(); }
    bool worked() const { return !kernels.empty() && !failed() && (!was_forked || saw_work_finish); }
    /// These two are of the process that used OpenCL.
    bool died_of_a_fault() const;
    bool failed() const;
    bool command_failed() const { return status ? *status != 0 : !signal.empty(); }
};

struct Program {
    std::string path;
    std::string known_as;     ///< A row of the table of programs.
    bool uses_opencl = false; ///< Its files name a loader, or it asked for one.
    std::string loader;
    bool has_built_in_loader = false;
    std::vector<FailedLoad> loader_failures; ///< Of the names that it tried, where none served.
    std::vector<MissingDependency> missing;  ///< On Windows, what kept it from starting, or from going on.
    std::string other_architecture;          ///< Set for a 32-bit program on Windows, which is judged by files alone.
    Strings activated_drivers; ///< Those that its conda environment on Windows offers only once it is activated.
    Strings marks;             ///< Those of its row's that its files hold. They tell which switches this release has.
    std::string settings_file;
    Environment settings; ///< Those in that file that its row names.
    std::optional<ProgramRun> run;
};

} // namespace icd
