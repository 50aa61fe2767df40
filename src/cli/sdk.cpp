#include "discover/sdk.h"
#include "base/errors.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "diagnose/diagnose.h"
#include "diagnose/wording.h"
#include "discover/discover.h"
#include "discover/host.h"
#include "os/terminal.h"
#include "probe/survey.h"
#include "probe/trial_build.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/sdk_text.h"

namespace icd {
namespace {

std::string find_compiler(const Host& host) {
    for (const std::string& name :
         {host.variable("CC").value_or(""), std::string("cc"), std::string("gcc"), std::string("clang")})
        if (std::string path = has_separator(name) && !contains(name, " ") ? name : find_program(host, name);
            !path.empty())
            return path;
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
    if (!invocation.has("--print"))
        sdk.trial = try_building(facts, sdk, find_compiler(facts.host));
    const Findings findings = judge_sdk(facts, sdk);
    const Shell shell = shell_of(facts);

    Page page(invocation.style());
    if (!invocation.has("--print"))
        show_sdk(page, sdk, shell);
    if (!findings.empty()) {
        show_findings(page, findings);
        page.line({{"OpenCL programs cannot be built here yet.", Ink::Error}});
    }
    if (!invocation.has("--print"))
        print(invocation.has("--json") ? sdk_json(sdk, findings) : page.text());
    else if (findings.empty())
        print(in_form(invocation.value("--print"), sdk, shell));
    else
        os::write(os::Stream::Error, page.text());
    return status_for(findings);
}

} // namespace icd
