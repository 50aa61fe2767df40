#include "causes/dll_copies.h"

#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"

namespace icd {
namespace {

std::string with_version(const std::string& path, const std::string& version) {
    return version.empty() ? path : format("{}, version {}", path, version);
}

bool is_in_a_wheel(const DllCopy& copy) {
    return ends_with(parent_of(copy.path), ".libs");
}

std::string why_it_wins(const Facts& facts, const DllCopy& copy) {
    const std::string folder = parent_of(copy.path);
    if (facts.program && same_path(folder, parent_of(facts.program->path)))
        return "Windows looks in the program's own folder first.";
    if (is_in_a_wheel(copy))
        return "Its Python package brings that copy, and is linked to it.";
    return any_of(words(facts.process.variable("PATH").value_or(""), ";"),
                  [&](const std::string& item) { return same_path(normalized(item), folder); })
               ? "Its folder is on PATH, and a process keeps the first DLL of each name that it loads."
               : "The program loads it from there, and a process keeps the first DLL of each name.";
}

} // namespace

Details compare_copies(const Facts& facts, const DllCopy& copy) {
    return {evidence("it gets   " + with_version(copy.path, copy.version)),
            evidence("and not   " + with_version(copy.original, copy.original_version)), why_it_wins(facts, copy)};
}

Advice renaming_advice(const Facts& facts, const DllCopy& copy) {
    if (is_in_a_wheel(copy))
        return {"Update that Python package."};
    ShellCommand command = rename_command(facts, copy.path, file_name(copy.path) + ".old");
    if (lower(file_name(parent_of(copy.original))) != "system32") // The program would not find it there.
        command = and_then(command, copy_command(facts, copy.original, copy.path));
    return {contains(lower(copy.path), ":\\program files") ? "in an administrator's prompt; rename it back to undo"
                                                           : "rename it back to undo",
            command};
}

} // namespace icd
