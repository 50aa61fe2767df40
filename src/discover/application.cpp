#include "discover/application.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/process.h"
#include "formats/elf.h"
#include "formats/pe.h"
#include "knowledge/programs.h"
#include "knowledge/vendors.h"

namespace icd {
namespace {

/// A script gets its interpreter's libraries.
std::string program_behind(const SystemView& view, const std::string& path) {
    const std::string start = view.disk.read(path, 256).value_or("");
    const Strings line = starts_with(start, "#!") ? words(start.substr(2, start.find('\n') - 2)) : Strings();
    if (line.empty())
        return ends_with(path, ".py") ? find_program(view.process, view.host.windows ? "python" : "python3") : path;
    const std::string interpreter = program_started_by(line);
    return has_separator(interpreter) ? interpreter : find_program(view.process, interpreter);
}

constexpr uint64_t largest_file_searched = 512 << 20;
constexpr size_t most_files_searched = 200;

bool is_loader_name(const std::string& name) {
    return starts_with(name, "libOpenCL") || same_ignoring_case(name, "OpenCL.dll") ||
           matches(lower(name), "opencl-*.dll");
}

FailedLoad lack_of_function(const std::string& user, const std::string& loader, const std::string& function) {
    return {file_name(loader),
            loader,
            false,
            {{{file_name(user), file_name(loader)}, {Lack::Function, function}, loader, "", {}}}};
}

bool is_the_systems(const SystemView& view, const std::string& file) {
    return has(view.linker->directories(Linker::EveryProcess), view.disk.real_path(parent_of(file)));
}

/// A loader that is built in, or names by which the file opens one while it runs.
bool find_in_strings(const SystemView& view, const std::string& file, Application& found) {
    const std::string bytes = view.disk.read(file, largest_file_searched).value_or("");
    Library own = classify(view.disk, file);
    own.traits = contains(bytes, "clIcdGetPlatformIDsKHR") && !vendor_of_library(file_name(file))
                     ? traits_from_strings(bytes)
                     : LoaderTraits();
    if (!own.traits.directories.empty() || own.traits.reads_registry) {
        own.kind = Library::Loader;
        own.traits.kind = own.traits.kind == LoaderTraits::Unknown ? LoaderTraits::Khronos : own.traits.kind;
        found.loader = own;
        found.program.has_built_in_loader = true;
        return true;
    }
    Strings names = words(view.host.windows ? "OpenCL.dll" : "libOpenCL.so libOpenCL.so.1");
    erase_where(names, [&](const std::string& name) { return !contains(bytes, name + '\0'); });
    // Some add the suffix as they run.
    if (names.empty() && contains(bytes, std::string("libOpenCL") + '\0'))
        return true;
    for (const std::string& name : names) {
        if (const Library library = view.linker->find_for(file, name); library.is_binary()) {
            found.loader = library;
            found.program.loader_failures.clear();
            break;
        }
        found.program.loader_failures.push_back({name, "", false, {{{name}, {Lack::File}, "", "", {}}}});
    }
    return !names.empty();
}

std::optional<Application> inspect_file(const SystemView& view, const std::string& path) {
    const std::string real = view.disk.real_path(path);
    const Dependencies& dependencies = view.linker->dependencies(real);
    Application found{{}, {}, dependencies.files};
    Strings files{real};
    append(files, dependencies.files);
    found.program.known_as = identify_program(files);
    for (const std::string& file : dependencies.files)
        if (Library library = classify(view.disk, file); library.kind == Library::Loader && !found.loader.is_binary())
            found.loader = library;
    if (const Strings rpath = view.linker->rpath_of(real); has(rpath, parent_of(found.loader.path)))
        found.inherited_rpath = {parent_of(found.loader.path)};
    if (const auto failure = why_loader_fails(view.disk, *view.linker, real))
        found.program.loader_failures = {*failure};
    found.program.uses_opencl = found.loader.is_binary() || !found.program.loader_failures.empty();
    // The program's own files have the first word.
    std::stable_partition(files.begin() + 1, files.end(), [&](const std::string& file) {
        return !is_the_systems(view, file) || !identify_program({file}).empty();
    });
    for (size_t i = 0; i < std::min(files.size(), most_files_searched) && !found.program.uses_opencl; ++i)
        found.program.uses_opencl = find_in_strings(view, files[i], found);

    return found.program.uses_opencl ? std::optional(found) : std::nullopt;
}

/// Goes by the first library, in this folder or one directly below it, that uses OpenCL.
std::optional<Application> inspect_package(const SystemView& view, const std::string& directory) {
    for (const std::string& folder : {directory, join_path(directory, "*")})
        for (const std::string& name : words(view.host.windows ? "*.pyd *.dll" : "*.so"))
            for (const std::string& path : view.disk.expand(join_path(folder, name)))
                if (auto found = inspect_file(view, path))
                    return found;
    return std::nullopt;
}

/// Python itself links no loader. pyopencl does, and its wheel brings its own.
std::optional<Application> inspect_python(const SystemView& view, const std::string& interpreter) {
    if (!starts_with(lower(file_name(interpreter)), "python"))
        return std::nullopt;
    const std::string folder = parent_of(interpreter); // Links are not followed: a venv's leads out of the venv.
    const std::string prefix = parent_of(folder);
    const std::string packages = format("lib/{}*/site-packages", file_name(view.disk.real_path(interpreter)));
    Strings places = view.host.windows
                         ? Strings{join_path(prefix, "Lib\\site-packages"), join_path(folder, "Lib\\site-packages")}
                         : Strings{join_path(prefix, packages)};
    if (!view.host.windows && !view.disk.exists(join_path(prefix, "pyvenv.cfg")))
        places.insert(places.begin(), join_path(view.process.home(), ".local/" + packages));
    if (!view.host.windows) // Debian's own Python.
        append(places, {join_path(prefix, "local/" + replace_all(packages, "site-", "dist-")),
                        join_path(prefix, "lib/python3/dist-packages")});
    for (const std::string& place : places)
        for (const std::string& package : view.disk.expand(join_path(place, "pyopencl")))
            if (auto found = inspect_package(view, package))
                return found;
    return std::nullopt;
}

Application inspect_path(const SystemView& view, std::string path) {
    const std::string& given = view.request.app;
    if (view.disk.is_directory(path)) {
        if (const auto found = inspect_package(view, path))
            return *found;
        throw UsageError(format("--app {}: no library in that folder uses OpenCL. Name the program itself.", given));
    }
    if (!view.disk.is_file(path))
        throw UsageError(
            format("--app {}: {}.", given, view.disk.exists(path) ? "it is not a file" : "there is no such file"));
    path = program_behind(view, path);
    Library app = classify(view.disk, path);
    if (app.architecture.empty() || app.kind == Library::Damaged)
        throw UsageError(format("--app {}: it is not a program or a library of this system.", given));
    if (view.host.windows && app.architecture == "x86" && view.host.architecture != "x86") {
        Application foreign;
        foreign.program.other_architecture = app.architecture;
        foreign.foreign_loader = view.linker->find_for(path, "OpenCL.dll");
        return foreign;
    }
    if (app.architecture != view.host.architecture)
        throw UsageError(format("--app {}: it is built for {}, and this icd-doctor examines {}.", given,
                                app.architecture, view.host.architecture));
    if (app.kind == Library::Loader && contains(lower(app.soname + file_name(path)), "opencl")) {
        Application loader_itself{{}, app, {}};
        loader_itself.program.uses_opencl = true;
        return loader_itself;
    }
    if (const auto found = inspect_file(view, path))
        return *found;
    return inspect_python(view, path).value_or(Application());
}

} // namespace

std::string program_started_by(const Strings& command) {
    for (size_t i = 1; i < command.size() && file_name(command.front()) == "env"; ++i) {
        std::string word = command[i];
        for (const std::string_view splitting : {"--split-string=", "-vS", "-iS", "-S"})
            word = starts_with(word, splitting) ? word.substr(splitting.size()) : word;
        if (has(words("-u --unset -C --chdir"), word))
            ++i;
        else if (!word.empty() && !starts_with(word, "-") && !contains(word, "="))
            return trim(word, "'\"");
    }
    return command.front();
}

Application inspect_python_application(const SystemView& view) {
    const std::string& given = view.request.app;
    const std::string path = has_separator(given) ? view.absolute(given) : find_program(view.process, given);
    return inspect_python(view, program_behind(view, path)).value_or(Application());
}

Application inspect_application(const SystemView& view) {
    const std::string& given = view.request.app;
    std::string path = view.absolute(given);
    if (!view.disk.exists(path) && !has_separator(given))
        path = find_program(view.process, given);
    Application found = inspect_path(view, path);
    found.program.path = path;
    found.program.loader = found.loader.is_binary() ? found.loader.path : "";
    if (!found.program.other_architecture.empty()) {
        found.program.loader =
            found.foreign_loader.architecture == found.program.other_architecture ? found.foreign_loader.path : "";
        found.loader = view.find("OpenCL.dll");
        return found;
    }
    if (view.host.windows && ends_with(lower(path), ".exe"))
        found.program.missing = view.linker->dependencies(path).missing;
    if (const std::string prefix = view.host.windows ? view.prefix_holding(found.loader.path) : ""; !prefix.empty())
        for (const std::string& entry : view.disk.expand(join_path(prefix, R"(Library\etc\OpenCL\vendors\*.icd)")))
            found.program.activated_drivers.push_back(replace_all(trim(view.disk.text(entry)), "/", "\\"));
    if (const std::string usual_name = view.host.windows ? "OpenCL.dll" : "libOpenCL.so.1"; !found.loader.is_binary())
        found.loader = view.disk.is_file(path) ? view.linker->find_for(program_behind(view, path), usual_name)
                                               : view.find(usual_name);
    return found;
}

std::optional<FailedLoad> why_loader_fails(const Disk& disk, Linker& linker, const std::string& user) {
    const Dependencies& dependencies = linker.dependencies(user);
    for (const MissingDependency& missing : dependencies.missing)
        if (is_loader_name(missing.chain.back()))
            return FailedLoad{missing.chain.back(), missing.found, false, {missing}};
    const std::string* loader =
        first_where(dependencies.files, [](const std::string& file) { return is_loader_name(file_name(file)); });
    const auto users_bytes = loader ? disk.open(user) : nullptr;
    const auto loaders_bytes = loader ? disk.open(*loader) : nullptr;
    const auto importer = users_bytes ? ElfFile::parse(*users_bytes) : std::nullopt;
    const auto exporter = loaders_bytes ? ElfFile::parse(*loaders_bytes) : std::nullopt;
    if (!importer || !exporter)
        return std::nullopt;
    // Other libraries have functions that begin with these two letters.
    for (const char* prefix : {"clCreate", "clGet", "clSet", "clEnqueue", "clRetain", "clRelease", "clSVM", "clClone",
                               "clCompile", "clLink", "clUnload"})
        for (const std::string& function : importer->imports(prefix))
            if (!exporter->exports(function))
                return lack_of_function(user, *loader, function);
    return std::nullopt;
}

std::optional<FailedLoad> why_opened_loader_fails(const Disk& disk, const std::string& user,
                                                  const std::string& loader) {
    const std::string names = disk.read(user, largest_file_searched).value_or("");
    const auto bytes = disk.open(loader);
    const auto exporter = bytes ? ElfFile::parse(*bytes) : std::nullopt;
    // Those that programs use most, of each version of OpenCL.
    for (const std::string& function :
         words("clGetPlatformIDs clCreateSubBuffer clCreateImage clCompileProgram clEnqueueFillBuffer "
               "clCreateCommandQueueWithProperties clSVMAlloc clCreateProgramWithIL clCloneKernel "
               "clSetProgramSpecializationConstant "
               "clCreateBufferWithProperties clCreateImageWithProperties clSetContextDestructorCallback"))
        if (exporter && contains(names, function + '\0') && !exporter->exports(function))
            return lack_of_function(user, loader, function);
    return std::nullopt;
}

std::vector<DllCopy> find_dll_copies(const SystemView& view, const Facts& facts) {
    const auto version_of = [&](const std::string& path) {
        const auto bytes = view.disk.open(path);
        const auto pe = bytes ? PeFile::parse(*bytes) : std::nullopt;
        return pe ? pe->version() : "";
    };
    std::vector<DllCopy> copies;
    for (const std::string& path : view.host.windows ? view.process.libraries : Strings()) {
        Strings originals;
        for (const Driver& driver : facts.drivers)
            if (driver.native && driver.standing == Driver::Regular &&
                !same_path(parent_of(driver.path()), parent_of(path))) {
                originals.push_back(join_path(parent_of(driver.path()), file_name(path)));
                append(originals, view.linker->dependencies(driver.path()).files);
            }
        const std::string* original = first_where(originals, [&](const std::string& other) {
            return same_ignoring_case(file_name(other), file_name(path)) && !same_path(other, path) &&
                   view.disk.is_file(other);
        });
        if (original && !is_within(path, windows_directory(view.process)) && !is_loader_name(file_name(path)))
            copies.push_back({path, version_of(path), *original, version_of(*original)});
    }
    return copies;
}

Strings libraries_that_matter(SystemView& view, const Facts& facts) {
    // Two versions of one of these clash even under different names.
    static const Strings clashing = words("libstdc++* libLLVM* libclang* libtbb*");
    static const Strings irreplaceable = words("libc.so* ld-* libm.so* libdl.so* libpthread.so* librt.so* libOpenCL*");
    const auto fits = [](const std::string& file, const Strings& patterns) {
        return any_of(patterns, [&](const std::string& pattern) { return matches(file_name(file), pattern); });
    };
    if (view.host.windows) {
        Strings copies = mapped(facts.dll_copies, [](const DllCopy& copy) { return copy.path; });
        erase_where(copies, [&](const std::string& path) {
            const Library copy = classify(view.disk, path);
            return copy.is_opencl() || view.distrust_of(copy);
        });
        return copies;
    }
    Strings kept = view.process.libraries;
    erase_where(kept, [&](const std::string& file) {
        const bool is_needed = any_of(facts.drivers, [&](const Driver& d) {
            return d.native && has(view.linker->dependencies(d.path()).files, file);
        });
        return fits(file, irreplaceable) || !(fits(file, clashing) || (is_needed && !is_the_systems(view, file)));
    });
    return kept;
}

} // namespace icd
