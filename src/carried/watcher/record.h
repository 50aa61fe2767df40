// Lays out the file in which every watched process reports. The watcher writes it, and formats/watch_record reads it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace icd::watcher {

constexpr const char* library_name = "icd-doctor-watcher.so";
// LD_PRELOAD names this link to it. AddressSanitizer stops a program whose first library lacks "libasan.so" in its
// name, and its static form stops one that has mapped such a file. The watcher replaces no allocator, so it may come
// first.
constexpr const char* preloaded_name = "icd-doctor-watcher-before-libasan.so";

constexpr const char* record_name = "private/record"; ///< Below the library's folder.
constexpr const char* dll_name = "icd-doctor-watcher.dll";
/// On Windows, the drivers for `isolate`: their paths in UTF-16, each ended by a NUL, and then one more.
constexpr const char* chosen_drivers_name = "private/drivers";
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
    // These are of no one process, so a thousand processes cost no more than one.
    Text = 't',     ///< Its id, and the text. A list is a text that holds ids.
    Executed = 'x', ///< A program, the PATH or directory to find it by, its LD_LIBRARY_PATH, and an Escape.
    Opened = 'O',   ///< A library's name, the file that asks for it, LD_LIBRARY_PATH, and the program.

    Sought = 's',       ///< A library's name, and the file that asks for it, once the process has asked for OpenCL.
    Mapped = 'm',       ///< A library's path. Until the process has asked, this is of no one process either.
    SoughtLoader = 'o', ///< The same as Sought, for a loader's name, and whether that file is linked to it.
    /// A Moment, the program, its directory, the loader that it called, its process id, its effective user, whether it
    /// has AddressSanitizer, the lists of its variables and libraries, the text of its soft limits, and its security
    /// label.
    Setting = 'p',
    Forked = 'F',      ///< The process that had started OpenCL before the fork, and this one's id.
    Waited = 'w',      ///< A forked process has seen work finish.
    LocalExcess = 'L', ///< The size of a local argument that the driver took, and the device's local memory.
    NoPlatform = 'n',  ///< The call that named none.

    // Each of these begins with the driver's path.
    DriverLoaded = 'd',   ///< The number by which a Mark knows it.
    DriverDeclined = 'D', ///< It listed no platform.
    DevicesAsked = 'q',   ///< The platform, the type, the error, the count, whether it took them, and a serial number.
    PropertyAsked = 'i',  ///< Its number.
    ContextMade = 'c',    ///< The device.
    KernelRan = 'k',      ///< The device.
    CallFailed = 'f',     ///< The call, the error, lines of NAME=value, a build's options and log, and a serial number.
    WentOn = 'g',         ///< A serial number. A launch succeeded after a failure.

    Exited = 'e', ///< The status, and whether the thread that exits is inside a call.
    Reaped = 'E', ///< The status and the signal, as its parent learned them. On Windows, an exception's name follows.
    DelayedLoadFailed = 'y', ///< On Windows, a delay-loaded DLL, and the function unless the DLL itself is missing.
    Handed = 'H',  ///< On Windows, a handle to this process that it has given icd-doctor, and whether it is Cygwin's.
    Faulted = 'X', ///< On Windows, the module that an exception came from, and a serial number.
};

enum class Moment { SeekingLoader, AskingForPlatforms };

/// Why a program that is about to be run will not report.
enum class Escape { None, OtherAccount, OtherFiles };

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
    EACH(clLinkProgram, 12) EACH(clCreateCommandQueueWithProperties, 20) EACH(clCreateProgramWithIL, 21) \
    EACH(clRetainMemObject, 10) EACH(clReleaseMemObject, 10) EACH(clSetKernelArgSVMPointer, 20) \
    EACH(clCloneKernel, 21) EACH(clGetKernelSubGroupInfo, 21) EACH(clCreateBufferWithProperties, 30) \
    EACH(clCreateImageWithProperties, 30)

#define ICD_CALL_ENUMERATOR(name, version) name,
#define ICD_CALL_NAME(name, version) #name,
enum class Call { WATCHED_CALLS(ICD_CALL_ENUMERATOR) clGetPlatformIDs, OwnQuery };
constexpr const char* call_names[] = {WATCHED_CALLS(ICD_CALL_NAME) "clGetPlatformIDs", "icd-doctor's own query"};
// clang-format on

constexpr size_t call_count = sizeof call_names / sizeof *call_names;

/// A thread that is inside a call. One that is left behind shows where its process died.
struct alignas(8) Mark {
    static constexpr uint8_t in_loader = 0xff;

    uint32_t process; ///< Zero in a free place.
    uint16_t thread;
    uint8_t driver;
    uint8_t call;
};

/// By this a parent knows which of its children used OpenCL.
struct User {
    uint32_t process;
    uint32_t id;
};

struct Header {
    uint32_t owner;             ///< The user who can open the record. On Windows, icd-doctor's process id.
    uint32_t processes;         ///< That have opened it, or were forked. Each takes the count as its number.
    uint32_t user_count;        ///< Those of them that use OpenCL.
    uint32_t reports_all_loads; ///< Set for a probe and for `isolate`, whose OpenCL calls are left alone.
    uint32_t used;              ///< Bytes of events. Once it passes the room, later ones are lost.
    User users[1024];           ///< Later ones take the places of the oldest.
    Mark marks[4096];
    uint64_t seen[64 << 10]; ///< Hashes of events, so that each is written once.
};

constexpr size_t room_for_events = record_size - sizeof(Header);

} // namespace icd::watcher
