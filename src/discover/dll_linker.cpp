#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/linker.h"
#include "formats/pe.h"
#include "os/system.h"

#include <deque>
#include <set>

namespace icd {
namespace {

/// Windows maps these names to other DLLs; no such files need exist.
bool is_api_set(const std::string& name) {
    return matches(name, "api-ms-*") || matches(name, "ext-ms-*");
}

class DllLinker final : public Linker {
public:
    DllLinker(const Disk& disk, const Host& host, const Process& process)
        : disk_(disk), host_(host), windows_(windows_directory(process)) {
        for (const std::string& directory : words(process.variable("PATH").value_or(""), host.cygwin ? ":" : ";"))
            path_.push_back(os::to_windows_path(trim(directory, "\"")));
    }

    /// Our own folder is left out: no other program looks there.
    Library find(const std::string& name, const std::string& architecture, Scope scope) override {
        return find_from("", name, architecture, scope);
    }

    Library find_for(const std::string& program, const std::string& name) override {
        return find_from(parent_of(program), name, classify(disk_, program).architecture, ThisProcess);
    }

    const Dependencies& dependencies(const std::string& path) override {
        const auto [found, is_new] = closures_.try_emplace(path);
        try {
            if (is_new)
                found->second = trace_dependencies(path);
        } catch (const ReadError&) {
            found->second.unclear = Exposure{Exposure::Unexaminable, path};
        }
        return found->second;
    }

    Strings directories(Scope scope) const override { return search_order("", host_.architecture, scope); }

private:
    /// The folders that Python adds for an extension: its wheel's own, and a conda environment's.
    Strings folders_added_for(const std::string& file) const {
        Strings folders;
        for (const std::string& folder : ends_with(lower(file), ".pyd") ? ancestors_of(file) : Strings()) {
            if (parent_of(folder) != folder && disk_.is_directory(folder + ".libs"))
                folders.push_back(folder + ".libs");
            if (disk_.exists(join_path(folder, "conda-meta")))
                folders.push_back(join_path(folder, "Library\\bin"));
        }
        return folders;
    }

    Library find_import(const std::string& start, const std::string& name, const std::string& architecture) const {
        for (const std::string& folder : folders_added_for(start))
            if (Library library = classify(disk_, join_path(folder, name)); library.architecture == architecture)
                return library;
        return find_from(parent_of(start), name, architecture, ThisProcess);
    }

    Strings search_order(const std::string& first, const std::string& architecture, Scope scope) const {
        const bool wow = architecture == "x86" && host_.architecture != "x86";
        Strings order = first.empty() ? Strings() : Strings{first};
        append(order, {join_path(windows_, wow ? "SysWOW64" : "System32"), windows_});
        append(order, scope == ThisProcess ? path_ : Strings());
        return order;
    }

    Library find_from(const std::string& folder, const std::string& name, const std::string& architecture,
                      Scope scope) const {
        // The file system calls would drop a CR or refuse a quote in their own ways; LoadLibrary finds nothing.
        const bool spellable = !name.empty() && name.find_first_of("\r\n\t\"") == std::string::npos;
        Library best;
        best.path = name;
        if (!spellable || is_absolute(name))
            return spellable && is_windows_path(name) ? classify(disk_, normalized(name)) : best;
        for (const std::string& directory : search_order(folder, architecture, scope)) {
            Library library = classify(disk_, join_path(directory, contains(name, ".") ? name : name + ".dll"));
            // Windows passes over a file of another architecture, but stops at one that is no DLL.
            if (library.architecture == architecture || library.kind == Library::NotALibrary ||
                library.kind == Library::Damaged)
                return library;
            if (best.kind == Library::Missing && library.kind != Library::Missing)
                best = library;
        }
        return best;
    }

    std::optional<Lack> lack_of(const Library& found, const PeImport& import, const std::string& architecture) const {
        if (!found.is_binary())
            return Lack{found.kind == Library::Missing ? Lack::File : Lack::Content};
        if (found.architecture != architecture)
            return Lack{Lack::Architecture, architecture};
        const auto source = disk_.open(found.path);
        const auto pe = source ? PeFile::parse(*source) : std::nullopt;
        const std::string* absent =
            first_where(import.functions, [&](const std::string& f) { return pe && !pe->exports(f); });
        return absent ? std::optional(Lack{Lack::Function, *absent}) : std::nullopt;
    }

    std::vector<PeImport> imports_of(const std::string& path) const {
        const auto source = disk_.open(path);
        const auto pe = source ? PeFile::parse(*source) : std::nullopt;
        return pe ? pe->imports() : std::vector<PeImport>();
    }

    void add_delayed_imports(const std::string& path, const std::string& architecture, Dependencies& result) const {
        const auto source = disk_.open(path);
        const auto pe = source ? PeFile::parse(*source) : std::nullopt;
        for (const std::string& name : pe ? pe->delayed_imports() : Strings()) {
            if (const Library found = find_from(parent_of(path), name, architecture, ThisProcess); found.is_binary())
                add_once(result.files, found.path);
            else if (!is_api_set(name))
                add_once(result.missing_until_called, name);
        }
    }

    Dependencies trace_dependencies(const std::string& start) const {
        Dependencies result;
        const std::string architecture = classify(disk_, start).architecture;
        const bool has_runtime = disk_.exists(join_path(windows_, "System32\\kernel32.dll"));
        std::set<std::string> seen{lower(file_name(start))};
        for (std::deque<std::pair<std::string, Strings>> queue{{start, {file_name(start)}}};
             !queue.empty() && seen.size() < most_dependencies; queue.pop_front()) {
            add_delayed_imports(queue.front().first, architecture, result);
            for (const PeImport& import : imports_of(queue.front().first)) {
                const std::string name = lower(import.library);
                const bool excused =
                    is_api_set(name) || (!has_runtime && has(words("kernel32.dll msvcrt.dll advapi32.dll"), name));
                if (excused || !seen.insert(name).second)
                    continue;
                Strings chain = queue.front().second;
                chain.push_back(import.library);
                const Library found = find_import(start, import.library, architecture);
                if (const auto lack = lack_of(found, import, architecture)) {
                    result.missing.push_back({chain, *lack, lack->of == Lack::File ? "" : found.path, "",
                                              search_order(parent_of(start), architecture, EveryProcess)});
                    result.missing.back().sought.emplace_back("PATH");
                    continue;
                }
                result.files.push_back(found.path);
                if (!same_path(parent_of(parent_of(found.path)), windows_)) // Windows' own DLLs are taken as whole.
                    queue.emplace_back(found.path, chain);
            }
        }
        return result;
    }

    const Disk& disk_;
    const Host& host_;
    std::string windows_;

    Strings path_;
    std::map<std::string, Dependencies> closures_;
};

} // namespace

std::string windows_directory(const Process& process) {
    return windows_value_of(process.environment, "SystemRoot").value_or("C:\\Windows");
}

std::unique_ptr<Linker> make_dll_linker(const Disk& disk, const Host& host, const Process& process) {
    return std::make_unique<DllLinker>(disk, host, process);
}

} // namespace icd
