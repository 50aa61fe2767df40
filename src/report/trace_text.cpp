#include "report/trace_text.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "query/drivers.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "report/findings_text.h"
#include "report/scan_text.h"
#include "wording/probe_phrases.h"
#include "wording/program_phrases.h"

namespace icd {
namespace {

constexpr size_t most_requests_shown = 4;

std::string id_at(const Facts& facts, const std::string& path) {
    const Driver* driver = driver_at(facts, path);
    return driver ? driver->id : file_name(path);
}

std::string uses_phrase(const Facts& facts, const std::vector<DeviceUse>& uses) {
    return listed(
        mapped(uses, [&](const DeviceUse& use) { return format("{} ({})", use.device, id_at(facts, use.driver)); }));
}

std::string drivers_phrase(const Facts& facts, const ProgramRun& run) {
    return run.loaded_drivers.empty()
               ? "no driver"
               : listed(mapped(run.loaded_drivers, [&](const std::string& path) { return id_at(facts, path); }));
}

/// Completes the program's name.
std::string outcome_of(const Facts& facts, const Program& program, const ProgramRun& run) {
    if (!program.uses_opencl)
        return run.unwatched.empty() && any_device_offered(facts) ? "never asked for OpenCL"
                                                                  : "was not seen to ask for OpenCL";
    if (!run.kernels.empty())
        return "ran its kernels on " + uses_phrase(facts, run.kernels);
    if (!run.sees_calls)
        return format("loaded {} before it could be watched, so its calls were not seen", drivers_phrase(facts, run));
    if (!run.contexts.empty())
        return format("opened {}, and {}ran no kernel", uses_phrase(facts, run.contexts),
                      run.was_forked ? "its forked child " : "");
    return any_of(run.requests, [](const DeviceRequest& request) { return request.count > 0; })
               ? "listed devices, and opened none"
           : run.requests.empty() && run.loaded_drivers.size() > run.declined_drivers.size() &&
                   run.unfinished_call.empty() && run.failures.empty()
               ? "listed platforms, and asked for no device"
               : "got no device";
}

std::string ending_of(const ProgramRun& run) {
    const std::string where = run.unfinished_call.empty() ? "" : " in " + run.unfinished_call;
    if (run.is_still_running)
        return "is still running in the background, which --for would wait for";
    if (run.was_stopped && !run.died_of_a_fault() && !run.own_status)
        return "was stopped" + where;
    if (!run.own_signal.empty() || !(run.own_status || run.status))
        return format("was killed by {}{}", run.own_signal.empty() ? run.signal : run.own_signal, where);
    return format("exited with status {}", run.own_status.value_or(run.status.value_or(0)));
}

/// A sentence, where the command failed otherwise than the process that used OpenCL.
std::string commands_ending(const ProgramRun& run) {
    const bool is_told = (!run.own_status && run.own_signal.empty() && !run.is_still_running && !run.was_stopped) ||
                         (run.own_status == run.status && run.own_signal == run.signal);
    if (!run.command_failed() || run.was_interrupted || is_told)
        return "";
    return run.status ? format(" The command exited with status {}.", *run.status)
                      : format(" The command was killed by {}.", run.signal);
}

Strings requests_of(const Facts& facts, const ProgramRun& run) {
    Strings lines;
    for (const DeviceRequest& request : run.requests)
        add_once(lines,
                 format("{} for {}: {}", request.platform.empty() ? id_at(facts, request.driver) : request.platform,
                        type_phrase(request.type), request.count > 0 ? "got it" : error_name(request.error)));
    lines.resize(std::min(lines.size(), most_requests_shown));
    return lines;
}

void show_story(Page& page, const Facts& facts, const Program& program, const ProgramRun& run) {
    const auto row = [&](const std::string& label, const std::string& text) {
        page.paragraph({"  ", {padded(label, 9), Ink::Dim}}, text);
    };
    page.blank_line();
    page.heading(program.path);
    const Loader* loader = default_loader(facts);
    row("loader", program.loader.empty() ? "none"
                  : program.has_built_in_loader
                      ? "built into " + program.loader
                      : format("{}{}", loader ? title_of(*loader) + ", " : "", program.loader));
    for (const std::string& name : relevant_variables())
        if (const auto value = facts.process.variable(name))
            row("with", format("{}={}", name, *value));
    if (const auto limit = facts.process.limits.address_space)
        row("with", format("{} of address space (ulimit -v)", byte_size(*limit)));
    if (!program.loader.empty())
        row("loaded", drivers_phrase(facts, run));
    for (const std::string& driver : run.declined_drivers)
        row("declined", id_at(facts, driver));
    if (run.was_forked)
        row("forked", "after OpenCL had started");
    for (const std::string& request : requests_of(facts, run))
        row("asked", request);
    Strings failures;
    for (const OpenClFailure& failure : run.failures)
        add_once(failures, format("{}: {}{}", failure.call, error_name(failure.error),
                                  failure.was_survived ? ", and it went on" : ""));
    for (size_t i = failures.size() - std::min(failures.size(), most_requests_shown); i < failures.size(); ++i)
        row("failed", failures[i]);
    row("then", ending_of(run));
    if (run.ordinary)
        page.paragraph({}, format("An ordinary program here gets {}.", devices_phrase(*run.ordinary, "no device")));
}

} // namespace

void show_trace(Page& page, const Examination& examination) {
    const Facts& facts = examination.facts;
    const Findings& findings = examination.diagnosis.findings;
    if (!facts.program || !facts.program->run)
        return;
    const Program& program = *facts.program;
    const ProgramRun& run = *program.run;

    const bool is_well = tally(findings).empty();

    if (is_well && !page.style().verbose) {
        const std::string unseen =
            run.unwatched.empty() || (program.uses_opencl && run.unwatched.front().reason != Unwatched::RecordFull)
                ? ""
                : format(" But {}.", describe(run.unwatched.front()));
        const bool ended_well =
            !run.failed() && !run.is_still_running && (run.unfinished_call.empty() || !run.was_stopped);
        const std::string ending = (ended_well ? "" : format(" It {}.", ending_of(run))) + commands_ending(run);
        return page.line({{"icd-doctor: ", Ink::Dim},
                          {format("{} {}.{}{}", title_of(program), outcome_of(facts, program, run), ending, unseen),
                           run.kernels.empty() || !ending.empty() ? Ink::Plain : Ink::Good}});
    }
    if (program.uses_opencl)
        show_story(page, facts, program, run);
    show_findings(page, findings);
    page.paragraph({}, {format("{} {}{}.{}{}", title_of(program), outcome_of(facts, program, run), tally(findings),
                               program.uses_opencl || !run.failed() ? "" : format(" It {}.", ending_of(run)),
                               commands_ending(run)),
                        ink_of(findings)});
}

} // namespace icd
