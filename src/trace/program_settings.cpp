#include "trace/program_settings.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/programs.h"
#include "os/files.h"

namespace icd {
namespace {

bool holds(const Disk& disk, const KnownProgram& known, const Strings& files, std::string_view mark) {
    return any_of(files, [&](const std::string& file) {
        return identify_program({file}) == known.name && contains(disk.read(file, 512 << 20).value_or(""), mark);
    });
}

std::string path_of(const SettingsFile& file, const Process& process, const Strings& command) {
    if (const auto option = std::find(command.begin(), command.end(), file.folder_option); command.end() - option > 1)
        return join_path(os::absolute_path(option[1], process.directory), file_name(file.path));
    const std::string folder = process.variable("XDG_CONFIG_HOME")
                                   .value_or(windows_value_of(process.environment, "LOCALAPPDATA").value_or(""));
    return join_path(folder.empty() ? join_path(process.home(), ".config") : folder, file.path);
}

} // namespace

void read_program_settings(const Disk& disk, const Process& process, const Strings& files, const Strings& command,
                           Program& program) {
    const KnownProgram& known = known_program(program.known_as);
    for (const auto& offered : {known.to_take_a_cpu, known.to_choose, known.to_name_the_loader})
        if (offered && !offered->mark.empty() && holds(disk, known, files, offered->mark))
            add_once(program.marks, offered->mark);
    for (const std::string& pattern : known.other_back_ends)
        if (any_of(files, [&](const std::string& file) { return matches(file_name(file), pattern); }))
            program.marks.push_back(pattern);
    if (!known.settings)
        return;
    const SettingsFile& file = *known.settings;
    program.settings_file = path_of(file, process, command);
    const Strings lines = words(
        disk.is_file(program.settings_file) ? disk.read(program.settings_file, 8 << 20).value_or("") : "", "\r\n");
    Strings names = mapped(file.platform_switches, [](const auto& item) { return std::string(item.first); });
    names.emplace_back(file.main_switch);
    for (const std::string& name : names)
        if (any_of(lines, [&](const std::string& line) {
                return same_ignoring_case(trim(line), format("{}={}", name, file.off_value));
            }))
            program.settings[name] = file.off_value;
}

} // namespace icd
