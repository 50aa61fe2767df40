#include "discover/places.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"

namespace icd {
namespace {

void add_places(const SystemView& view, std::vector<Place>& places, const std::string& pattern, Place model) {
    for (const std::string& path : view.disk.expand(pattern)) {
        model.path = path;
        places.push_back(model);
    }
}

void add_linux_places(const SystemView& view, std::vector<Place>& places) {
    for (const std::string& directory : view.linker->directories(Linker::EveryProcess))
        places.push_back({directory, 2});
    for (const char* path : {"/usr/local", "/usr/libexec", "/opt"})
        add_places(view, places, path, {"", path == std::string_view("/usr/local") ? 4 : 0});
    add_places(view, places, "/opt/*", {"", 7, {}, "", false});
    for (const char* path :
         {"/.singularity.d/libs", "/var/lib/snapd/lib/gl", "/run/opengl-driver/lib", "/run/nvidia/driver/usr/lib*",
          "/usr/lib/wsl", "/vendor/lib64", "/usr/lib/*-linux-*/GL/*/lib"})
        add_places(view, places, path, {"", 2});
}

void add_windows_places(const SystemView& view, std::vector<Place>& places) {
    const std::string windows = windows_directory(view.process);
    // A virtual machine with a share of the host's GPU gets the host's packages in the second.
    for (const char* store : {"DriverStore", "HostDriverStore"})
        add_places(view, places, join_path(windows, format(R"(System32\{}\FileRepository)", store)), {"", 3});
    for (const char* folder : {"System32", "SysWOW64"})
        add_places(view, places, join_path(windows, folder), {"", 0, {}, "*cl*.dll"});
    for (const std::string& programs :
         {windows_value_of(view.process.environment, "ProgramFiles").value_or("C:\\Program Files"),
          windows_value_of(view.process.environment, "ProgramFiles(x86)").value_or("C:\\Program Files (x86)")}) {
        for (const Vendor& vendor : vendors())
            for (const std::string& folder : vendor.windows_folders)
                add_places(view, places, join_path(programs, folder), {"", 7});
        add_places(view, places, programs, {"", 3, {}, "*cl*.dll"});
    }
}

/// A driver that moved is usually near its old place, and the real one lies beside a look-alike.
void add_places_near_entries(const SystemView& view, const Facts& facts, std::vector<Place>& places) {
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Target& target : entry.targets) {
                const Library& library = target.library;
                if (source.role.stray || library.kind == Library::Driver || library.kind == Library::Layer ||
                    entry.bridge || !is_absolute(library.path))
                    continue;
                if (const std::string prefix = source.prefix(); !prefix.empty()) // A repackaged tree keeps old paths.
                    places.push_back({prefix, 4, FoundBy::variable_named(source.variable), "", false});
                Strings folders = ancestors_of(library.path);
                folders.insert(folders.begin(), library.path);
                const std::string* nearest =
                    first_where(folders, [&](const std::string& f) { return view.disk.is_directory(f); });
                const int depth = nearest ? static_cast<int>(nearest - folders.data()) : 0;
                if (nearest && parent_of(*nearest) != *nearest && (depth <= 1 || !view.request.search_only))
                    places.push_back(
                        {*nearest, depth == 0 ? 2 : depth - 1, FoundBy::variable_named(source.variable), "", false});
            }
}

} // namespace

std::vector<Place> usual_places(const SystemView& view) {
    std::vector<Place> places;
    if (!view.request.search_only && view.host.windows)
        add_windows_places(view, places);
    else if (!view.request.search_only)
        add_linux_places(view, places);
    return places;
}

std::vector<Place> particular_places(const SystemView& view, const Facts& facts) {
    std::vector<Place> places;
    for (const Loader& loader : facts.loaders)
        if (loader.cygwin && !view.request.search_only)
            places.push_back({parent_of(loader.path()), 0, {}, "*cl*.dll"});
    add_places_near_entries(view, facts, places);
    for (const std::string& given : view.request.search) {
        if (const FileKind kind = view.disk.status(view.absolute(given)).kind;
            kind != FileKind::Directory && kind != FileKind::Unknown)
            throw UsageError(format("--search {}: there is no such directory.", given));
        places.push_back({view.absolute(given), 8, {FoundBy::SearchOption}});
    }
    for (const std::string& directory : words(view.process.variable("LD_LIBRARY_PATH").value_or(""), ":"))
        add_places(view, places, view.absolute(directory), {"", 0, FoundBy::variable_named("LD_LIBRARY_PATH")});
    for (const char* variable : {"CONDA_PREFIX", "VIRTUAL_ENV"})
        for (const char* below : {"lib", "Library/bin", "Library/lib", "lib/python*/site-packages/pyopencl/.libs"})
            if (const auto prefix = view.process.variable(variable); prefix && is_absolute(*prefix))
                add_places(view, places, join_path(*prefix, below), {"", 1, FoundBy::variable_named(variable)});
    return places;
}

} // namespace icd
