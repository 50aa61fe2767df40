// What is seen of a watched process: os/ fills these in, model/ keeps them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace icd {

struct FailedSystemCall {
    enum Purpose { File, Library, Program, Device, Memory, LockedMemory, Thread, NewFile };
    enum Error {
        Missing,
        Denied,
        Forbidden, ///< Not by a file's mode.
        ReadOnly,
        NoSpace,
        NoMemory,
        NoResources,
        NoDescriptors,
        UnknownRequest,
        NoDevice,
        NotExecutable,
        Empty,      ///< The call succeeded, and the file holds nothing.
        ExitStatus, ///< Of a helper program.
        Other,
        MountedNoExec,
        MountedNoDev,
        KilledByFilter,
        NoWritableCode, ///< Memory may not be both written and run.
    };

    std::string call = {};
    Purpose purpose = File;
    Error error = Other;
    std::string error_text = {};
    std::string path = {};
    uint64_t bytes = 0;
    uint64_t mapped_bytes = 0; ///< What the process had already, when it was refused more.
    std::string helper = {};   ///< The program that made the call, if it is not the driver's own process.
    bool recovered = false;    ///< A later call found a file of that name.
};

/// Where a thread was when it crashed, or when its time ran out.
struct Location {
    std::string library = {};
    std::string call = {};         ///< The system call that it waits in,
    std::string path = {};         ///< and on what.
    std::string helper = {};       ///< A program that the driver has started, and that has not ended.
    uint64_t lock_holder = 0;      ///< The process that has `path` locked,
    std::string holders_name = {}; ///< and its program.
};

/// A library that some code opened by name.
struct LibraryRequest {
    std::string name = {};
    std::string requester = {};
    bool unloaded = false; ///< It was not seen to stay: it failed, or was closed again.
    bool mapped = false;
};

/// One thing seen. Each is sent as it happens, so that none dies with the process.
struct Observation {
    bool tracing_began = false;
    std::optional<FailedSystemCall> failed = {};
    std::optional<std::string> found = {}; ///< The name of a file that an earlier call missed.
    std::optional<Location> location = {};
    std::optional<LibraryRequest> request = {};
};

} // namespace icd
