// Carries out `fix --all`: every step of the cure, one at a time, each with consent.

#include "advice/commands.h"
#include "base/clock.h"
#include "base/errors.h"
#include "base/ranges.h"
#include "cli/commands.h"
#include "cli/fix.h"
#include "cli/other_process.h"
#include "cli/snapshots.h"
#include "diagnose/diagnose.h"
#include "discover/process.h"
#include "os/system.h"
#include "os/terminal.h"
#include "query/cygwin.h"
#include "query/loaders.h"
#include "repair/actions.h"
#include "repair/journal.h"
#include "repair/login_variables.h"
#include "repair/plan.h"
#include "repair/safety_checks.h"
#include "repair/step_work.h"
#include "report/edits_text.h"
#include "report/findings_text.h"
#include "report/json.h"
#include "report/scan_text.h"
#include "report/verify_text.h"

#include <random>

namespace icd {
namespace {

constexpr int most_rounds = 16;

ShellCommand writing_all_command(const Facts& facts, const std::vector<CureStep>& steps) {
    Strings arguments{"fix", "--all", "--write"};
    if (!facts.request.unit.empty() || !facts.request.process_id.empty())
        append(arguments, facts.request.unit.empty() ? Strings{"--pid", facts.request.process_id}
                                                     : Strings{"--unit", facts.request.unit});
    const bool needs_root = steps.empty() || facts.process.caller || any_of(steps, [](const CureStep& step) {
                                const auto* unit = step.advice.cure_as<ConfigureUnit>();
                                return !step.advice.cure_as<SetVariable>() && !step.advice.cure_as<AllowInFlatpak>() &&
                                       !(unit && unit->is_users_unit);
                            });
    return doctor_command(facts, arguments, needs_root);
}

/// The findings that no step and no repair answers in full.
Findings left_to_the_user(const Examination& examination, const std::vector<CureStep>& steps, const Plan& plan) {
    Findings findings = examination.diagnosis.findings;
    erase_where(findings, [&](const Finding& finding) {
        return finding.severity == Severity::Note || (!finding.repairs.empty() && !plan.empty()) ||
               any_of(steps,
                      [&](const CureStep& step) { return step.reason == finding.summary && !step.advice.is_foreseen; });
    });
    return findings;
}

/// Direct entries name a folder of the DriverStore, which the next driver update replaces.
bool would_gain_by_a_bridge(const Facts& facts) {
    const Loader* cygwin = cygwin_loader(facts);
    return cygwin && !facts.request.bridge && any_of(facts.drivers, [&](const Driver& driver) {
               return driver.probe.works() && driver.standing == Driver::Regular && !driver.origin.package.empty() &&
                      !any_of(cygwin->own_sources,
                              [&](size_t index) { return bridge_entry_for(facts.sources[index], driver); });
           });
}

constexpr const char* bridge_step = "give Cygwin a bridge, which follows Windows' drivers through updates";

/// Sets them for the next examination, and returns whether this session lacked any.
bool take_on(const Environment& variables) {
    bool lacked_any = false;
    for (const auto& [name, value] : variables) {
        lacked_any |= value_of(os::environment(), name) != value;
        os::set_variable(name, value);
    }
    return lacked_any;
}

int preview_all(const Invocation& invocation) {
    const bool is_ours = !examines_another(invocation) && !invocation.has("--from") && !invocation.has("--root");
    const bool needs_login = is_ours && take_on(stored_variables(describe_own_process())) && !os::elevated();
    const Examination examination = obtain_examination(invocation);
    const Facts& facts = examination.facts;
    const std::vector<CureStep> steps = steps_in(examination);
    const Plan plan = examines_another(invocation) ? Plan() : make_plan(facts, examination.diagnosis.repairs);
    ChangeReport report{edits_of(plan), false, {}, {}};
    Page page(invocation.style());
    show_edits(page, report.edits);
    const Findings rest = left_to_the_user(examination, steps, plan);
    show_findings(page, rest);
    if (would_gain_by_a_bridge(facts)) {
        report.steps.emplace_back(bridge_step, "planned");
        page.paragraph({"1. "}, {bridge_step, Ink::Bold});
    }
    for (const CureStep& step : steps) {
        report.steps.emplace_back(step.title(), step.advice.is_foreseen ? "foreseen" : "planned");
        page.paragraph({format("{}. ", report.steps.size())}, {step.title(), Ink::Bold});
        page.paragraph(
            {"   "}, {step.advice.is_foreseen ? "It will be needed next." : "Because " + step.reason + ".", Ink::Dim});
        page.line({"   by hand: ", {spelled(step.advice.command), Ink::Command}});
    }
    page.blank_line();
    if (needs_login)
        page.paragraph({page.mark(Mark::Warning)},
                       "This session lacks a variable that an earlier fix set. Log out and in again.");
    if (report.steps.empty() && plan.empty()) {
        page.line(
            {{rest.empty() ? "Nothing to fix." : "Nothing that fix can carry out" + tally(rest) + ".", ink_of(rest)}});
    } else {
        page.line({"Nothing was changed. This asks before each step, and makes it:"});
        page.line(
            {"  ",
             {spelled(writing_all_command(facts, plan.empty() ? steps : std::vector<CureStep>())), Ink::Command}});
    }
    print(invocation.has("--json") ? changes_json("fix", examination, report) : page.text());
    return status_for(examination.diagnosis.findings);
}

/// One run of `fix --all --write`: it makes a step, examines again, and goes on until none is left.
class Treatment {
public:
    explicit Treatment(const Invocation& invocation) : invocation_(invocation), now_(examine_as_next_login()) {}

