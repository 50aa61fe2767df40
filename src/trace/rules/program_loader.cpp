// Rules for a program that does not get a loader, or that was not seen whole.

#include "advice/commands.h"
#include "advice/packages.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/evidence_phrases.h"
#include "causes/suspects.h"
#include "knowledge/distributions.h"
#include "knowledge/programs.h"
#include "query/loaders.h"
#include "trace/rules/rules.h"
#include "trace/rules/switches.h"
#include "wording/phrases.h"
#include "wording/program_phrases.h"

namespace icd {
namespace {

Finding describe_lost_name(const Facts& facts, const Program& program, const Loader* usual) {
    const Strings names = mapped(program.loader_failures, [](const FailedLoad& load) { return load.name; });
    Finding finding{Code::ProgramLacksLoader,
                    Severity::Error,
                    {Subject::File, names.front()},
                    format("{} opens {}, which cannot be found", title_of(program), listed(names, "or"))};
    if (const std::vector<MissingDependency>& missing = program.loader_failures.front().missing;
        !missing.empty() && missing.front().chain.size() > 1) {
        finding.summary = format("{} needs {}, which cannot be found", missing.front().chain.front(), names.front());
        finding.details = {evidence(describe(missing.front()))};
    }
    if (!usual) {
        finding.remedy =
            install_advice(facts, has(names, "libOpenCL.so") ? link_library_packages() : loader_packages(),
                           facts.host.windows ? "Reinstall the GPU's display driver, which brings OpenCL.dll."
                                              : "Install an OpenCL loader.");
        return finding;
    }
    finding.details.emplace_back(format(
        "Other programs get {}.{}", usual->path(),
        has(names, "libOpenCL.so") ? " The name without a version comes only with the development package." : ""));
    append(finding.remedy, switch_advice(facts, known_program(program.known_as).to_name_the_loader, usual->path()));
    const std::string link =
        is_absolute(names.front()) ? names.front() : join_path(parent_of(usual->path()), names.front());
    if (has(names, "libOpenCL.so"))
        append(finding.remedy,
               install_advice(facts, link_library_packages(), "Install the loader's development package."));
    ShellCommand linking = root_command(facts, {"ln", "-s"}, {usual->path(), link});
    if (is_absolute(names.front()))
        linking = and_then(root_command(facts, {"mkdir", "-p"}, {parent_of(link)}), linking);
    if (finding.remedy.empty() || finding.remedy.back().command.empty())
        finding.remedy.push_back({"gives the loader that name", linking});
    return finding;
}

Finding describe_unfit_loader(const Facts& facts, const Program& program, const FailedLoad& load) {
    Finding finding{Code::ProgramLacksLoader,
                    Severity::Error,
                    {Subject::File, load.path},
                    format("{} cannot use the loader that it gets", title_of(program)),
                    {evidence(describe(Suspect{nullptr, &load}))}};
    if (!load.missing.empty() &&
        (load.missing.front().lack.of == Lack::Version || load.missing.front().lack.of == Lack::Function))
        finding.summary = format("{}'s loader lacks {}", title_of(program), describe(load.missing.front().lack));
    const Loader* other = first_where(facts.loaders, [&](const Loader& l) {
        return parent_of(l.path()) != parent_of(load.path) && l.probe.works() &&
               l.traits().kind != LoaderTraits::Nvidia;
    });
    const bool is_programs_own = !facts.host.windows && !starts_with(load.path, "/usr/lib") &&
                                 !starts_with(load.path, "/lib") && any_of(facts.loaders, [&](const Loader& l) {
                                     return l.found_by.is_usual() && parent_of(l.path()) != parent_of(load.path);
                                 });
    if (other && !facts.host.windows)
        finding.remedy = {
            program_advice(facts, format("gives it {}", loader_phrase(*other)), "LD_PRELOAD", other->path())};
    else if (facts.host.windows && other && other->found_by.is_usual() &&
             same_path(parent_of(load.path), parent_of(program.path)))
        finding.remedy = {
            {format("gives it {}", other->path()), rename_command(facts, load.path, file_name(load.path) + ".old")}};
    else if (facts.host.windows)
        finding.remedy = {{"Update the display driver, which brings a newer OpenCL.dll."}};
    else if (is_programs_own)
        finding.remedy = {{format("Use a build of it that brings no loader, or a newer one than {}.", load.path)}};
    else
        finding.remedy = install_advice(facts, loader_packages(), format("Replace {} by a newer loader.", load.path));
    return finding;
}

Finding describe_missing_dll(const Program& program) {
    const MissingDependency& first = program.missing.front();
    const bool is_absent = first.lack.of == Lack::File;
    const std::string fault = is_absent                         ? "is missing"
                              : first.lack.of == Lack::Function ? "lacks " + first.lack.name
                                                                : "cannot be loaded";
    Finding finding{
        Code::DependencyMissing,
        error_if(program.run.has_value()),
        {Subject::File, program.path},
        format("{} needs {}, which {}", first.chain.front(), first.chain.back(), fault),
        mapped(program.missing, [](const MissingDependency& missing) { return evidence(describe(missing)); }),
        {{is_absent ? "Reinstall the program, or put the folder that holds that DLL on PATH."
                    : format("Replace {} by a newer copy, or by the one that came with the program.",
                             first.found.empty() ? first.chain.back() : first.found)}}};
    if (!program.run)
        finding.details.emplace_back("A launcher or a manifest may supply it; `icd-doctor trace` would see that.");
    return finding;
}

std::optional<Finding> judge_unseen(const Facts& facts, const Program& program) {
    Finding finding{Code::NotExamined, Severity::Note, {Subject::File, program.path}, ""};
    if (program.run && !program.run->unwatched.empty()) {
        finding.summary = describe(program.run->unwatched.front());
        finding.remedy = {{"examines its files, without running it",
                           doctor_command(facts, {"scan", "--app", program.run->unwatched.front().program})}};
        return finding;
    }
    if (program.run || program.path == program.loader || !program.other_architecture.empty())
        return std::nullopt;
    finding.summary = program.uses_opencl ? format("{} was not run, so its launcher, its plug-ins and what it asks of "
                                                   "a device are unchecked; `icd-doctor trace` sees those",
                                                   title_of(program))
                                          : format("nothing in {} or its libraries names OpenCL. A plug-in or a child "
                                                   "may still use it; `icd-doctor trace` would see that",
                                                   title_of(program));
    finding.remedy = {{"runs it, and watches", doctor_command(facts, {"trace", "--", program_words(facts).front()})}};
    return finding;
}

} // namespace

Verdict judge_program_loader(const Facts& facts) {
    Verdict verdict;
    if (!facts.program)
        return verdict;
    const Program& program = *facts.program;
    const FailedLoad* unfit =
        first_where(program.loader_failures, [](const FailedLoad& load) { return !load.path.empty(); });
    if (unfit)
        verdict.add(describe_unfit_loader(facts, program, *unfit));
    else if (!program.loader_failures.empty())
        verdict.add(describe_lost_name(facts, program, default_loader(facts)));
    else if (!program.missing.empty())
        verdict.add(describe_missing_dll(program));
    for (const auto& [name, value] : known_program(program.known_as).off_switches)
        if (facts.process.variable(name) == value)
            verdict.add({Code::EnvHidesDrivers,
                         Severity::Error,
                         {Subject::Variable, name},
                         format("{}={} turns {}'s OpenCL off", name, value, program.known_as),
                         {},
                         {variable_advice(facts, name, std::nullopt)}});
    if (const auto unseen = judge_unseen(facts, program))
        verdict.add(*unseen);
    return verdict;
}

} // namespace icd
