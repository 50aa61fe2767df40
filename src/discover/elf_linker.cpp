#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/linker.h"
#include "formats/elf.h"
#include "formats/ld_cache.h"
#include "os/read_failures.h"

#include <deque>
#include <set>

namespace icd {
namespace {

constexpr size_t largest_cache = 32 << 20;

/// What the dynamic linker reads of one file.
struct Object {
    std::string architecture; ///< Empty if it is no ELF file.
    bool damaged = false;
    std::string soname;
    Strings needed;
    Strings rpath;
    Strings runpath;
    std::vector<VersionNeed> needed_versions;
    Strings defined_versions;
    bool has_unread_needs = false;
    bool unreadable = false;
};

/// Where one object's needs are sought before the cache.
struct SearchPath {
    Strings rpath;
    Strings runpath;
    Linker::Scope scope = Linker::ThisProcess;
};

Strings folders_for_ldconfig(const Disk& disk) {
    Strings folders;
    for (const char* pattern : {"/etc/ld.so.conf", "/etc/ld.so.conf.d/*.conf"})
        for (const std::string& file : disk.expand(pattern))
            for (const std::string& line : words(disk.text(file), "\n"))
                if (const std::string folder = trim(line.substr(0, line.find('#'))); starts_with(folder, "/"))
                    add_once(folders, folder);
    return folders;
}

class ElfLinker final : public Linker {
public:
    ElfLinker(const Disk& disk, const Host& host, const Process& process)
        : disk_(disk), directory_(process.directory), inherited_rpath_(process.inherited_rpath) {
        cache_ = parse_ld_cache(disk.read("/etc/ld.so.cache", largest_cache).value_or(""));
        for (const char* pattern :
             {"/usr/lib/*-linux-*", "/lib/*-linux-*", "/usr/lib64", "/lib64", "/usr/lib", "/lib", "/usr/lib32"})
            for (const std::string& directory : disk.expand(pattern))
                add_once(defaults_, disk.real_path(directory));
        for (const std::string& file : disk.expand("/etc/ld-musl-*.path"))
            append(defaults_, words(disk.text(file), ":\n"));
        if (disk.expand("/etc/ld-musl-*.path").empty() && !disk.expand("/lib/ld-musl-*").empty() && cache_.empty())
            defaults_.emplace_back("/usr/local/lib"); // Among musl's built-in folders.
        // An image without a cache gets one at its first ldconfig.
        if (cache_.empty() && disk.is_image())
            append(defaults_, folders_for_ldconfig(disk));
        for (const std::string& directory : library_path_items(process))
            library_path_.push_back(absolute(directory));
        for (const std::string& library : process.libraries)
            if (const std::string& soname = object(library).soname; !soname.empty())
                already_loaded_.emplace(soname, library);
        has_runtime_ = !disk.is_image() || !locate("libc.so.6", host.architecture, {}).empty() ||
                       !disk.expand("/lib/ld-musl-*").empty();
    }

    Library find(const std::string& name, const std::string& architecture, Scope scope) override {
        const SearchPath search{{}, {}, scope};
        std::string path = locate(name, architecture, search);
        if (const Strings others = path.empty() ? candidates(name, search) : Strings(); !others.empty()) {
            const std::string* present =
                first_where(others, [&](const std::string& p) { return disk_.status(p).kind != FileKind::Absent; });
            path = present ? *present : contains(name, "/") ? others.front() : "";
        }
        Library library = path.empty() ? Library() : classify(disk_, path);
        library.path = path.empty() ? name : path;
        return library;
    }

    Library find_for(const std::string& program, const std::string& name) override {
        const std::string real = disk_.real_path(program);
        const std::string path = locate(name, object(real).architecture, search_path_of(real, {}));
        return path.empty() ? Library() : classify(disk_, path);
    }

    const Dependencies& dependencies(const std::string& path) override {
        const auto [found, is_new] = closures_.try_emplace(path);
        if (is_new)
            found->second = trace_dependencies(path);
        return found->second;
    }

    Strings rpath_of(const std::string& path) override { return search_path_of(disk_.real_path(path), {}).rpath; }

    Strings directories(Scope scope) const override {
        Strings all = scope == ThisProcess ? library_path_ : Strings();
        append(all, defaults_);
        return all;
    }

