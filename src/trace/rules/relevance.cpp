// Keeps, of all that is wrong with the machine, what bears on a traced program.

#include "base/ranges.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "trace/rules/rules.h"
#include "wording/program_phrases.h"

namespace icd {
namespace {

bool is_about_the_program(const Program& program, const Finding& finding) {
    return finding.subject.name == program.path || finding.code == Code::ProgramLacksLoader ||
           (finding.subject.kind == Subject::Variable &&
            known_program(program.known_as).off_switches.count(finding.subject.name) > 0);
}

bool costs_a_gpu(const Facts& facts, const Finding& finding) {
    const auto has_a_gpu = [](const Driver* driver) { return driver && driver->probe.offers_a_gpu(); };
    // A finding about an entry or a variable does not say which driver it costs.
    const Loader* loader = default_loader(facts);
    const bool may_cost_one =
        (finding.subject.kind == Subject::Entry || finding.subject.kind == Subject::Variable ||
         finding.subject.kind == Subject::Loader) &&
        loader &&
        any_of(facts.drivers, [&](const Driver& d) { return has_a_gpu(&d) && !loader_offers(facts, *loader, d); });
    return may_cost_one || finding.subject.kind == Subject::Gpu || has_a_gpu(driver_at(facts, finding.subject.name)) ||
           any_of(finding.losses, [&](const LossRecord& loss) {
               return !loss.gpus.empty() || (loss.driver && has_a_gpu(&facts.drivers[*loss.driver]));
           });
}

/// A program that has a device minds only faults of that device's driver, and a GPU that it could have had.
bool bears_on_user_of_device(const Facts& facts, const ProgramRun& run, const Finding& finding) {
    const auto is_used = [&](const Driver* driver) {
        return driver &&
               any_of(run.contexts, [&](const DeviceUse& use) { return driver_at(facts, use.driver) == driver; });
    };
    const bool has_a_gpu =
        any_of(facts.drivers, [&](const Driver& driver) { return is_used(&driver) && driver.probe.offers_a_gpu(); });
    if (is_used(driver_at(facts, finding.subject.name)) || finding.subject.kind == Subject::Device)
        return !run.worked() && finding.severity == Severity::Error;
    return !has_a_gpu && costs_a_gpu(facts, finding) &&
           (finding.severity == Severity::Error || finding.subject.kind == Subject::Gpu);
}

/// Most warnings are about what other loaders or other programs would meet.
bool bears_on_seeker(const Facts& facts, const Finding& finding) {
    if (finding.severity == Severity::Error || finding.code == Code::DriverUntrusted ||
        finding.code == Code::NotExamined)
        return true;
    const Loader* loader = default_loader(facts);
    const bool is_of_another_loader =
        finding.subject.kind == Subject::Loader && loader && finding.subject.name != loader->path();
    return !is_of_another_loader && (!any_device_offered(facts) || finding.subject.kind == Subject::Gpu ||
                                     finding.subject.kind == Subject::Variable ||
                                     (finding.severity == Severity::Warning && !finding.losses.empty()));
}

/// Some programs look for the loader or its entries by themselves, and leave without a call if they find none.
void keep_for_one_that_never_asked(const Facts& facts, const Program& program, Findings& findings) {
    const Finding* error =
        first_where(findings, [](const Finding& finding) { return finding.severity == Severity::Error; });
    std::optional<Finding> lead = error ? std::optional(*error) : std::nullopt;
    erase_where(findings, [&](const Finding& finding) { return !is_about_the_program(program, finding); });

    if (!lead || count_of(findings, Severity::Error) > 0 || any_device_offered(facts))
        return;
    lead->severity = program.run.value_or(ProgramRun()).command_failed() ? Severity::Error : Severity::Warning;
    lead->details.emplace_back(
        format(program.run && !program.run->unwatched.empty()
                   ? "If {} uses OpenCL, this keeps it from a device."
                   : "{} made no OpenCL call. If it looks for OpenCL by itself first, this is why.",
               title_of(program)));
    findings.push_back(*lead);
}

} // namespace

void keep_what_the_program_met(const Facts& facts, Findings& findings) {
    if (!facts.program || !facts.program->run)
        return;
    const Program& program = *facts.program;
    const ProgramRun& run = *facts.program->run;
    if (!program.uses_opencl)
        return keep_for_one_that_never_asked(facts, program, findings);
    erase_where(findings, [&](const Finding& finding) {
        const Driver* driver = driver_at(facts, finding.subject.name);
        // Where its own entries are gone, the machine's were examined.
        const bool is_of_other_entries =
            finding.code == Code::DriverUnregistered || finding.subject.kind == Subject::Entry ||
            finding.subject.kind == Subject::Loader || (driver && !has(run.loaded_drivers, driver->real_path));
        if (is_about_the_program(program, finding))
            return false;
        return (run.lost_its_entries && is_of_other_entries) ||
               !(run.contexts.empty() ? bears_on_seeker(facts, finding) : bears_on_user_of_device(facts, run, finding));
    });
}

void weigh_by_outcome(const Facts& facts, Findings& findings) {
    if (!facts.program || !facts.program->run)
        return;
    const Program& program = *facts.program;
    const ProgramRun& run = *facts.program->run;
    const bool has_own_error = any_of(
        findings, [&](const Finding& f) { return f.severity == Severity::Error && is_about_the_program(program, f); });
    for (Finding& finding : findings) {
        const bool is_beside_the_point =
            has_own_error && !run.contexts.empty() && !is_about_the_program(program, finding) &&
            !any_of(run.contexts, [&](const DeviceUse& use) {
                return driver_at(facts, use.driver) == driver_at(facts, finding.subject.name);
            });
        if (finding.severity == Severity::Error &&
            ((run.worked() && !(run.command_failed() && is_about_the_program(program, finding))) ||
             is_beside_the_point))
            finding.severity = Severity::Warning;
    }
}

} // namespace icd
