#include "probe/trial_build.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "os/files.h"
#include "os/process.h"
#include "os/scratch.h"
#include "probe/job_maker.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"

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

std::string words_of(const os::Termination& end) {
    return end.output.empty() ? end.reason : end.output;
}

std::string title_of(Strings compiler) {
    compiler.front() = file_name(compiler.front());
    return join(compiler, " ");
}

std::optional<TrialBuild> obstacle_to(const Sdk& sdk, const Strings& compiler) {
    const char* why = compiler.empty()          ? "no compiler is on PATH"
                      : !sdk.is_complete()      ? "something is missing"
                      : !os::can_make_scratch() ? "no temporary directory is writable"
                                                : nullptr;
    return why ? std::optional(TrialBuild{TrialBuild::NotTried, "", why}) : std::nullopt;
}

TrialBuild compile(const Facts& facts, const Sdk& sdk, const Strings& compiler, const Strings& arguments) {
    const double compiler_seconds = 6 * facts.request.timeout;
    os::Command build{compiler, {}};
    append(build.arguments, arguments);
    append(build.arguments, sdk.flags());
    const os::Termination end = os::run_captured(build, compiler_seconds);
    if (end.how == os::Termination::TimedOut)
        return {TrialBuild::NotTried, title_of(compiler),
                format("{} gave no answer for {:g} s", title_of(compiler), compiler_seconds)};
    if (succeeded(end))
        return {TrialBuild::BuiltOnly, title_of(compiler), ""};
    return {TrialBuild::Failed, title_of(compiler),
            end.how == os::Termination::NotStarted
                ? format("cannot run {}, which CC or CXX names: {}", compiler.front(), end.reason)
                : words_of(end)};
}

} // namespace

TrialBuild try_building(const Facts& facts, const Sdk& sdk, const Strings& compiler) {
    if (const auto obstacle = obstacle_to(sdk, compiler))
        return *obstacle;
    const os::ScratchDirectory scratch;
    const std::string source = join_path(scratch.path(), "trial.c");
    // Under a loose umask, anyone could write the compiler's output.
    const std::string closed = join_path(scratch.path(), "closed");
    os::make_directory(closed, 0700);
    const std::string output = join_path(closed, facts.host.windows ? "trial.exe" : "trial");
    os::write_scratch_file(source, program);
    TrialBuild trial = compile(facts, sdk, compiler, {source, "-o", output});
    if (trial.outcome != TrialBuild::BuiltOnly)
        return trial;
    if (os::status(output).exists())
        os::set_mode(output, 0700);

    const Loader* loader = default_loader(facts);
    if (loader ? loader->distrust.has_value() || loader->probe.ending != Probe::Finished : facts.process.elevated)
        return {TrialBuild::BuiltOnly, trial.compiler, "it was not run; scan says why"};
    Job job = loader ? JobMaker(facts).job_for(*loader) : JobMaker(facts).plain_job();
    job.program = output;
    if (job.user && os::status(output).exists()) // Another account runs it.
        for (const std::string& path : {output, closed})
            os::set_mode(path, 0755);
    const Probe run = run_job(job);
    if (run.refusal.has_value())
        return {TrialBuild::BuiltOnly, trial.compiler, "it " + why_unanswered(run)};
    const size_t answer = run.output.rfind("platforms=");
    if (run.ending != Probe::Finished || answer == std::string::npos)
        return {TrialBuild::Failed, trial.compiler, run.output.empty() ? why_unanswered(run) : run.output};
    return {TrialBuild::Ran, trial.compiler, "", parse_number(trim(run.output.substr(answer + 10))).value_or(0)};
}

TrialBuild try_bindings(const Facts& facts, const Sdk& sdk, const Strings& compiler) {
    if (sdk.bindings().empty() || obstacle_to(sdk, compiler))
        return {};
    const os::ScratchDirectory scratch;
    const std::string source = join_path(scratch.path(), "trial.cpp");
    os::write_scratch_file(source, format("#include <{}>\n", sdk.bindings()));
    return compile(facts, sdk, compiler, {"-fsyntax-only", "-w", source});
}

} // namespace icd
