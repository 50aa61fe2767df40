#include "child/handshake.h"

#include "child/messages.h"
#include "os/library.h"
#include "os/process.h"

#include <algorithm>
#include <array>
#include <cstring>

// Every function that icd-doctor calls. All are in OpenCL 1.0, so no table is too short for them.
// clang-format off
#define USED_CALLS(EACH) \
    EACH(clGetPlatformInfo) EACH(clGetDeviceIDs) EACH(clGetDeviceInfo) EACH(clCreateContext) EACH(clReleaseContext) \
    EACH(clCreateCommandQueue) EACH(clReleaseCommandQueue) EACH(clCreateBuffer) EACH(clReleaseMemObject) \
    EACH(clCreateProgramWithSource) EACH(clBuildProgram) EACH(clGetProgramBuildInfo) EACH(clReleaseProgram) \
    EACH(clCreateKernel) EACH(clSetKernelArg) EACH(clReleaseKernel) EACH(clEnqueueNDRangeKernel) \
    EACH(clEnqueueReadBuffer) EACH(clEnqueueWriteBuffer) EACH(clEnqueueMapBuffer) EACH(clEnqueueUnmapMemObject) \
    EACH(clWaitForEvents) EACH(clGetEventInfo) EACH(clGetEventProfilingInfo) EACH(clReleaseEvent) EACH(clFlush) \
    EACH(clFinish)
// clang-format on

