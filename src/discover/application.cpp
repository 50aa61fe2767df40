#include "discover/application.h"

#include "base/errors.h"
#include "base/paths.h"
#include "discover/classify.h"
#include "discover/host.h"

namespace icd {
namespace {

/// A script gets its interpreter's libraries.
std::string program_behind(const Site& site, const std::string& path) {
    const std::string start = site.disk.read(path, 256).value_or("");
    const Strings line = starts_with(start, "#!") ? words(start.substr(2, start.find('\n') - 2)) : Strings();
    if (line.empty())
        return ends_with(path, ".py") ? find_program(site.host, site.host.windows ? "python" : "python3") : path;
    return file_name(line[0]) == "env" && line.size() > 1 ? find_program(site.host, line.back()) : line[0];
}

std::optional<Library> linked_loader(const Site& site, const std::string& path) {
    for (const std::string& file : site.linker->dependencies(site.disk.real_path(path)).files)
        if (Library library = classify(site.disk, file); library.kind == Library::Loader)
            return library;
    return std::nullopt;
}

/// The loader of the first library, in this folder or one directly below it, that links to one.
std::optional<Library> loader_of_package(const Site& site, const std::string& directory) {
    for (const std::string& folder : {directory, join_path(directory, "*")})
        for (const std::string& name : words(site.host.windows ? "*.pyd *.dll" : "*.so"))
            for (const std::string& path : site.disk.expand(join_path(folder, name)))
                if (auto loader = linked_loader(site, path))
                    return loader;
    return std::nullopt;
}

/// Python itself links no loader. pyopencl does, and its wheel brings its own.
std::optional<Library> loader_of_python(const Site& site, const std::string& interpreter) {
    if (!starts_with(lower(file_name(interpreter)), "python"))
        return std::nullopt;
    const std::string folder = parent_of(interpreter); // Links are not followed: a venv's leads out of the venv.
    const std::string prefix = parent_of(folder);
    const std::string packages = format("lib/{}*/site-packages", file_name(site.disk.real_path(interpreter)));
    Strings places = site.host.windows
                         ? Strings{join_path(prefix, "Lib\\site-packages"), join_path(folder, "Lib\\site-packages")}
                         : Strings{join_path(prefix, packages)};
    if (!site.host.windows && !site.disk.exists(join_path(prefix, "pyvenv.cfg")))
        places.insert(places.begin(), join_path(site.host.home(), ".local/" + packages));
    for (const std::string& place : places)
        for (const std::string& package : site.disk.expand(join_path(place, "pyopencl")))
            if (auto loader = loader_of_package(site, package))
                return loader;
    return std::nullopt;
}

} // namespace

Library loader_of_app(Site& site, const std::string& usual_name) {
    const std::string& given = site.request.app;
    std::string path = site.absolute(given);
    if (!site.disk.exists(path) && !has_separator(given))
        path = find_program(site.host, given);
    if (site.disk.is_directory(path)) {
        if (const auto loader = loader_of_package(site, path))
            return *loader;
        throw UsageError(format("--app {}: no library in that folder uses OpenCL. Name the program itself.", given));
    }
    if (!site.disk.is_file(path))
        throw UsageError(
            format("--app {}: {}.", given, site.disk.exists(path) ? "it is not a file" : "there is no such file"));
    path = program_behind(site, path);
    Library app = classify(site.disk, path);
    if (app.architecture.empty() || app.kind == Library::Damaged)
        throw UsageError(format("--app {}: it is not a program or a library of this system.", given));
    if (app.architecture != site.host.architecture)
        throw UsageError(format("--app {}: it is built for {}, and this icd-doctor examines {}.", given,
                                app.architecture, site.host.architecture));
    if (app.kind == Library::Loader) {
        site.trust.vouch_for_file(path);
        return app;
    }
    if (const auto loader = linked_loader(site, path))
        return *loader;
    if (const auto loader = loader_of_python(site, path))
        return *loader;
    return site.linker->find_for(path, usual_name); // It may open the loader itself, at run time.
}

} // namespace icd