    Strings cached_paths() const override {
        return mapped(cache_, [](const CachedLibrary& library) { return library.path; });
    }

private:
    struct Pending {
        std::string path;
        Strings chain;
        Strings inherited_rpath;
    };

    std::string absolute(const std::string& path) const {
        return starts_with(path, "/") || disk_.is_image() ? path : join_path(directory_, path);
    }

    const Object& object(const std::string& path) {
        const auto [found, is_new] = objects_.try_emplace(path);
        try {
            // A failure is met afresh each time, so that every entry that depends on the file hears of it.
            if (is_new || found->second.unreadable)
                found->second = read_object(path);
        } catch (const ReadError&) {
            found->second.unreadable = true;
        }
        return found->second;
    }

    Object read_object(const std::string& path) const {
        const auto source = disk_.open(path);
        const auto elf = source ? ElfFile::parse(*source) : std::nullopt;
        if (!elf)
            return {};
        return {elf->architecture(),    elf->is_damaged(), elf->soname(),          elf->needed(),
                elf->rpath(),           elf->runpath(),    elf->needed_versions(), elf->defined_versions(),
                elf->has_unread_needs()};
    }

    bool can_open(const std::string& path) const {
        return os::if_readable([&] { return disk_.open(path) != nullptr; }).value_or(true);
    }

    /// `$LIB` differs between distributions, so each meaning is tried.
    Strings with_lib_expanded(const std::string& path) const {
        const std::string plain = replace_all(path, "${LIB}", "$LIB");
        if (!contains(plain, "$LIB/") && !ends_with(plain, "$LIB"))
            return {path};
        return mapped(defaults_, [&](const std::string& directory) {
            return replace_all(plain, "$LIB", directory.substr(starts_with(directory, "/usr/") ? 5 : 1));
        });
    }

    SearchPath search_path_of(const std::string& path, const Strings& inherited_rpath) {
        const auto expanded = [&](const Strings& directories) {
            Strings all;
            for (const std::string& directory : directories)
                append(all, with_lib_expanded(absolute(replace_all(replace_all(directory, "${ORIGIN}", "$ORIGIN"),
                                                                   "$ORIGIN", parent_of(path)))));
            return mapped(
                all, [&](const std::string& d) { return contains(d, "/..") ? disk_.real_path(d) : normalized(d); });
        };
        const Object& self = object(path);
        if (!self.runpath.empty()) // RUNPATH turns every RPATH off.
            return {{}, expanded(self.runpath)};
        SearchPath search{expanded(self.rpath), {}};
        append(search.rpath, inherited_rpath);
        return search;
    }

    Strings directories_before_cache(const SearchPath& search) const {
        Strings all = search.rpath;
        append(all, search.runpath.empty() ? inherited_rpath_ : Strings());
        append(all, search.scope == ThisProcess ? library_path_ : Strings());
        append(all, search.runpath);
        return all;
    }

    Strings candidates(const std::string& name, const SearchPath& search) const {
        if (contains(name, "/") || name.empty())
            return name.empty() ? Strings() : with_lib_expanded(absolute(name));
        const auto inside = [&](const std::string& directory) { return join_path(directory, name); };
        Strings paths = mapped(directories_before_cache(search), inside);
        for (const CachedLibrary& cached : cache_)
            if (cached.name == name)
                paths.push_back(cached.path);
        append(paths, mapped(defaults_, inside));
        return paths;
    }

    std::string locate(const std::string& name, const std::string& architecture, const SearchPath& search) {
        for (const std::string& path : candidates(name, search)) {
            const std::string& found = object(path).architecture;
            // The linker passes over another architecture, but stops at a file that is no library at all.
            if (found.empty() ? can_open(path) : found == architecture)
                return path;
        }
        return {};
    }

    std::optional<Lack> lack_of(const Object& user, const std::string& name, const std::string& path) {
        if (path.empty())
            return Lack{Lack::File};
        const Object& found = object(path);
        if (!found.unreadable && (found.architecture.empty() || found.damaged))
            return Lack{Lack::Content};
        const VersionNeed* unmet = first_where(user.needed_versions, [&](const VersionNeed& need) {
            return need.library == name && !found.defined_versions.empty() &&
                   !has(found.defined_versions, need.version);
        });
        return unmet ? std::optional(Lack{Lack::Version, unmet->version}) : std::nullopt;
    }