    int run() {
        if (would_gain_by_a_bridge(now_.facts) && may(bridge_step, {})) {
            invocation_.options["--bridge"];
            now_ = examine_as_next_login();
        }
        for (int round = 0; round < most_rounds; ++round) {
            repair_what_entries_need();
            const std::vector<CureStep> steps = steps_in(now_);
            const CureStep* next = first_where(
                steps, [&](const CureStep& step) { return !step.advice.is_foreseen && !has(tried_, step.title()); });
            if (!next)
                break;
            make(*next);
        }
        return conclude();
    }

private:
    Examination examine_as_next_login() {
        if (examines_another(invocation_))
            return obtain_examination(invocation_);
        const Process own = describe_own_process();
        login_ = variables_of_a_login(own, invocation_.timeout());
        Environment variables = stored_variables(own);
        for (const auto& [name, value] : login_.value_or(Environment()))
            if (reveals_devices(name, value)) // Root's probes take no other kind from a user.
                variables[name] = value;
        needs_login_ |= take_on(variables) && !own.elevated; // sudo drops them, so root cannot tell.
        return obtain_examination(invocation_);
    }

    /// A clause, where someone's own start-up file undoes the step.
    std::string override_of(const SetVariable& wanted, const Facts& before) const {
        const auto got = login_ ? value_of(*login_, wanted.name) : wanted.value;
        if (got == wanted.value)
            return {};
        const auto origin = got ? value_of(before.variable_origins, wanted.name) : std::nullopt;
        return format("a new login still gets {}{}", got ? format("{}={}", wanted.name, *got) : "no " + wanted.name,
                      origin ? format(" (change that in {})", *origin) : "");
    }

    void tell(const Page& page) const {
        invocation_.has("--json") ? void(os::write(os::Stream::Error, page.text())) : print(page.text());
    }

    void pass_over(const std::string& title, const std::string& why) {
        report_.steps.emplace_back(title, "not made");
        report_.remarks.push_back(format("Did not {}: {}{}", title, why, ends_with(why, ".") ? "" : "."));
    }

    bool may(const std::string& title, const StepWork& work, const std::string& reason = {}) {
        if (!work.obstacle.empty() || !(invocation_.has("--yes") || os::has_keyboard())) {
            pass_over(title, work.obstacle.empty() ? "there is no terminal to ask on, and no --yes" : work.obstacle);
            return false;
        }
        Page page(invocation_.style(os::Stream::Error));
        page.paragraph({{"Step: ", Ink::Dim}}, {title, Ink::Bold}, 2);
        page.paragraph({"  "}, reason.empty() ? "" : format("Because {}.", reason));
        show_edits(page, work.edits);
        for (const Strings& command : work.commands)
            page.line({"  ", {spelled(user_command(now_.facts, command)), Ink::Command}});
        os::write(os::Stream::Error, "\n" + page.text()); // Beside the question, even where the output is piped.
        const bool is_allowed = invocation_.has("--yes") || user_agrees("Do that?");
        if (!is_allowed)
            pass_over(title, "you said no");
        return is_allowed;
    }

