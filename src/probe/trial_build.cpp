#include "probe/trial_build.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "model/queries.h"
#include "os/process.h"
#include "os/scratch.h"
#include "probe/launcher.h"

namespace icd {
namespace {

constexpr std::string_view program = R"(#include <CL/cl.h>
#include <stdio.h>
int main(void) {
    cl_uint count = 0;
    clGetPlatformIDs(0, NULL, &count);
    printf("\nplatforms=%u\n", count);
    return 0;
}
)";

bool succeeded(const os::Termination& end) {
    return end.how == os::Termination::Exited && end.status == 0;
}

} // namespace

TrialBuild try_building(const Facts& facts, const Sdk& sdk, const std::string& compiler) {
    if (compiler.empty() || !sdk.is_complete())
        return {TrialBuild::NotTried, compiler, compiler.empty() ? "no C compiler is on PATH" : "something is missing"};
    if (!os::can_make_scratch())
        return {TrialBuild::NotTried, compiler, "no temporary directory is writable"};
    constexpr double compiler_seconds = 120;
    const os::ScratchDirectory scratch;
    const std::string source = join_path(scratch.path(), "trial.c");
    const std::string output = join_path(scratch.path(), facts.host.windows ? "trial.exe" : "trial");
    os::write_scratch_file(source, program);
    os::Command build{{compiler, source, "-o", output}, {}};
    append(build.arguments, sdk.flags());
    if (const os::Termination end = os::run_captured(build, compiler_seconds); !succeeded(end))
        return {TrialBuild::Failed, compiler, end.output.empty() ? end.reason : end.output};

    const Loader* loader = default_loader(facts);
    if (loader ? !loader->untrusted.empty() || loader->probe.ending != Probe::Finished : facts.host.elevated)
        return {TrialBuild::BuiltOnly, compiler, "it was not run; scan says why"};
    const os::Termination end =
        os::run_captured({{output}, loader ? Launcher(facts).job_for(*loader).environment : EnvironmentChanges()},
                         facts.request.timeout);
    const size_t answer = end.output.rfind("platforms=");
    if (!succeeded(end) || answer == std::string::npos)
        return {TrialBuild::Failed, compiler, end.output.empty() ? end.reason : end.output};
    return {TrialBuild::Ran, compiler,
            counted(parse_number(trim(end.output.substr(answer + 10))).value_or(0), "platform")};
}

} // namespace icd
