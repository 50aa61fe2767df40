// Predicts which file the system's dynamic linker would open, and which dependencies it would miss.
#pragma once

#include "discover/disk.h"
#include "model/facts.h"

namespace icd {

constexpr size_t most_dependencies = 1024;

struct Dependencies {
    Strings files;
    std::vector<MissingDependency> missing;
    Strings missing_until_called;    ///< Delay-load imports, without which it still loads.
    Strings own_folders;             ///< Those that the files themselves put on the search path.
    std::optional<Exposure> unclear; ///< Why there may be more than these files.
};

/// Finds libraries as the examined system's dynamic linker would, without loading any.
class Linker {
public:
    enum Scope { ThisProcess, EveryProcess }; ///< With our variables, or without.

    virtual ~Linker() = default;
    /// What opening this name gives. A library of another architecture is returned only if there is no other.
    virtual Library find(const std::string& name, const std::string& architecture, Scope scope) = 0;
    /// All that loading this file brings in, in the linker's order.
    virtual const Dependencies& dependencies(const std::string& path) = 0;
    /// What this program or library would get if it opened the name itself.
    virtual Library find_for(const std::string& program, const std::string& name) = 0;
    /// The folders of an old-style RPATH, which also serve whatever this file's libraries open.
    virtual Strings rpath_of(const std::string& /*path*/) { return {}; }
    virtual Strings directories(Scope scope) const = 0;
    /// Every library in the linker's cache, which Windows lacks.
    virtual Strings cached_paths() const { return {}; }
};

std::unique_ptr<Linker> make_elf_linker(const Disk& disk, const Host& host, const Process& process);
std::unique_ptr<Linker> make_dll_linker(const Disk& disk, const Host& host, const Process& process);

/// The folders of LD_LIBRARY_PATH as it spells them. An empty one is the current directory.
Strings library_path_items(const Process& process);

/// `C:\Windows`, or wherever this system has it.
std::string windows_directory(const Process& process);

} // namespace icd