    void repair_what_entries_need() {
        if (examines_another(invocation_) || now_.diagnosis.repairs.empty() || are_entries_stuck_)
            return;
        try {
            const FixOutcome outcome = repair_entries(now_, run_);
            Page page(invocation_.style());
            show_edits(page, edits_of(outcome.made));
            tell(page);
            append(report_.edits, edits_of(outcome.made));
            append(report_.remarks, outcome.remarks);
            now_ = outcome.after;
            now_.diagnosis.findings = judge_fix(outcome);
            are_entries_stuck_ = !outcome.held_back.empty();
        } catch (const HalfReversed&) {
            throw;
        } catch (const Failure& failure) { // A variable of the user's own may still be set.
            are_entries_stuck_ = true;
            pass_over("repair the entries", split(failure.what(), '\n').front());
        }
    }

    /// A clause, or nothing.
    static std::string harm_between(const Facts& before, const Facts& after) {
        Strings lost = devices_lost(before, after, {});
        for (const DeviceTest& test : before.tests)
            if (test.has_passed() && any_of(after.tests, [&](const DeviceTest& t) {
                    return t.has_failed() && same_platform(t.platform, test.platform) &&
                           is_same_device(t.device, test.device);
                }))
                add_once(lost, test.device.name());
        return lost.empty() ? "" : "it cost " + listed(lost);
    }

    void make(const CureStep step) { // NOLINT(performance-unnecessary-value-param): it outlives the examination.
        tried_.push_back(step.title());
        const StepWork work = work_for(now_.facts, step.cure(), invocation_.has("--yes"));
        if (!may(step.title(), work, step.reason))
            return;
        const Environment variables = os::environment();
        // A running process keeps its old settings, so it is examined again through its unit.
        const auto* unit = step.advice.cure_as<ConfigureUnit>();
        if (unit && invocation_.options.erase("--pid") > 0)
            invocation_.options["--unit"] = {unit->unit};
        try {
            Examination after;
            carry_out(work, invocation_.request(), run_, [&] {
                after = examine_as_next_login();
                const auto* variable = step.advice.cure_as<SetVariable>();
                const std::string futility = variable ? override_of(*variable, now_.facts) : "";
                return futility.empty() ? harm_between(now_.facts, after.facts) : futility;
            });
            now_ = after;
        } catch (const HalfReversed&) {
            throw;
        } catch (const Failure& failure) {
            if (const auto* variable = step.advice.cure_as<SetVariable>())
                os::set_variable(variable->name, value_of(variables, variable->name));
            pass_over(step.title(), failure.what());
            now_ = examine_as_next_login();
            return;
        }
        note_change(format("The step \"{}\" was made; undo --write reverses that.", step.title()));
        tell_user("Done. undo --write reverses this run.");
        report_.steps.emplace_back(step.title(), "made");
        append(report_.edits, work.edits);
        needs_login_ = needs_login_ || step.advice.cure_as<SetVariable>() || step.advice.cure_as<JoinGroup>();
        needs_restart_ = needs_restart_ || (step.advice.cure_as<InstallPackage>() && !now_.facts.host.variant.empty());
        if (unit)
            changed_unit_ = *unit;
        if (const auto* flatpak = step.advice.cure_as<AllowInFlatpak>())
            report_.remarks.push_back(format(
                "{} gets that when it is next started. The findings are those of the running one.", flatpak->app));
    }

    void offer_restart(const ConfigureUnit& unit) {
        const Strings command{"systemctl", unit.is_users_unit ? "--user" : "--system", "restart", "--", unit.unit};
        try {
            if (!invocation_.has("--yes") &&
                user_agrees(format("Restart {} now? It loses any work in progress.", unit.unit)))
                return run_system_program(command);
        } catch (const Failure& failure) {
            report_.remarks.push_back(format("{}.", failure.what()));
        }
        report_.remarks.push_back(format("{} gets these settings when it is restarted: {}", unit.unit,
                                         spelled(user_command(now_.facts, command))));
    }

