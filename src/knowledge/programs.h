// Describes the switches by which well-known programs choose their OpenCL device.
#pragma once

#include "base/host_types.h"

namespace icd {

struct ProgramSwitch {
    std::string_view variable = {}; ///< Empty for one that only words can give.
    std::string_view value = {};    ///< `{}` stands for a platform's name, or a loader's path.
    std::string_view words = {};
    std::string_view mark = {}; ///< A string that only the releases with this switch hold.
};

/// A file of NAME=value lines.
struct SettingsFile {
    std::string_view path;          ///< Below the user's folder for settings.
    std::string_view folder_option; ///< That names another folder for it.
    std::string_view off_value;
    std::string_view main_switch;
    /// Those that shut out a platform whose name fits the pattern. The first that fits counts.
    std::vector<std::pair<std::string_view, std::string_view>> platform_switches;
};

struct KnownProgram {
    std::string_view name = {};
    Strings files = {}; ///< Its executable or one of its libraries, with `*` as in a shell.
    Strings variables = {};
    Environment off_switches = {}; ///< With one of these it leaves OpenCL alone.
    std::optional<ProgramSwitch> to_take_a_cpu = {};
    std::optional<ProgramSwitch> to_choose = {};
    std::optional<ProgramSwitch> to_name_the_loader = {};
    std::optional<SettingsFile> settings = {};
    Strings other_back_ends = {}; ///< Libraries through which it would rather reach a GPU.
    bool passes_empty_platforms = false;
    bool only_lists = false; ///< It is not meant to run kernels.
};

/// NVIDIA's driver maps addresses that AddressSanitizer reserves, unless ASAN_OPTIONS has this.
constexpr std::string_view sanitizer_option = "protect_shadow_gap=0";

const std::vector<KnownProgram>& known_programs();

/// A blank row for any other name.
const KnownProgram& known_program(std::string_view name);

/// By the paths of a program and its libraries. Empty for an unknown one.
std::string identify_program(const Strings& files);

} // namespace icd
