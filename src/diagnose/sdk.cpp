// Rules for the headers and the link library that a build needs.

#include "advice/commands.h"
#include "advice/packages.h"
#include "base/ranges.h"
#include "diagnose/diagnose.h"
#include "knowledge/distributions.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

namespace icd {

Findings judge_sdk(const Facts& facts, const Sdk& sdk) {
    const std::string otherwise =
        facts.host.windows
            ? "Install the Khronos OpenCL SDK, or run vcpkg install opencl, and set OPENCL_ROOT to its folder."
            : "Install your distribution's OpenCL development package.";
    Findings findings;
    if (sdk.headers.empty())
        findings.push_back({Code::HeadersMissing,
                            Severity::Error,
                            {Subject::File, "CL/cl.h"},
                            "the OpenCL headers are not installed",
                            {"Compilers say \"CL/cl.h: No such file or directory\". It was sought in CPATH, the "
                             "system's directories, conda, CUDA, ROCm and oneAPI."},
                            install_advice(facts, header_packages(), otherwise)});
    if (!sdk.link_library) {
        const std::string name = facts.host.cygwin    ? "libOpenCL.dll.a"
                                 : facts.host.windows ? "OpenCL.lib"
                                                      : "libOpenCL.so";
        findings.push_back({Code::LinkLibraryMissing,
                            Severity::Error,
                            {Subject::File, name},
                            format("there is no {} to link with", name),
                            {"Linkers say \"cannot find -lOpenCL\". The loader that programs run with is not enough."},
                            install_advice(facts, link_library_packages(), otherwise)});
        append(findings.back().details, mapped(sdk.foreign_libraries, [](const LinkLibrary& l) {
                   return evidence(format("{} is for {}", l.path, l.architecture));
               }));
    }
    if (sdk.trial.outcome == TrialBuild::Failed)
        findings.push_back(
            {Code::BuildFailed,
             Severity::Error,
             {Subject::File, sdk.trial.compiler},
             "a small OpenCL program does not build or start",
             compilers_words(sdk.trial.detail),
             {{"Check that the compiler can build any program at all, and that the headers are whole."}}});
    if (sdk.bindings_trial.outcome == TrialBuild::Failed && sdk.trial.outcome != TrialBuild::Failed)
        findings.push_back({Code::BuildFailed,
                            Severity::Warning,
                            {Subject::File, sdk.bindings()},
                            format("the C++ bindings do not compile with {}", sdk.bindings_trial.compiler),
                            compilers_words(sdk.bindings_trial.detail),
                            {{"They may be of another release than the headers, or too new for this version of OpenCL. "
                              "Install ones that fit. C programs are not affected."}}});
    if (const Loader* loader = default_loader(facts); loader && loader->probe.works() && sdk.link_library &&
                                                      sdk.trial.outcome == TrialBuild::Ran && sdk.trial.platforms == 0)
        findings.push_back({Code::LoaderMissesDriver,
                            Severity::Warning,
                            {Subject::File, sdk.link_library->path},
                            format("the trial program saw no platform, though {} has a device", loader->path()),
                            {"Some compilers, such as conda's, tie a program to the loader that it was linked with."},
                            {{"says why", doctor_command(facts, {"scan", "--app", sdk.link_library->path})}}});
    return findings;
}

} // namespace icd
