#include "report/sdk_text.h"

#include "base/paths.h"
#include "base/ranges.h"

namespace icd {
namespace {

std::string cmake_quoted(const std::string& path) {
    const std::string slashed = is_windows_path(path) ? replace_all(path, "\\", "/") : replace_all(path, "\\", "\\\\");
    return format("\"{}\"", replace_all(replace_all(replace_all(slashed, "\"", "\\\""), "$", "\\$"), ";", "\\;"));
}

std::string msbuild_list(const Strings& items) {
    std::string text;
    for (const std::string& item : items) {
        for (const char c : item) // MSBuild's own escapes serve for XML's characters too.
            text += contains("%$@;'\"<>&*?", {&c, 1}) ? format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
        text += ';';
    }
    return text;
}

std::string target_reason(const Sdk& sdk) {
    Strings parts;
    for (const auto& [what, version] : {std::pair{"headers", sdk.headers.front().version},
                                        {"loader", sdk.loader_version},
                                        {"devices", sdk.device_version}})
        if (version != 0)
            parts.push_back(format("{} {}", what, spelled_version(version)));
    return format("OpenCL {} ({})", spelled_version(sdk.target_version()), join(parts, ", "));
}

} // namespace

Strings definitions_of(const Sdk& sdk) {
    Strings flags = sdk.flags();
    erase_where(flags, [](const std::string& flag) { return !starts_with(flag, "-D"); });
    return mapped(flags, [](const std::string& flag) { return flag.substr(2); });
}

std::string as_flags(const Sdk& sdk, Shell shell) {
    return join(
        mapped(sdk.flags(),
               [&](const std::string& flag) { return starts_with(flag, "-D") ? flag : shell_word(flag, shell); }),
        " ");
}

std::string as_cmake(const Sdk& sdk) {
    return format("# Then: target_link_libraries(your_target PRIVATE OpenCL::OpenCL)\n"
                  "add_library(OpenCL::OpenCL INTERFACE IMPORTED)\n"
                  "target_include_directories(OpenCL::OpenCL INTERFACE {})\n"
                  "target_compile_definitions(OpenCL::OpenCL INTERFACE {})\n"
                  "target_link_libraries(OpenCL::OpenCL INTERFACE {})\n",
                  join(mapped(sdk.include_directories(), cmake_quoted), " "), join(definitions_of(sdk), " "),
                  cmake_quoted(sdk.link_library.value_or(LinkLibrary()).path));
}

std::string as_msbuild(const Sdk& sdk) {
    return format(R"xml(<?xml version="1.0" encoding="utf-8"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemDefinitionGroup Condition="'$(Platform)'=='x64'">
    <ClCompile>
      <AdditionalIncludeDirectories>{}%(AdditionalIncludeDirectories)</AdditionalIncludeDirectories>
      <PreprocessorDefinitions>{}%(PreprocessorDefinitions)</PreprocessorDefinitions>
    </ClCompile>
    <Link>
      <AdditionalLibraryDirectories>{}%(AdditionalLibraryDirectories)</AdditionalLibraryDirectories>
      <AdditionalDependencies>OpenCL.lib;%(AdditionalDependencies)</AdditionalDependencies>
    </Link>
  </ItemDefinitionGroup>
</Project>
)xml",
                  msbuild_list(sdk.include_directories()), msbuild_list(definitions_of(sdk)),
                  msbuild_list({parent_of(sdk.link_library.value_or(LinkLibrary()).path)}));
}

void show_sdk(Page& page, const Sdk& sdk, Shell shell) {
    const auto row = [&](Mark mark, const char* label, const std::string& value) {
        page.paragraph({page.mark(mark), {padded(label, 15), Ink::Bold}}, value);
    };
    for (const Headers& headers : sdk.headers) {
        const bool chosen = &headers == sdk.headers.data();
        row(chosen ? Mark::Good : Mark::Idle, chosen ? "Headers" : "",
            format("{}, up to OpenCL {}", join_path(headers.directory, "CL"), spelled_version(headers.version)));
    }
    if (sdk.headers.empty())
        row(Mark::Error, "Headers", "not found");
    else
        row(sdk.headers.front().bindings.empty() ? Mark::Idle : Mark::Good, "C++ bindings",
            sdk.headers.front().bindings.empty() ? "none (opencl-clhpp-headers has them)"
                                                 : sdk.headers.front().bindings);
    row(sdk.link_library ? Mark::Good : Mark::Error, "Link library",
        sdk.link_library ? sdk.link_library->path : "not found");
    if (sdk.cuda)
        row(Mark::Good, "CUDA toolkit", format("{}, {}", sdk.cuda->version, sdk.cuda->include_directory));
    for (const auto& [device, target] : sdk.cuda_targets)
        row(Mark::Good, "CUDA target", format("{} for {}", target, device));
    if (!sdk.is_complete())
        return;
    row(Mark::Good, "Target", target_reason(sdk));
    const TrialBuild& trial = sdk.trial;
    row(trial.outcome == TrialBuild::Ran      ? Mark::Good
        : trial.outcome == TrialBuild::Failed ? Mark::Error
                                              : Mark::Idle,
        "Trial program",
        trial.outcome == TrialBuild::Ran
            ? format("built with {}, ran, and saw {}", file_name(trial.compiler), trial.detail)
        : trial.outcome == TrialBuild::BuiltOnly ? format("built with {}; {}", file_name(trial.compiler), trial.detail)
        : trial.outcome == TrialBuild::Failed    ? "failed"
                                                 : "not built: " + trial.detail);
    page.blank_line();
    page.line({"Build with these flags, which ", {"sdk --print flags", Ink::Command}, " gives alone:"});
    page.paragraph({"  "}, {as_flags(sdk, shell), Ink::Bold});
}

} // namespace icd