    void check_need(const Pending& user, const std::string& name, const std::string& path, SearchPath search,
                    Dependencies& result) {
        const Object& self = object(user.path);
        const auto lack = lack_of(self, name, path);
        if (!lack)
            return;
        MissingDependency missing{user.chain, *lack, path, {}, {}};
        missing.chain.push_back(name);
        for (const std::string& passed_over : path.empty() ? candidates(name, search) : Strings())
            if (missing.found.empty() && disk_.is_file(passed_over) && !can_open(passed_over)) {
                missing.found = passed_over;
                missing.lack = {Lack::Permission};
            }
        const auto same = [&](const MissingDependency& m) { return m.chain.back() == name && m.lack == missing.lack; };
        if (any_of(result.missing, same))
            return;
        missing.sought = directories_before_cache(search);
        missing.sought.emplace_back("/etc/ld.so.cache");
        append(missing.sought, defaults_);
        search.scope = EveryProcess;
        if (const std::string other = locate(name, self.architecture, search); !lack_of(self, name, other))
            missing.shadowed = other;
        result.missing.push_back(missing);
    }

    void note_own_search(const std::string& path, const SearchPath& search, Dependencies& result) {
        const Object& self = object(path);
        Strings names = self.needed;
        for (const Strings* folders : {&search.rpath, &search.runpath})
            for (const std::string& folder : *folders) {
                add_once(result.own_folders, folder);
                names.push_back(folder);
            }
        // The dynamic linker replaces $PLATFORM, and whatever a later one may add.
        const std::string* token = first_where(
            names, [&](const std::string& name) { return contains(replace_all(name, parent_of(path), ""), "$"); });
        if (token)
            result.unclear = Exposure{Exposure::UnknownToken, path, *token};
        else if (self.unreadable || self.has_unread_needs)
            result.unclear = Exposure{self.unreadable ? Exposure::Unexaminable : Exposure::UnfollowedNeeds, path};
    }

    Dependencies trace_dependencies(const std::string& start) {
        Dependencies result;
        std::map<std::string, std::string> loaded{{object(start).soname, start}};
        for (std::deque<Pending> queue{{start, {file_name(start)}, {}}};
             !queue.empty() && loaded.size() < most_dependencies; queue.pop_front()) {
            const Pending& user = queue.front();
            const SearchPath search = search_path_of(user.path, user.inherited_rpath);
            note_own_search(user.path, search, result);
            for (const std::string& name : Strings(object(user.path).needed)) {
                const auto [found, is_new] = loaded.try_emplace(name);
                if (is_new)
                    found->second =
                        value_of(already_loaded_, name).value_or(locate(name, object(start).architecture, search));
                if (found->second.empty() && !has_runtime_ && is_runtime(name))
                    continue;
                check_need(user, name, found->second, search, result);
                if (!is_new || found->second.empty())
                    continue;
                result.files.push_back(found->second);
                queue.push_back(
                    {found->second, user.chain, search.runpath.empty() ? search.rpath : user.inherited_rpath});
                queue.back().chain.push_back(name);
            }
        }
        return result;
    }

    /// One layer of an image has no C library, and that is no fault of its drivers.
    static bool is_runtime(const std::string& name) {
        return any_of(
            words("libc.* libm.so.* libdl.so.* libpthread.so.* librt.so.* ld-linux* libgcc_s.so.* libstdc++.so.*"),
            [&](const std::string& pattern) { return matches(name, pattern); });
    }

    const Disk& disk_;
    std::string directory_;
    Strings inherited_rpath_;

    std::vector<CachedLibrary> cache_;
    Strings defaults_;
    Strings library_path_;
    std::map<std::string, std::string> already_loaded_; ///< By soname.
    bool has_runtime_ = true;
    std::map<std::string, Object> objects_;
    std::map<std::string, Dependencies> closures_;
};

} // namespace

Strings library_path_items(const Process& process) {
    const std::string list = process.variable("LD_LIBRARY_PATH").value_or("");
    return list.empty() ? Strings() : split(replace_all(list, ";", ":"), ':');
}

std::unique_ptr<Linker> make_elf_linker(const Disk& disk, const Host& host, const Process& process) {
    return std::make_unique<ElfLinker>(disk, host, process);
}

} // namespace icd