    /// Root can open any node, so the last word is the caller's, with the groups and variables of a new login.
    Examination examine_as_caller(const Account& caller) const {
        Invocation login = invocation_;
        login.options["--user"] = {caller.name};
        login.login_variables = login_.value_or(stored_variables(now_.facts.process));
        return obtain_examination(login);
    }

    int conclude() {
        if (changed_unit_)
            offer_restart(*changed_unit_);
        const size_t made = count_where(report_.steps, [](const auto& step) { return step.second == "made"; });
        Facts here;
        here.host = now_.facts.host;
        here.request = invocation_.request();
        here.process = describe_own_process();
        const std::string undo = spelled(doctor_command(here, {"undo", "--write"}, here.process.elevated));
        const std::string user = now_.facts.process.person().name;
        if (const auto caller = now_.facts.process.caller; caller && made > 0 && !examines_another(invocation_))
            now_ = examine_as_caller(*caller);
        Findings findings = now_.diagnosis.findings;
        erase_where(findings, [](const Finding& finding) { return finding.severity == Severity::Note; });
        if (needs_restart_ || any_of(findings, [](const Finding& f) {
                return any_of(f.remedy, [](const Advice& a) { return a.cure_as<RestartMachine>(); });
            }))
            report_.remarks.emplace_back("Restart the machine, and then run this again.");
        else if (needs_login_)
            report_.remarks.push_back(format("Log out and in again. This is what {}'s next login gets; programs that "
                                             "are started before that do not.",
                                             user));
        report_.proof.tests = now_.facts.tests;
        Page page(invocation_.style());
        page.line({""});
        show_inventory(page, now_.facts, findings);
        show_findings(page, findings);
        for (const std::string& remark : report_.remarks)
            page.paragraph({page.mark(Mark::Warning)}, remark);
        if (made > 0 || !report_.edits.empty())
            page.line({"To go back: ", {undo, Ink::Command}});
        else
            page.line({"Nothing was changed."});
        show_verdict(page, now_.facts, findings);
        print(invocation_.has("--json") ? changes_json("fix", now_, report_) : page.text());
        return status_for(findings);
    }

    Invocation invocation_;
    std::string run_ = format("{} {:08x}", time_now(), std::random_device()());
    ChangeReport report_{{}, true, {}, {}};
    Strings tried_;
    std::optional<Environment> login_;
    std::optional<ConfigureUnit> changed_unit_;
    bool are_entries_stuck_ = false;
    bool needs_login_ = false;
    bool needs_restart_ = false;
    Examination now_; ///< Last, since examining sets `needs_login_`.
};

} // namespace

void point_to_fix_all(Page& page, const Examination& examination) {
    const Facts& facts = examination.facts;
    const std::vector<CureStep> steps = steps_in(examination);
    if (facts.host.offline || facts.host.is_from_a_file() || !facts.request.user.empty() ||
        !any_of(steps, [](const CureStep& step) { return !step.advice.is_foreseen; }))
        return;
    page.blank_line();
    page.paragraph({}, format("This can {}, and asks first:",
                              listed(mapped(steps, [](const CureStep& step) { return step.title(); }))));
    page.line({"  ", {spelled(writing_all_command(facts, steps)), Ink::Command}});
}

int run_fix_all(const Invocation& invocation) {
    if (invocation.has("--disable"))
        throw UsageError("give --disable to fix alone, and then run fix --all");
    if (!invocation.has("--write"))
        return preview_all(invocation);
    if (invocation.has("--from"))
        refuse_examining_options(invocation, "--from");
    if (Journal journal(invocation.request().state_dir);
        journal.exists() && !journal.last().value_or(Record{true, {}, {}}).finished) {
        journal.lock(invocation.timeout(), tell_user_of_wait);
        if (journal.recover())
            tell_user("An earlier run was cut short. Its last step was reversed first.");
    }
    return Treatment(invocation).run();
}

} // namespace icd
