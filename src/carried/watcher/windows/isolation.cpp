// Gives a loader only the drivers that `isolate` names. Every loader for Windows reads the Vendors key, so it is shown
// a key that lists those, and is refused any driver that it finds by other means.

#include "carried/watcher/windows/image.h"
#include "carried/watcher/windows/system.h"

namespace icd::watcher {
namespace {

constexpr const char* vendors_key = R"(SOFTWARE\Khronos\OpenCL\Vendors)";
/// Followed by a letter for the driver's place. A real path might not fit the code page in which loaders read names.
constexpr const char* alias = "icd-doctor:";

const wchar_t* chosen = nullptr; ///< Paths, each ended by a NUL, and then an empty one.
HKEY stand_in_key = nullptr;

const wchar_t* chosen_at(DWORD index) {
    const wchar_t* path = chosen;
    for (; index > 0 && *path; --index)
        path += lstrlenW(path) + 1;
    return *path ? path : nullptr;
}

bool is_loader(HMODULE module) {
    return holds_text(module, vendors_key) && holds_text(module, "clIcdGetPlatformIDsKHR");
}

/// It is judged without being run, since it may be the driver that crashes.
bool is_driver(const wchar_t* name) {
    HMODULE handle = LoadLibraryExW(name, nullptr, LOAD_LIBRARY_AS_IMAGE_RESOURCE);
    if (!handle)
        return false;
    auto* image =
        reinterpret_cast<HMODULE>(reinterpret_cast<char*>(handle) - (reinterpret_cast<uintptr_t>(handle) & 3));
    const bool is_one = export_slot(image, "clGetExtensionFunctionAddress") &&
                        !(is_loader(image) && export_slot(image, "clGetPlatformIDs"));
    FreeLibrary(handle);
    return is_one;
}

HMODULE load_with_flags(const wchar_t* name, HANDLE file, DWORD flags) {
    if (const wchar_t* place = after(name, alias))
        return LoadLibraryExW(chosen_at(static_cast<DWORD>(*place - '0')), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!name || !is_driver(name))
        return LoadLibraryExW(name, file, flags);
    SetLastError(ERROR_MOD_NOT_FOUND);
    return nullptr;
}

HMODULE load_with_flags(const char* name, HANDLE file, DWORD flags) {
    wchar_t wide[1024];
    return name && MultiByteToWideChar(CP_ACP, 0, name, -1, wide, sizeof wide / sizeof *wide) > 0
               ? load_with_flags(wide, file, flags)
               : LoadLibraryExA(name, file, flags);
}

template <class Letter>
HMODULE load_plainly(const Letter* name) {
    return load_with_flags(name, nullptr, 0);
}

template <class Letter>
struct Registry {
    using Open = LONG(HKEY, const Letter*, HKEY*);
    using OpenWithAccess = LONG(HKEY, const Letter*, DWORD, REGSAM, HKEY*);
    using Enumerate = LONG(HKEY, DWORD, Letter*, DWORD*, DWORD*, DWORD*, BYTE*, DWORD*);

    static inline Open* real_open;
    static inline OpenWithAccess* real_open_with_access;
    static inline Enumerate* real_enumerate;

    /// The real key may be absent, so another is opened in its place.
    template <class Function, class... Options>
    static LONG open_by(Function* real, HKEY parent, const Letter* name, HKEY* key, Options... options) {
        static constexpr Letter software[] = {'S', 'O', 'F', 'T', 'W', 'A', 'R', 'E', 0};
        const Letter* rest = after(name, vendors_key);
        const bool is_vendors = rest && *rest == 0;
        const LONG error = real(parent, is_vendors ? software : name, options..., key);
        if (error == ERROR_SUCCESS && (is_vendors || *key == stand_in_key)) // A closed key's handle comes back.
            stand_in_key = is_vendors ? *key : nullptr;
        return error;
    }

    static LONG open(HKEY parent, const Letter* name, HKEY* key) { return open_by(real_open, parent, name, key); }

    static LONG open_with_access(HKEY parent, const Letter* name, DWORD options, REGSAM access, HKEY* key) {
        return open_by(real_open_with_access, parent, name, key, options, access);
    }

    static LONG enumerate(HKEY key, DWORD index, Letter* name, DWORD* length, DWORD* reserved, DWORD* type, BYTE* data,
                          DWORD* size) {
        if (!key || key != stand_in_key)
            return real_enumerate(key, index, name, length, reserved, type, data, size);
        if (!chosen_at(index))
            return ERROR_NO_MORE_ITEMS;
        for (*length = 0; alias[*length]; ++*length)
            name[*length] = static_cast<Letter>(alias[*length]);
        name[(*length)++] = static_cast<Letter>('0' + index);
        name[*length] = 0;
        if (type)
            *type = REG_DWORD;
        if (data)
            *reinterpret_cast<DWORD*>(data) = 0;
        if (size)
            *size = sizeof(DWORD);
        return ERROR_SUCCESS;
    }
};

template <class Letter>
void take_over(HMODULE loader, const char* suffix) {
    char name[32];
    const auto named = [&](const char* stem) { return Writer(name, sizeof name).add(stem).add(suffix).text(); };
    using Keys = Registry<Letter>;
    stand_in(loader, named("RegOpenKey"), Keys::open, Keys::real_open);
    stand_in(loader, named("RegOpenKeyEx"), Keys::open_with_access, Keys::real_open_with_access);
    stand_in(loader, named("RegEnumValue"), Keys::enumerate, Keys::real_enumerate);
    HMODULE (*plain)(const Letter*) = nullptr;
    HMODULE (*with_flags)(const Letter*, HANDLE, DWORD) = nullptr;
    stand_in(loader, named("LoadLibrary"), load_plainly<Letter>, plain);
    stand_in<HMODULE(const Letter*, HANDLE, DWORD)>(loader, named("LoadLibraryEx"), load_with_flags, with_flags);
}

} // namespace

void read_isolation() {
    chosen = static_cast<const wchar_t*>(map_own_file(chosen_drivers_name));
}

void isolate_if_loader(HMODULE module) {
    bool reads_a_key = false;
    if (chosen)
        each_import(module, [&](const char* /*library*/, const char* function, void* /*slot*/) {
            reads_a_key = reads_a_key || starts_with(function, "RegEnumValue");
        });
    if (reads_a_key && is_loader(module)) {
        take_over<char>(module, "A");
        take_over<wchar_t>(module, "W");
    }
}

} // namespace icd::watcher
