// Lays out the file in which every watched process reports. The watcher writes it, and formats/watch_record reads it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace icd::watcher {

constexpr const char* library_name = "icd-doctor-watcher.so";
constexpr const char* record_name = "private/record"; ///< Below the library's folder.
constexpr size_t record_size = 4 << 20;

// Before a process of root's takes another account, it makes a folder beside the record. The name is this label, the
// user, the group and the other groups. The process can write the record afterwards, but cannot take that back.
constexpr const char* account_label = "account";
constexpr char account_separator = ':';

// After the header come events: a mark, the kind, and then the process's number and each field after a separator.
// Zero bytes are gaps, left by a process that died while it wrote.
constexpr char event_mark = '\x1e';
constexpr char field_mark = '\x1f';

/// Each with its fields.
enum class Event : char {
    Sought = 's',       ///< A library's name, and the file that asks for it.
    Mapped = 'm',       ///< A library's path.
    Unloaded = 'u',     ///< A library's path.
    SoughtLoader = 'o', ///< The same as Sought, for a loader's name, and whether that file is linked to it.
    Executed = 'x',     ///< A program, the PATH or directory to find it by, and an Escape. It is of no one process.

    // Each of these begins with a Moment.
    Setting = 'p',  ///< The program, its directory, the loader that it called, its process id and its effective user.
    Variable = 'v', ///< NAME=value.
    Library = 'l',  ///< The path of one that is loaded.
    Limit = 'r',    ///< Its name in limits.conf, and its soft limit or -1.

    // Each of these begins with the driver's path.
    DriverLoaded = 'd',
    DevicesAsked = 'q',  ///< The platform, the type, the error, the count, whether it took them, and a serial number.
    PropertyAsked = 'i', ///< Its number.
    ContextMade = 'c',   ///< The device.
    KernelRan = 'k',     ///< The device.
    CallFailed = 'f',    ///< The call and the error. For a build, the device, the options and the log too.

    Exited = 'e', ///< The status.
};

enum class Moment { SeekingLoader, AskingForPlatforms };

/// Why a program that is about to be run will not report.
enum class Escape { None, ClearedEnvironment, OtherAccount, OtherFiles };

// The calls that are watched, each with the version of OpenCL that gave it its place in a dispatch table.
// clang-format off
#define WATCHED_CALLS(EACH) \
    EACH(clGetDeviceIDs, 10) EACH(clGetDeviceInfo, 10) EACH(clCreateContext, 10) EACH(clCreateContextFromType, 10) \
    EACH(clCreateCommandQueue, 10) EACH(clCreateBuffer, 10) EACH(clCreateImage2D, 10) EACH(clCreateImage3D, 10) \
    EACH(clCreateProgramWithSource, 10) EACH(clCreateProgramWithBinary, 10) EACH(clBuildProgram, 10) \
    EACH(clCreateKernel, 10) EACH(clSetKernelArg, 10) EACH(clEnqueueNDRangeKernel, 10) EACH(clEnqueueTask, 10) \
    EACH(clEnqueueReadBuffer, 10) EACH(clEnqueueWriteBuffer, 10) EACH(clEnqueueMapBuffer, 10) \
    EACH(clEnqueueCopyBuffer, 10) EACH(clEnqueueReadImage, 10) EACH(clEnqueueWriteImage, 10) \
    EACH(clEnqueueCopyImage, 10) EACH(clEnqueueMapImage, 10) EACH(clEnqueueUnmapMemObject, 10) \
    EACH(clCreateKernelsInProgram, 10) EACH(clCreateSampler, 10) EACH(clCreateFromGLBuffer, 10) \
    EACH(clCreateSubBuffer, 11) EACH(clEnqueueReadBufferRect, 11) EACH(clEnqueueWriteBufferRect, 11) \
    EACH(clEnqueueCopyBufferRect, 11) EACH(clEnqueueFillBuffer, 12) EACH(clCreateFromGLTexture, 12) \
    EACH(clWaitForEvents, 10) EACH(clFinish, 10) EACH(clCreateImage, 12) EACH(clCompileProgram, 12) \
    EACH(clLinkProgram, 12) EACH(clCreateCommandQueueWithProperties, 20) EACH(clCreateProgramWithIL, 21)

#define ICD_CALL_ENUMERATOR(name, version) name,
#define ICD_CALL_NAME(name, version) #name,
enum class Call { WATCHED_CALLS(ICD_CALL_ENUMERATOR) clGetPlatformIDs };
constexpr const char* call_names[] = {WATCHED_CALLS(ICD_CALL_NAME) "clGetPlatformIDs"};
// clang-format on

constexpr size_t call_count = sizeof call_names / sizeof *call_names;

/// How many threads of a process are inside each call. What stays above zero shows where it died.
struct CallsInProgress {
    uint32_t process;
    int32_t threads[call_count];
};

struct Header {
    uint32_t owner;             ///< The user who can open the record.
    uint32_t processes;         ///< That have opened it. Each takes the count as its number.
    uint32_t callers;           ///< Those of them that use OpenCL.
    uint32_t reports_all_loads; ///< Set by icd-doctor for a probe.
    uint32_t used;              ///< Bytes of events. Once it passes the room, later ones are lost.
    CallsInProgress calls[256];
    uint64_t seen[16 << 10]; ///< Hashes of events, so that each is written once.
};

constexpr size_t room_for_events = record_size - sizeof(Header);

} // namespace icd::watcher
