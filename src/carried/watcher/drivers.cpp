#include "carried/watcher/drivers.h"

#include "carried/watcher/failures.h"

#include <type_traits>
#include <utility>

namespace icd::watcher {
namespace {

using ListPlatforms = cl_int(cl_uint, cl_platform_id*, cl_uint*);

using ListDevices = cl_int(cl_platform_id, cl_device_type, cl_uint, cl_device_id*, cl_uint*);
using Notify = void(const char*, const void*, size_t, void*);
using ContextOfType = cl_context(const cl_context_properties*, cl_device_type, Notify*, void*, cl_int*);

/// A function pointer carries no data, so each library gets functions of its own, made from templates.
constexpr int most_libraries = 16;

/// One of a library's exports, and the function that stands in for it.
template <class Function>
struct Export {
    Function* real;
    void* replacement;
};

struct Watched : WatchedDriver {
    Module library;
    char own_path[1024]; ///< The library may be closed, and its name freed.
    bool is_driver;
    bool serves_a_driver; ///< Another driver passes calls on to it, and only that one is of interest.
    Export<void*(const char*)> lookup;
    void* (*lookup_for_platform)(cl_platform_id, const char*);
    Export<ListPlatforms> list_as_driver;

    // A loader starts its drivers in whichever of these is called first.
    Export<ListPlatforms> list_as_loader;
    Export<ListDevices> list_devices;
    Export<ContextOfType> context_of_type;
};

Watched libraries[most_libraries];
int library_count = 0;

/// The functions that make something give their error through their last argument, which may be null.
template <class Argument>
Argument with_error_place(Argument argument, [[maybe_unused]] cl_int*& place) {
    if constexpr (std::is_same_v<Argument, cl_int*>) {
        place = argument ? argument : place;
        *place = CL_SUCCESS; // Some drivers write only an error there, and some return an object beside one.
        return place;
    } else {
        return argument;
    }
}

template <Call Which, auto Slot, class Result, class... Arguments>
[[gnu::noinline]] Result pass_on(WatchedDriver& driver, Arguments... arguments) {
    cl_int error = CL_SUCCESS;
    cl_int* place = &error;
    Result result{};
    {
        const InCall marker(Which, driver.number);
        // One of these has a second such argument, for the status of each binary.
        if constexpr (Which == Call::clCreateProgramWithBinary)
            [&](auto context, auto count, auto devices, auto sizes, auto binaries, cl_int* statuses, cl_int* last) {
                result = (driver.real.*Slot)(context, count, devices, sizes, binaries, statuses,
                                             with_error_place(last, place));
            }(arguments...);
        else
            result = (driver.real.*Slot)(with_error_place(arguments, place)...);
    }
    if constexpr (std::is_same_v<Result, cl_int>)
        error = result;
    else
        error = *place;
    if constexpr (is_request<Which>)
        after_request<Which>(driver, error, arguments...);
    if (error == CL_SUCCESS)
        after_success<Which>(driver, result, arguments...);
    else if (!is_request<Which> ||
             (Which != Call::clGetDeviceInfo && has_inherited_opencl() && error != CL_DEVICE_NOT_FOUND))
        after_failure<Which>(driver, result, error, arguments...);
    return result;
}

template <int Index, Call Which, auto Slot, class Result, class... Arguments>
Result passed_on(Arguments... arguments) {
    return pass_on<Which, Slot, Result>(libraries[Index], arguments...);
}

template <class Function>
void replace(Function& slot, Function& original, Function replacement) {
    if (!slot || slot == replacement || (original && original != slot) || !make_writable(&slot))
        return;
    original = slot;
    slot = replacement;
}

/// "OpenCL 1.2 ..." gives 12. An older driver's table ends sooner.
int version_of(const cl_icd_dispatch& table, cl_platform_id platform) {
    char text[1024];
    const bool answers =
        table.clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text, text, nullptr) == CL_SUCCESS;
    return answers && starts_with(text, "OpenCL ") ? (text[7] - '0') * 10 + text[9] - '0' : 10;
}

// What the watcher asks of a driver itself.
// clang-format off
#define ASKED_CALLS(EACH) \
    EACH(clGetPlatformInfo, 10) EACH(clGetContextInfo, 10) EACH(clGetCommandQueueInfo, 10) \
    EACH(clGetProgramBuildInfo, 10) EACH(clGetProgramInfo, 10) EACH(clGetKernelInfo, 10) \
    EACH(clGetKernelWorkGroupInfo, 10) EACH(clGetMemObjectInfo, 10) EACH(clGetSupportedImageFormats, 10) \
    EACH(clGetKernelArgInfo, 12)
// clang-format on

template <int Index>
void watch_table(cl_platform_id platform) {
    cl_icd_dispatch& table = **reinterpret_cast<cl_icd_dispatch**>(platform);
    cl_icd_dispatch& real = libraries[Index].real;
    if (!table.clGetPlatformInfo) // cl_khr_icd 2.0 hands its functions out by name.
        return;
    const int version = version_of(table, platform);
#define KEEP(name, since) real.name = version >= (since) ? table.name : nullptr;
    ASKED_CALLS(KEEP)
#define REPLACE(name, since)                                                                                           \
    if (version >= (since))                                                                                            \
        replace<decltype(table.name)>(table.name, real.name, passed_on<Index, Call::name, &cl_icd_dispatch::name>);
    WATCHED_CALLS(REPLACE)
}

template <int Index>
void* lookup_for_platform(cl_platform_id platform, const char* wanted) {
    cl_icd_dispatch& real = libraries[Index].real;
    void* found = libraries[Index].lookup_for_platform(platform, wanted);
#define KEEP_BY_NAME(name, since)                                                                                      \
    if (equal(wanted, #name))                                                                                          \
        real.name = reinterpret_cast<decltype(real.name)>(found);
    ASKED_CALLS(KEEP_BY_NAME)
#define REPLACE_BY_NAME(name, since)                                                                                   \
    if (decltype(real.name) replacement = passed_on<Index, Call::name, &cl_icd_dispatch::name>;                        \
        found && equal(wanted, #name)) {                                                                               \
        real.name = real.name ? real.name : reinterpret_cast<decltype(real.name)>(found);                              \
        return real.name == reinterpret_cast<decltype(real.name)>(found) ? reinterpret_cast<void*>(replacement)        \
                                                                         : found;                                      \
    }
    WATCHED_CALLS(REPLACE_BY_NAME)
    return found;
}

void note_driver(Watched& driver, const void* caller) {
    for (int i = 0; i < library_count; ++i)
        driver.serves_a_driver |=
            !driver.is_driver && libraries[i].is_driver && libraries[i].library == module_at(caller);
    if (driver.serves_a_driver)
        return;
    driver.is_driver = true;
    report_setting(Moment::AskingForPlatforms, caller);
    report(Event::DriverLoaded, {driver.path, int64_t{driver.number}});
}

template <int Index>
cl_int list_as_driver(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    Watched& driver = libraries[Index];
    note_driver(driver, __builtin_return_address(0));
    if (driver.serves_a_driver)
        return driver.list_as_driver.real(room, platforms, count);
    const InCall marker(Call::clGetPlatformIDs, driver.number);
    const cl_int error = driver.list_as_driver.real(room, platforms, count);
    if (error != CL_SUCCESS || (count && *count == 0))
        report(Event::DriverDeclined, {driver.path});
    cl_uint total = 0;
    if (error != CL_SUCCESS || !platforms || driver.list_as_driver.real(0, nullptr, &total) != CL_SUCCESS)
        return error;
    for (cl_uint i = 0; i < room && i < total; ++i)
        if (platforms[i]) {
            driver.first_platform = driver.first_platform ? driver.first_platform : platforms[i];
            watch_table<Index>(platforms[i]);
        }
    return error;
}

/// Some drivers export these functions too, and call them themselves.
template <class Function, class... Arguments>
auto call_loader(const Watched& library, Call call, const Export<Function>& function, Arguments... arguments) {
    if (library.is_driver || library.serves_a_driver)
        return function.real(arguments...);
    report_setting(Moment::AskingForPlatforms, reinterpret_cast<void*>(function.real));
    const InCall marker(call, Mark::in_loader);
    return function.real(arguments...);
}

/// Loaders differ: some take their first platform, and some refuse before any driver hears of the call.
void note_null_platform(Call call, cl_int error) {
    report(Event::NoPlatform, {call_names[static_cast<int>(call)]});
    if (error == CL_INVALID_PLATFORM)
        report(Event::CallFailed, {"", call_names[static_cast<int>(call)], error, "platform=0"});
}

template <int Index>
cl_int list_as_loader(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    return call_loader(libraries[Index], Call::clGetPlatformIDs, libraries[Index].list_as_loader, room, platforms,
                       count);
}

template <int Index>
cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices, cl_uint* count) {
    const Watched& loader = libraries[Index];
    const cl_int error =
        call_loader(loader, Call::clGetDeviceIDs, loader.list_devices, platform, type, room, devices, count);
    if (!platform && !loader.is_driver)
        note_null_platform(Call::clGetDeviceIDs, error);
    return error;
}

template <int Index>
cl_context context_of_type(const cl_context_properties* properties, cl_device_type type, Notify* notify, void* data,
                           cl_int* error) {
    const Watched& loader = libraries[Index];
    cl_int own_error = CL_SUCCESS;
    cl_int* place = error ? error : &own_error;
    cl_context context = call_loader(loader, Call::clCreateContextFromType, loader.context_of_type, properties, type,
                                     notify, data, place);
    if (!platform_in(properties) && !loader.is_driver)
        note_null_platform(Call::clCreateContextFromType, context ? CL_SUCCESS : *place);
    return context;
}

template <int Index>
void* lookup(const char* wanted) {
    Watched& driver = libraries[Index];
    void* found = driver.lookup.real(wanted);
    if (found && equal(wanted, "clIcdGetPlatformIDsKHR")) {
        if (found != reinterpret_cast<void*>(list_as_driver<Index>)) // It may have looked up its own export.
            driver.list_as_driver.real = reinterpret_cast<ListPlatforms*>(found);
        return reinterpret_cast<void*>(list_as_driver<Index>);
    }
    if (found && equal(wanted, "clIcdGetFunctionAddressForPlatformKHR") && !driver.serves_a_driver) {
        driver.lookup_for_platform = reinterpret_cast<decltype(driver.lookup_for_platform)>(found);
        return reinterpret_cast<void*>(lookup_for_platform<Index>);
    }
    return found;
}

template <class Function>
void take_over(Module library, const char* name, Function* replacement, Export<Function>& exported) {
    exported.replacement = reinterpret_cast<void*>(replacement);
    exported.real = reinterpret_cast<Function*>(redirect(library, name, exported.replacement));
}

template <int Index>
void redirect_entry_points() {
    Watched& watched = libraries[Index];
    take_over(watched.library, "clGetExtensionFunctionAddress", lookup<Index>, watched.lookup);
    take_over(watched.library, "clIcdGetPlatformIDsKHR", list_as_driver<Index>, watched.list_as_driver);
    take_over(watched.library, "clGetPlatformIDs", list_as_loader<Index>, watched.list_as_loader);
    take_over(watched.library, "clGetDeviceIDs", list_devices<Index>, watched.list_devices);
    take_over(watched.library, "clCreateContextFromType", context_of_type<Index>, watched.context_of_type);
}

template <int... Indices>
void redirect_entry_points(int index, std::integer_sequence<int, Indices...> /*all*/) {
    ((index == Indices ? redirect_entry_points<Indices>() : void()), ...);
}

} // namespace

void watch_opencl_library(Module module, const char* path, const void* lookup_function) {
    for (int i = 0; i < library_count; ++i) {
        if (libraries[i].lookup.replacement == lookup_function)
            return;
        if (reinterpret_cast<void*>(libraries[i].lookup.real) == lookup_function &&
            equal(libraries[i].path, path)) // It was unloaded, and is back.
            return redirect_entry_points(i, std::make_integer_sequence<int, most_libraries>());
    }
    if (library_count == most_libraries)
        return;
    Watched& watched = libraries[library_count];
    watched.library = module;
    watched.number = static_cast<uint8_t>(library_count);
    watched.path = Writer(watched.own_path, sizeof watched.own_path).add(path).text();
    redirect_entry_points(library_count++, std::make_integer_sequence<int, most_libraries>());
}

void* replacement_for(const void* function) {
    void* replacement = nullptr;
    const auto consider = [&](const auto& exported) {
        if (function && function == reinterpret_cast<void*>(exported.real))
            replacement = exported.replacement;
    };
    for (int i = 0; i < library_count; ++i) {
        consider(libraries[i].list_as_loader);
        consider(libraries[i].list_devices);
        consider(libraries[i].context_of_type);
    }
    return replacement;
}

} // namespace icd::watcher