namespace icd {
namespace {

using Lookup = void*(CL_API_CALL*)(const char*);
using ListPlatforms = cl_int(CL_API_CALL*)(cl_uint, cl_platform_id*, cl_uint*);

template <class Function>
Function as(void* address) {
    return reinterpret_cast<Function>(address);
}

void tell_quirk(Quirk quirk) {
    tell({.quirk = quirk});
}

const Calls* table_of(cl_platform_id platform) {
    return *reinterpret_cast<const Calls* const*>(platform);
}

/// cl_khr_icd 2.0 puts a tag in the table's first slot, and may leave the rest empty.
bool is_icd2(const Calls* table) {
    constexpr auto tag = static_cast<uintptr_t>(0x4F50454E434C3331); // Cut to "CL31" in 32 bits.
    return reinterpret_cast<uintptr_t>(table->clGetPlatformIDs) == tag;
}

std::vector<cl_platform_id> list_platforms(ListPlatforms list, size_t most) {
    tell_step({Step::ListingPlatforms});
    cl_uint count = 0;
    cl_int error = list(0, nullptr, &count);
    if (error == CL_SUCCESS && count > most)
        tell_oddity(Oddity::ManyPlatforms, count);
    std::vector<cl_platform_id> platforms(error == CL_SUCCESS ? std::min<size_t>(count, most) : 0);
    if (!platforms.empty())
        error = list(static_cast<cl_uint>(platforms.size()), platforms.data(), nullptr);
    if (error != CL_SUCCESS) {
        tell({.error = error});
        return {};
    }
    const auto unset = std::remove(platforms.begin(), platforms.end(), nullptr);
    if (unset != platforms.end())
        tell_oddity(Oddity::UnsetPlatforms);
    platforms.erase(unset, platforms.end());
    return platforms;
}

Calls calls_of_driver(cl_platform_id platform, Lookup lookup) {
    const Calls* table = table_of(platform);
    using FindForPlatform = void*(CL_API_CALL*)(cl_platform_id, const char*);
    using SetDispatchData = cl_int(CL_API_CALL*)(cl_platform_id, void*);
    const auto find = is_icd2(table) ? as<FindForPlatform>(lookup("clIcdGetFunctionAddressForPlatformKHR")) : nullptr;
    Calls calls{};
#define FETCH(name) calls.name = find ? as<decltype(calls.name)>(find(platform, #name)) : table->name;
    USED_CALLS(FETCH)
#undef FETCH
    if (find && !table->clGetPlatformInfo)
        tell_quirk(Quirk::NeedsIcd2);
    const bool has_second_tag =
        reinterpret_cast<uintptr_t>(table->clUnloadCompiler) == reinterpret_cast<uintptr_t>(table->clGetPlatformIDs);
    if (is_icd2(table))
        tell({.speaks_icd2 = true});
    if (is_icd2(table) && (!has_second_tag || !find || !lookup("clIcdSetPlatformDispatchDataKHR")))
        tell_quirk(Quirk::IncompleteIcd2);
    static Calls dispatch_data; // The driver only stores this pointer.
    if (const auto set_data = find ? as<SetDispatchData>(lookup("clIcdSetPlatformDispatchDataKHR")) : nullptr)
        set_data(platform, &dispatch_data);
    return calls;
}

void check_what_loaders_demand(const OpenPlatform& platform) {
    constexpr cl_platform_info platform_unloadable = 0x0921; // Headers before 2026 lack its name.
    std::string text(64 << 10, '\0');
    const auto answers = [&](cl_platform_info what, size_t room) {
        return platform.calls.clGetPlatformInfo &&
               platform.calls.clGetPlatformInfo(platform.id, what, room, text.data(), nullptr) == CL_SUCCESS;
    };
    if (!answers(CL_PLATFORM_EXTENSIONS, text.size() - 1))
        tell_quirk(Quirk::NoExtensionList);
    else if (!contains(until_nul(text), "cl_khr_icd"))
        tell_quirk(Quirk::NoIcdExtension);
    else if (contains(until_nul(text), "cl_khr_icd_unloadable") && !answers(platform_unloadable, sizeof(cl_bool)))
        tell_quirk(Quirk::NoUnloadableAnswer);
    if (!answers(CL_PLATFORM_ICD_SUFFIX_KHR, text.size() - 1))
        tell_quirk(Quirk::NoSuffix);
}

os::SharedLibrary load_driver(const std::string& path, bool as_cygwin) {
    os::SharedLibrary library = os::load_library(path, as_cygwin ? os::Binding::Lazy : os::Binding::Now);
    if (library.handle || as_cygwin)
        return library;
    os::SharedLibrary lazy = os::load_library(path, os::Binding::Lazy);
    if (!lazy.handle)
        return library;
    tell({.load_error = library.error, .quirk = Quirk::UnresolvedSymbol});
    return lazy;
}

} // namespace

void tell(const Message& message) {
    os::send_result(encode_message(message));
}

void tell_step(const Step& step) {
    tell({.step = step});
}

void tell_oddity(Oddity::Kind kind, uint64_t claimed) {
    tell({.oddity = Oddity{kind, claimed}});
}

std::optional<std::vector<OpenPlatform>> open_driver(const std::string& path, bool as_cygwin) {
    tell_step({Step::Loading});
    const os::SharedLibrary library = load_driver(path, as_cygwin);
    if (!library.handle) {
        tell({.ending = Probe::LoadFailed, .load_error = library.error});
        return std::nullopt;
    }
    tell_step({Step::HandingOutEntryPoints});
    const auto lookup = as<Lookup>(library.symbol("clGetExtensionFunctionAddress"));
    void* handed_out = lookup ? lookup("clIcdGetPlatformIDsKHR") : nullptr;
    const auto list = as<ListPlatforms>(handed_out ? handed_out : library.symbol("clIcdGetPlatformIDsKHR"));
    if (!lookup || !list) {
        tell({.ending = Probe::NotADriver});
        return std::nullopt;
    }
    if (!handed_out)
        tell_quirk(Quirk::PlatformsOnlyExported);
    if (!lookup("clGetPlatformInfo") && !library.symbol("clGetPlatformInfo"))
        tell_quirk(Quirk::InfoOnlyInTable);
    std::vector<OpenPlatform> platforms;
    for (cl_platform_id id : list_platforms(list, most_platforms)) {
        platforms.push_back({id, calls_of_driver(id, lookup), table_of(id)});
        check_what_loaders_demand(platforms.back());
    }
    return platforms;
}

std::optional<std::vector<OpenPlatform>> open_loader(const std::string& path) {
    tell_step({Step::Loading});
    // Opened locally, a loader would not find itself through an empty entry, and a real program's hang would be missed.
    const os::SharedLibrary library = os::load_library(path, os::Binding::Global);
    const auto list = library.handle ? as<ListPlatforms>(library.symbol("clGetPlatformIDs")) : nullptr;
    if (!list) {
        tell({.ending = Probe::LoadFailed, .load_error = library.error});
        return std::nullopt;
    }
    std::vector<OpenPlatform> platforms;
    for (cl_platform_id id : list_platforms(list, most_entries_listed)) {
        Calls calls{};
#define FETCH(name)                                                                                                    \
    calls.name = library.symbol(#name) ? as<decltype(calls.name)>(library.symbol(#name)) : table_of(id)->name;
        USED_CALLS(FETCH)
#undef FETCH
        platforms.push_back({id, calls, table_of(id)});
    }
    using LoaderInfo = cl_int(CL_API_CALL*)(cl_uint, size_t, void*, size_t*);
    constexpr cl_uint version_query = 2;
    const auto lookup = as<Lookup>(library.symbol("clGetExtensionFunctionAddress"));
    std::array<char, 64> version{};
    if (const auto info = lookup ? as<LoaderInfo>(lookup("clGetICDLoaderInfoOCLICD")) : nullptr)
        info(version_query, version.size() - 1, version.data(), nullptr);
    tell({.loader_version = std::string(version.data())});
    return platforms;
}

} // namespace icd
