// Rules for a loader that is missing, fails, or lists other drivers than its entries name.

#include "query/loaders.h"
#include "advice/commands.h"
#include "advice/entries.h"
#include "advice/packages.h"
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "entries/rules.h"
#include "knowledge/distributions.h"
#include "knowledge/loader_rules.h"
#include "knowledge/vendors.h"
#include "query/cygwin.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {
namespace {

Finding describe_no_loader(const Facts& facts) {
    const std::string name = facts.host.cygwin    ? "cygOpenCL-1.dll"
                             : facts.host.windows ? "OpenCL.dll"
                                                  : "libOpenCL.so.1";
    Finding finding{Code::NoLoader,
                    Severity::Error,
                    {Subject::File, name},
                    facts.request.app.empty() ? "no OpenCL loader is installed"
                                              : format("{} finds no OpenCL loader", facts.request.app),
                    {format("Programs reach drivers through {}, and fail without it.", name)}};
    for (const Loader& loader : facts.loaders)
        finding.details.push_back(evidence(format("{} is not where they look", loader.path())));
    for (const Library& loader : facts.foreign_loaders)
        finding.details.push_back(evidence(format(
            "{} is {}", loader.path,
            loader.architecture == facts.host.architecture ? "not where they look" : "for " + loader.architecture)));
    finding.remedy = install_advice(facts, loader_packages(),
                                    facts.host.windows ? "Reinstall the GPU's display driver, which brings it."
                                                       : "Install ocl-icd, or the Khronos loader.");
    return finding;
}

Finding describe_broken(const Facts& facts, const Loader& loader) {
    const Probe& probe = loader.probe;
    Finding finding{
        Code::LoaderFails,
        error_if(loader.serves_ordinary_programs()),
        loader,
        format("{} {}", loader.path(), probe.died() ? describe_death(probe) : "cannot be loaded"),
        {probe.died() ? "No entry, driver or layer was found to be the cause." : evidence(why_unanswered(probe))}};
    append(finding.details, own_words(probe.output));
    if (loader.found_by.variable == "LD_LIBRARY_PATH")
        finding.remedy = {{format("Take {} out of LD_LIBRARY_PATH.", parent_of(loader.path()))}};
    else
        finding.remedy = {{facts.host.windows ? "Reinstall the display driver or the program that brought it."
                                              : "Reinstall the package that holds it."}};
    if (facts.process.variable("LD_PRELOAD"))
        finding.remedy.push_back(variable_advice(facts, "LD_PRELOAD", std::nullopt, "it may be to blame"));
    return finding;
}

Finding describe_layer(const Facts& facts, const Loader& loader, const LayerFailure& failure) {
    const EntrySource* source = first_where(
        facts.sources, [&](const EntrySource& s) { return s.role.editable && is_within(failure.entry_path, s.path); });
    Finding finding{code_for_layer(failure.probe),
                    error_if(loader.serves_ordinary_programs()),
                    {Subject::Layer, failure.library},
                    format("the layer {} {}", file_name(failure.library),
                           failure.probe.died() ? "brings down every OpenCL program" : "hides devices"),
                    {evidence(failure.library),
                     format("With it, {} {}. Without it, all is well.", loader_phrase(loader),
                            failure.probe.died() ? describe_death(failure.probe)
                                                 : "lists " + devices_phrase(failure.probe, "no device"))}};
    append(finding.details, own_words(failure.probe.output));
    const std::string variable = failure.entry_path == failure.library || !ends_with(failure.entry_path, ".lay")
                                     ? "OPENCL_LAYERS"
                                     : "OPENCL_LAYER_PATH";
    const std::string separator = facts.host.windows && !loader.cygwin ? ";" : ":";
    Strings others = words(facts.process.variable("OPENCL_LAYERS").value_or(""), separator);
    erase_where(others, [&](const std::string& name) {
        return variable != "OPENCL_LAYERS" ||
               any_of(loader.layer_failures, [&](const LayerFailure& f) { return f.entry_path == name; });
    });
    finding.remedy = {source ? fix_advice(facts, *source, "takes it out of service", nullptr,
                                          {"--disable", file_name(failure.entry_path)})
                             : variable_advice(facts, variable,
                                               others.empty() ? std::nullopt : std::optional(join(others, separator)))};
    return finding;
}

Finding describe_turned_down(const Facts& facts, const Loader& loader, const Driver& driver) {
    const auto quirk = why_rejected(loader.traits(), driver.probe);
    const std::string objection = quirk ? std::string(describe(*quirk)) : describe(driver.probe.oddities);
    const bool assumable = quirk && can_be_waived(loader.traits(), *quirk);
    const bool restart =
        any_of(facts.hardware.gpus, [&](const Gpu& gpu) { return gpu.awaits_restart && could_serve(driver, gpu); });
    Finding finding{
        Code::LoaderMissesDriver,
        error_if(loader.serves_ordinary_programs()),
        loader,
        format("{} turns down {}", loader_phrase(loader), driver.id),
        {!objection.empty() ? format("The driver works when called directly, but it {}.", objection)
         : restart          ? "Its adapter is waiting for Windows to restart."
                   : format("The driver works when called directly, and {} reads its entry. The cause is unknown.",
                            loader.path())}};
    append(finding.details, own_words(loader.probe.output));
    finding.remedy = {assumable
                          ? variable_advice(facts, "OCL_ICD_ASSUME_ICD_EXTENSION", "1", "makes ocl-icd less strict")
                          : Advice{restart ? "Restart Windows." : "Update the driver or the loader."}};
    const Entry* entry = registration_of(facts, driver);
    const EntrySource* key = first_where(
        facts.sources, [](const EntrySource& s) { return s.kind == EntrySource::RegistryKey && s.role.primary; });
    if (objection.empty() && !restart && loader.traits().reads_registry && key && entry && entry->by_component) {
        finding.details.front() =
            "Only a software component of the adapter registers it, and Khronos loaders since 2023 read none.";
        finding.remedy = {fix_advice(facts, *key, "adds it to the Vendors key; repeat that after a driver update",
                                     nullptr, {"--driver", driver.path()})};
    } else if (loader.cygwin && needs_bridge(driver) && loader.sources != loader.own_sources) {
        finding.details.front() = "It fails as Cygwin loads it, and needs a bridge.";
        finding.remedy = {{"makes a directory that has one", isolate_command(facts, {driver.id})}};
    }
    return finding;
}

/// The loader was probed as the caller, and the driver as root.
std::optional<Finding> describe_only_for_root(const Facts& facts, const Loader& loader, const Driver& driver) {
    const Experiment* as_caller = find_experiment(driver.experiments, setting::as_caller);
    if (!loader.distrust || !as_caller || as_caller->probe.device_count() >= driver.probe.device_count())
        return std::nullopt;
    const std::string& name = facts.process.person().name;
    const bool has_own_finding = any_of(facts.hardware.gpus, [&](const Gpu& gpu) { return could_serve(driver, gpu); });
    return Finding{Code::DevicePermission,
                   has_own_finding ? Severity::Note : Severity::Warning,
                   driver,
                   format("{} works for root, but not for {}", driver.id, name),
                   {format("Probed as {}, {}.", name, how_listing_ended(as_caller->probe))},
                   {{"shows what it is refused", doctor_command(facts, {"scan", "--user", name}, true)}}};
}

/// A loader whose directory fix does not fill, such as a conda environment's.
void judge_reading_elsewhere(const Facts& facts, Verdict& verdict, const Loader& loader) {
    if (loader.sources != loader.own_sources ||
        any_of(loader.own_sources, [&](size_t index) { return facts.sources[index].role.primary; }))
        return;
    std::vector<const Driver*> missed;
    for (const Driver& driver : facts.drivers) {
        const bool has_own_copy = any_of(facts.drivers, [&](const Driver& d) {
            return product_of(d) == product_of(driver) && loader_offers(facts, loader, d);
        });
        if (driver.probe.works() && driver.standing != Driver::Private && registration_of(facts, driver) &&
            !has_own_copy)
            missed.push_back(&driver);
    }
    if (missed.empty())
        return;
    Finding finding{Code::LoaderMissesDriver, error_if(loader.serves_ordinary_programs()), loader,
                    format("{} does not see {}", loader.path(), ids_phrase(missed))};
    if (loader.own_sources.empty()) {
        finding.details = {"It is one vendor's library under the loader's name, and reads no entries."};
        finding.remedy = install_advice(facts, loader_packages(), "Install a real loader in its place.");
    } else {
        const EntrySource& own = facts.sources[loader.own_sources.front()];
        finding.details = {format("It reads {}, not the system's directory. Programs that get this loader lose {}.",
                                  own.path, devices_phrase(missed.front()->probe, ""))};
        finding.remedy = {fix_advice(facts, own, "adds the entries there", nullptr, {"--app", loader.path()})};
    }
    verdict.add(finding);
}

/// Entries that repeat each other within one directory have their own finding. These are in different ones.
void judge_repeats(const Facts& facts, Verdict& verdict, const Loader& loader, const Driver& driver,
                   const Findings& of_entries) {
    const auto is_drivers = [&](const Platform& p) { return same_platform(p, driver.probe.platforms.front()); };
    const size_t times =
        count_where(loader.probe.platforms, is_drivers) / count_where(driver.probe.platforms, is_drivers);
    Strings entries;
    for (const size_t index : loader.sources)
        for (const Entry& entry : facts.sources[index].entries)
            if (entry.naming == Entry::Read && is_meant_for(entry, driver))
                entries.push_back(entry.path);
    if (times < 2 || entries.empty() || any_of(of_entries, [&](const Finding& finding) {
            return finding.code == Code::IcdDuplicate && has(entries, finding.subject.name);
        }))
        return;
    Finding finding{Code::IcdDuplicate,
                    Severity::Warning,
                    {Subject::Entry, entries.front()},
                    format("{} lists {} {} times", loader.path(), driver.id, times),
                    {"It reads subdirectories too, and follows links to them. It meets:"}};
    append(finding.details, mapped(entries, [](const std::string& path) { return evidence(path); }));
    finding.remedy = {{entries.size() < times ? format("Remove the link below {} that makes a loop.",
                                                       facts.sources[loader.sources.front()].path)
                                              : format("Remove {}.", entries.front())}};
    verdict.add(finding);
}

void judge_loader(const Facts& facts, Verdict& verdict, const Loader& loader, const EntryVerdict& entries) {
    const std::vector<const Driver*> loaded = loaded_from(facts, loader, loader.sources);
    const bool could_be_run = !loader.cygwin || facts.host.cygwin;
    if (loader.distrust.has_value() && could_be_run &&
        !any_of(loaded, [](const Driver* driver) { return driver->access.distrust.has_value(); }))
        verdict.add({Code::DriverUntrusted,
                     Severity::Warning,
                     loader,
                     format("an ordinary user could change what {} loads", loader.path()),
                     {format("It is not run with these rights, because {}.", describe(*loader.distrust))},
                     {{"Run icd-doctor as an ordinary user, or take away that access."}}});
    for (const LayerFailure& failure : loader.layer_failures)
        verdict.add(describe_layer(facts, loader, failure));
    const bool explained = loader.conflict || !loader.layer_failures.empty() || meets_fatal_entry(facts, loader) ||
                           any_of(loaded, [](const Driver* driver) { return driver->probe.died(); });
    if (loader.probe.ending == Probe::LoadFailed ||
        (loader.probe.died() && !explained && !entries.explains_loader_death))
        return verdict.add(describe_broken(facts, loader));
    if (explained || loader.probe.died())
        return;
    for (const Driver* driver : loaded) {
        const bool fails_in_cygwin =
            loader.cygwin && needs_bridge(*driver) && !any_of(loader.sources, [&](size_t i) {
                return bridge_entry_for(facts.sources[i], *driver) || !facts.sources[i].role.primary;
            });
        if (driver->probe.works() && driver->names.broken_link.empty() && !fails_in_cygwin &&
            !loader_offers(facts, loader, *driver))
            verdict.add(
                describe_only_for_root(facts, loader, *driver).value_or(describe_turned_down(facts, loader, *driver)));
        else if (driver->probe.works() && loader.traits().descends)
            judge_repeats(facts, verdict, loader, *driver, entries.findings);
    }
    judge_reading_elsewhere(facts, verdict, loader);
}

} // namespace

Verdict judge_loaders(const Facts& facts, const EntryVerdict& entries) {
    Verdict verdict;
    if (!default_loader(facts) && !(facts.program && !facts.program->loader_failures.empty()))
        verdict.add(describe_no_loader(facts));
    for (const Loader& loader : facts.loaders)
        judge_loader(facts, verdict, loader, entries);
    return verdict;
}

} // namespace icd
