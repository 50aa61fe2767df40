// Sees which libraries a process opens, and when a loader starts.

#include "carried/watcher/drivers.h"
#include "carried/watcher/linux/preload.h"
#include "carried/watcher/linux/system.h"

namespace icd::watcher {
namespace {

bool may_be_behind = false;

bool reports_own_loads() {
    return record->reports_all_loads || has_asked();
}

void take_note_of(const link_map& object) {
    if (reports_own_loads())
        report(Event::Mapped, {object.l_name});
    else
        report_of(no_process, Event::Mapped, {object.l_name});
    if (const void* lookup = address_in(object, "clGetExtensionFunctionAddress"); lookup && !record->reports_all_loads)
        watch_opencl_library(&object, path_of(&object), lookup);
}

void take_note_of_user(const link_map& object) {
    const char* loader = loader_needed_by(object);
    if (!loader || record->reports_all_loads)
        return;
    rebind(object, replacement_for);
    if (has_asked())
        return;
    report_setting(Moment::SeekingLoader);
    report(Event::SoughtLoader, {loader, path_of(&object), 1});
}

void see_into_deep_bindings();

[[gnu::noinline]] void before_open(const char* name, int flags, const void* caller) {
    if (!name || (flags & RTLD_NOLOAD) != 0 || !start_watching() || !c_library_with("dlopen"))
        return;
    catch_up();
    may_be_behind = true;
    const auto* requester = static_cast<const link_map*>(module_at(caller));
    if (reports_own_loads()) {
        report(Event::Sought, {name, record->reports_all_loads ? requester->l_name : path_of(requester)});
    } else if (find(name, "libOpenCL")) {
        report_setting(Moment::SeekingLoader);
        report(Event::SoughtLoader, {name, path_of(requester), int64_t{0}});
    } else {
        report_of(no_process, Event::Opened,
                  {name, path_of(requester), value_in(process_variables, "LD_LIBRARY_PATH="), own_executable()});
    }
    if ((flags & RTLD_DEEPBIND) != 0)
        see_into_deep_bindings();
}

[[gnu::noinline]] void before_lookup(const char* name) {
    if (may_be_behind || (name && starts_with(name, "cl")))
        catch_up();
}

/// Every loader, a built-in one too, reads such a variable just before it looks for drivers.
[[gnu::noinline]] void before_reading(const char* name, const void* caller) {
    const bool is_loaders = starts_with(name, "OCL_ICD_VENDORS") || starts_with(name, "OCL_ICD_FILENAMES") ||
                            starts_with(name, "OPENCL_VENDOR_PATH");
    // The second kind is a program's own switch, which may turn OpenCL off.
    if (!(is_loaders || find(name, "_OPENCL_")) || !start_watching() || record->reports_all_loads)
        return;
    catch_up();
    if (!is_loaders)
        report_setting(Moment::SeekingLoader);
    else if (const auto* reader = static_cast<const link_map*>(module_at(caller));
             reader && !address_in(*reader, "Py_Initialize"))
        report_setting(Moment::AskingForPlatforms, caller);
}

void* (*c_librarys_dlopen)(const char*, int);
void* (*c_librarys_dlsym)(void*, const char*);
char* (*c_librarys_getenv)(const char*);

void* deep_dlopen(const char* name, int flags) {
    before_open(name, flags, __builtin_return_address(0));
    return c_librarys_dlopen(name, flags);
}

void* deep_dlsym(void* library, const char* name) {
    before_lookup(name);
    return c_librarys_dlsym(library, name);
}

char* deep_getenv(const char* name) {
    before_reading(name, __builtin_return_address(0));
    return c_librarys_getenv(name);
}

/// A library that is opened with RTLD_DEEPBIND finds the C library before the watcher.
void see_into_deep_bindings() {
    const auto stand_in = [](const char* name, auto* replacement, auto*& original) {
        if (const link_map* c_library = original ? nullptr : c_library_with(name)) {
            original = reinterpret_cast<decltype(replacement)>(address_in(*c_library, name));
            redirect(c_library, name, reinterpret_cast<void*>(replacement));
        }
    };
    with_objects_held([&](auto) {
        stand_in("dlopen", deep_dlopen, c_librarys_dlopen);
        stand_in("dlsym", deep_dlsym, c_librarys_dlsym);
        stand_in("getenv", deep_getenv, c_librarys_getenv);
    });
}

} // namespace

void catch_up() {
    static size_t known_objects = 0;
    static unsigned long long known_unloads = 0;
    if (!record)
        return;
    may_be_behind = false;
    with_objects_held([](unsigned long long unloads) {
        const link_map* first_new = first_object();
        known_objects = unloads == known_unloads ? known_objects : 0;
        known_unloads = unloads;
        for (size_t i = 0; i < known_objects && first_new; ++i)
            first_new = first_new->l_next;
        for (const link_map* object = first_new; object; object = object->l_next, ++known_objects)
            take_note_of(*object);
        for (const link_map* object = first_new; object; object = object->l_next)
            take_note_of_user(*object);
    });
}

// dlopen and dlsym go by their return address, for the caller's RUNPATH and for RTLD_NEXT. So each must be reached by a
// jump, which the compiler makes of a last call, and what it loaded is seen only at the next call.

STAND_IN(void*, dlopen, (const char* name, int flags)) {
    before_open(name, flags, __builtin_return_address(0));
    return REAL(dlopen) ? REAL(dlopen)(name, flags) : nullptr;
}

STAND_IN(void*, dlsym, (void* library, const char* name)) {
    before_lookup(name);
    return REAL(dlsym) ? REAL(dlsym)(library, name) : nullptr;
}

STAND_IN(int, dlclose, (void* library)) {
    catch_up();
    return REAL(dlclose)(library);
}

// An IFUNC resolver may call these before the watcher is relocated. The C library has no variables then either.

STAND_IN(char*, getenv, (const char* name)) {
    before_reading(name, __builtin_return_address(0));
    return REAL(getenv) ? REAL(getenv)(name) : nullptr;
}

STAND_IN(char*, secure_getenv, (const char* name)) {
    before_reading(name, __builtin_return_address(0));
    return REAL(secure_getenv) ? REAL(secure_getenv)(name) : nullptr;
}

} // namespace icd::watcher
