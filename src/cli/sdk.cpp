#include "discover/sdk.h"
#include "advice/commands.h"
#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "diagnose/diagnose.h"
#include "discover/discover.h"
#include "discover/process.h"
#include "os/files.h"
#include "os/terminal.h"
#include "probe/probe_everything.h"
#include "probe/trial_build.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/sdk_text.h"

namespace icd {
namespace {

/// The variable holds a path, or a command with its options.
Strings find_compiler(const Process& process, const std::string& variable, std::string_view usual_names) {
    if (const std::string chosen = process.variable(variable).value_or(""); !trim(chosen).empty())
        return os::status(chosen).kind == FileKind::Regular ? Strings{chosen} : words(chosen);
    for (const std::string& name : words(usual_names))
        if (const std::string path = find_program(process, name); !path.empty())
            return {path};
    return {};
}

std::string in_form(const std::string& form, const Sdk& sdk, Shell shell) {
    return form == "flags"    ? as_flags(sdk, shell) + "\n"
           : form == "cmake"  ? as_cmake(sdk)
           : form == "vscode" ? as_vscode(sdk)
                              : as_msbuild(sdk);
}

} // namespace

int run_sdk(const Invocation& invocation) {
    if (invocation.has("--print") && invocation.has("--json"))
        throw UsageError("give either --print or --json, not both");
    Facts facts = discover(invocation.request());
    probe_everything(facts);
    Sdk sdk = find_sdk(facts);
    if (!invocation.has("--print")) {
        sdk.trial = try_building(facts, sdk, find_compiler(facts.process, "CC", "cc gcc clang"));
        sdk.bindings_trial = try_bindings(facts, sdk, find_compiler(facts.process, "CXX", "c++ g++ clang++"));
    }
    const Findings findings = judge_sdk(facts, sdk);
    const Shell shell = shell_of(facts);

    Page page(invocation.style());
    if (!invocation.has("--print"))
        show_sdk(page, sdk, shell);
    if (!findings.empty())
        show_findings(page, findings);
    if (count_of(findings, Severity::Error) > 0)
        page.line({{"OpenCL programs cannot be built here yet.", Ink::Error}});
    if (!invocation.has("--print"))
        print(invocation.has("--json") ? sdk_json(sdk, findings) : page.text());
    else if (findings.empty())
        print(in_form(invocation.value("--print"), sdk, shell));
    else
        os::write(os::Stream::Error, page.text());
    if (findings.empty() && invocation.value("--print") == "flags" && shell == Shell::Sh &&
        as_flags(sdk, shell) != join(sdk.flags(), " "))
        tell_user("note: a path is quoted, which $(...) does not undo. Put eval before the compiler's command.");
    return status_for(findings);
}

} // namespace icd
