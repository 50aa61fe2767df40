#include "report/scan_text.h"

#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/loader_rules.h"
#include "knowledge/vendors.h"
#include "query/cygwin.h"
#include "query/devices.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "query/services.h"
#include "report/findings_text.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

#include <functional>

namespace icd {
namespace {

constexpr size_t most_drivers_shown = 24;

std::optional<Mark> mark_from(const Findings& findings, const std::function<bool(const Finding&)>& concerns) {
    const Finding* worst =
        first_where(findings, [&](const Finding& f) { return f.severity != Severity::Note && concerns(f); });
    return worst ? std::optional(worst->severity == Severity::Error ? Mark::Error : Mark::Warning) : std::nullopt;
}

void show_gpus(Page& page, const Facts& facts) {
    std::map<std::pair<std::string, std::string>, Strings> kinds;
    for (const Gpu& gpu : facts.hardware.gpus)
        if (!is_passthrough_module(gpu.module))
            kinds[{gpu.name, listed(mapped(drivers_serving(facts, gpu), [](const Driver* d) { return d->id; }))}]
                .push_back(gpu.address);
    if (!kinds.empty())
        page.heading("GPUs");
    for (const auto& [kind, addresses] : kinds) {
        const auto& [name, drivers] = kind;
        page.spread({"  ",
                     page.mark(drivers.empty() ? Mark::Warning : Mark::Good),
                     name,
                     "  ",
                     {addresses.size() == 1 ? addresses.front() : format("({} of them)", addresses.size()), Ink::Dim}},
                    drivers.empty() ? "no OpenCL device" : "served by " + drivers);
    }
}

std::string headline_of(const Driver& driver) {
    const Probe& probe = driver.probe;
    if (probe.died())
        return probe.ending == Probe::TimedOut ? "hangs" : "crashes";
    if (probe.ending != Probe::Finished)
        return probe.ending == Probe::NotRun       ? "not probed"
               : probe.ending == Probe::LoadFailed ? "cannot be loaded"
                                                   : "not a driver";
    const Platform* platform = first_where(probe.platforms, [](const Platform& p) { return !p.devices.empty(); });
    if (!platform)
        return "no device";
    const Strings version = words(platform->devices.front().text("CL_DRIVER_VERSION"));
    const std::string* number = first_where(version, [](const std::string& word) { return contains(word, "."); });
    return trim(format("{} {}", platform->name, number ? *number : ""));
}

std::string registration_text(const Facts& facts, const Findings& findings, const Driver& driver) {
    const Entry* entry = registration_of(facts, driver);
    const EntrySource* source = source_of(facts, entry);
    if (!entry || !source)
        return driver.standing == Driver::Leftover ? "leftover" : "not registered";
    if (!source->variable.empty())
        return "only by " + source->variable;
    if (source->kind == EntrySource::Directory &&
        mark_from(findings, [&](const Finding& f) { return f.subject == *entry; }) == Mark::Error)
        return entry->name + " is faulty";
    return source->kind == EntrySource::Adapters      ? "by its adapter"
           : source->kind == EntrySource::RegistryKey ? "in the registry"
                                                      : entry->name;
}

void show_driver(Page& page, const Facts& facts, const Findings& findings, const Driver& driver, Mark mark,
                 size_t id_width) {
    const std::string margin(4 + id_width, ' ');
    page.spread({"  ", page.mark(mark), {padded(driver.id, id_width), Ink::Bold}, headline_of(driver)},
                {registration_text(facts, findings, driver), Ink::Dim});
    std::map<std::pair<std::string, DeviceState>, size_t> counts;
    size_t position = 0;
    for (const Device& device : driver.probe.devices()) {
        const DeviceTest* test = test_of(facts, driver, position++);
        ++counts[{device.name(), test ? state_after(facts, test) : DeviceState::Listed}];
    }
    for (const auto& [kind, count] : counts) {
        const auto& [name, state] = kind;
        page.paragraph({margin}, format("{}{}{}", name, count == 1 ? "" : format(" ({} of them)", count),
                                        state == DeviceState::Failed     ? ": fails its kernel"
                                        : state == DeviceState::Untested ? ": not tested"
                                                                         : ""));
    }
    if (!driver.origin.package.empty())
        page.paragraph({margin},
                       {trim(file_name(driver.origin.package) + " " + driver.origin.package_version), Ink::Dim});
    if (page.style().verbose || driver.probe.ending == Probe::NotRun)
        page.line({margin, {driver.path(), Ink::Dim}});
    if (driver.probe.restraint && !facts.host.offline)
        page.paragraph({margin}, {why_unanswered(driver.probe, driver.library), Ink::Dim});
}

Strings awaited_drivers(const Facts& facts) {
    const Loader* loader = default_loader(facts);
    return loader ? awaited_by(facts, *loader) : Strings();
}

void show_drivers(Page& page, const Facts& facts, const Findings& findings) {
    page.heading("Drivers");
    std::vector<std::pair<Mark, const Driver*>> shown;
    std::map<std::string, Strings> folded;
    for (const std::string& id : awaited_drivers(facts))
        folded["to be mounted when the container starts"].push_back(id);
    size_t id_width = 0;
    for (const Driver& driver : facts.drivers) {
        const Entry* entry = registration_of(facts, driver);
        const auto trouble = mark_from(findings, [&](const Finding& f) {
            return f.subject == driver || (entry && f.subject == *entry) ||
                   any_of(f.losses, [&](const LossRecord& loss) {
                       return loss.symptom == Symptom::CannotCompute && loss.driver == index_of(facts, driver);
                   });
        });
        const bool in_service = entry && presumed_usable(facts, driver);
        const bool of_interest = trouble || in_service || !driver.origin.package.empty() ||
                                 (facts.host.offline && driver.native) || driver.library.needs_cygwin;
        if ((of_interest && driver.native && (trouble || shown.size() < most_drivers_shown)) || page.style().verbose) {
            shown.emplace_back(trouble.value_or(in_service && driver.probe.works() ? Mark::Good : Mark::Idle), &driver);
            id_width = std::max(id_width, std::min<size_t>(driver.id.size(), 24) + 2);
        } else if (!driver.native || !driver.probe.works()) {
            folded[!driver.native ? "for " + driver.library.architecture
                                  : headline_of(driver) + (driver.probe.ending == Probe::Finished ? " here" : "")]
                .push_back(driver.id);
        } else if (in_service) {
            folded["also in service"].push_back(driver.id);
        }
    }
    for (const auto& [mark, driver] : shown)
        show_driver(page, facts, findings, *driver, mark, std::max(id_width, driver->id.size() + 2));
    for (const auto& [state, ids] : folded)
        page.paragraph({"  ", page.mark(Mark::Idle)}, {format("{}: {}", state, join(ids, ", ")), Ink::Dim});
    if (shown.empty() && folded.empty())
        page.line({"  ", page.mark(Mark::Error), facts.drivers.empty() ? "none found" : "none in service"});
}

void show_loader(Page& page, const Facts& facts, const Loader& loader) {
    std::vector<const Driver*> seen = drivers_seen(facts, loader);
    const bool ran = loader.probe.ending != Probe::NotRun;
    erase_where(seen, [&](const Driver* driver) { return !presumed_usable(facts, *driver); });
    Strings names = mapped(seen, [](const Driver* d) { return d->id; });
    append(names, awaited_by(facts, loader));
    const std::string ids = names.size() > 4 ? counted(names.size(), "driver") : join(names, ", ");
    const bool is_unexamined = facts.host.offline && loader.traits().reads_registry;
    const std::string state = loader.probe.died() ? (loader.probe.ending == Probe::TimedOut ? "hangs" : "crashes")
                              : loader.probe.ending == Probe::LoadFailed ? "cannot be loaded"
                              : is_unexamined                            ? "not examined"
                              : !ran && meets_fatal_entry(facts, loader) ? "would hang or crash"
                              : seen.empty() && loader.probe.works()
                                  ? "sees " + counted(loader.probe.device_count(), "device")
                                  : format("{} {}", ran ? "sees" : "would see", names.empty() ? "no device" : ids);
    const bool misses = any_of(facts.drivers, [&](const Driver& d) {
        return d.probe.works() && d.standing == Driver::Regular && registration_of(facts, d) &&
               !any_of(seen, [&](const Driver* s) { return product_of(*s) == product_of(d); });
    });
    const bool empty = names.empty() && !loader.probe.works();
    const Mark mark = is_unexamined                                ? Mark::Idle
                      : empty && loader.serves_ordinary_programs() ? Mark::Error
                      : empty || misses                            ? Mark::Warning
                                                                   : Mark::Good;
    page.spread({"  ",
                 page.mark(mark),
                 {title_of(loader), Ink::Bold},
                 loader.is_default && facts.loaders.size() > 1 ? " (default)" : ""},
                state);
    page.line({"    ", {loader.path(), Ink::Dim}});
    if (const auto bridged = drivers_bridged(facts, loader); !bridged.empty())
        page.paragraph({"    "}, {format("its bridge to Windows' drivers loads {}", ids_phrase(bridged)), Ink::Dim});
    if (!ran && !facts.host.offline && loader.probe.restraint)
        page.paragraph({"    "}, {format("judged by its rules, not run: {}", why_unanswered(loader.probe)), Ink::Dim});
    for (const size_t index : empty || page.style().verbose ? loader.sources : std::vector<size_t>())
        page.line(
            {"    ",
             {format("reads {}{}", facts.sources[index].path,
                     facts.sources[index].kind == EntrySource::Directory && !facts.sources[index].state.info.exists()
                         ? " (absent)"
                         : ""),
              Ink::Dim}});
}

void show_entries(Page& page, const Facts& facts, const Findings& findings) {
    page.heading("Entries");
    const Loader* loader = default_loader(facts);
    for (const EntrySource& source : facts.sources) {
        if (source.entries.empty() && !source.role.primary)
            continue;
        page.line({"  ",
                   source.path,
                   {source.role.stray        ? "  (no loader here reads it)"
                    : source.entries.empty() ? "  (none)"
                                             : "",
                    Ink::Dim}});
        for (const Entry& entry : source.entries) {
            const std::string content =
                entry.value
                    ? (source.kind == EntrySource::Adapters && !entry.targets.empty() ? entry.targets.front().name : "")
                : entry.bytes && entry.path != entry.name ? quoted_bytes(*entry.bytes)
                                                          : "";
            const bool is_awaiting = loader && awaited_through(facts, *loader, entry);
            page.spread({"    ", entry.name, "  ", {content, Ink::Dim}},
                        source.role.stray                                     ? ""
                        : is_awaiting && entry.flaws.empty() && !entry.closed ? "ok"
                                                                              : verdict_on(entry, findings));
        }
    }
}

} // namespace

std::string title_of(const Loader& loader) {
    static const std::map<LoaderTraits::Kind, std::string_view> titles{{LoaderTraits::Unknown, "unknown loader"},
                                                                       {LoaderTraits::OclIcd, "ocl-icd"},
                                                                       {LoaderTraits::Khronos, "Khronos"},
                                                                       {LoaderTraits::Nvidia, "NVIDIA CUDA"}};
    return trim(format("{}{} {}", loader.cygwin ? "Cygwin's " : "", titles.at(loader.traits().kind),
                       loader.library.version.empty() ? loader.probe.loader_version : loader.library.version));
}

std::string verdict_on(const Entry& entry, const Findings& findings) {
    Strings codes;
    for (const Finding& finding : findings)
        if (finding.subject == entry ||
            (finding.severity != Severity::Note && finding.code != Code::DriverUnregistered &&
             entry.naming == Entry::Read && finding.subject.name == entry.literal.path))
            add_once(codes, name_of(finding.code));
    if (!codes.empty())
        return join(codes, ", ");
    return entry.naming == Entry::Disabled ? "disabled"
           : entry.naming != Entry::Read   ? "ignored"
           : entry.literal.is_binary()     ? "ok"
                                           : "skipped";
}

std::vector<const Driver*> drivers_seen(const Facts& facts, const Loader& loader) {
    // Two copies of a driver may answer alike, so those that it loads get the credit first.
    const std::vector<const Driver*> loaded = loaded_from(facts, loader, loader.sources);
    std::vector<const Driver*> seen;
    for (const Driver& driver : facts.drivers) {
        const bool outranked = !has(loaded, &driver) && any_of(loaded, [&](const Driver* other) {
            return other->probe.works() && lists_all_of(other->probe, driver.probe);
        });
        if (!outranked && loader_offers(facts, loader, driver))
            seen.push_back(&driver);
    }
    return seen;
}

std::vector<const Driver*> drivers_bridged(const Facts& facts, const Loader& loader) {
    std::vector<const Driver*> drivers = loaded_from(facts, loader, loader.sources);
    erase_where(drivers, [&](const Driver* driver) {
        return !any_of(loader.sources, [&](size_t index) { return bridge_entry_for(facts.sources[index], *driver); });
    });
    return drivers;
}

void show_inventory(Page& page, const Facts& facts, const Findings& findings) {
    if (facts.host.offline) {
        page.paragraph({}, format("{} holds {} for {}. Nothing was probed: this is judged from its files alone.",
                                  facts.request.root, facts.host.name, facts.host.architecture));
        page.blank_line();
    }
    show_gpus(page, facts);
    show_drivers(page, facts, findings);
    page.heading("Loaders");
    for (const Loader& loader : facts.loaders)
        show_loader(page, facts, loader);
    if (facts.loaders.empty())
        page.line({"  ", page.mark(Mark::Error), "none found"});
    if (page.style().verbose)
        show_entries(page, facts, findings);
    const bool said_already = any_of(findings, [](const Finding& f) { return f.code == Code::NoUsableDevice; });
    if (page.style().verbose ||
        (!said_already && awaited_drivers(facts).empty() && !any_of(facts.drivers, [&](const Driver& d) {
            return presumed_usable(facts, d) && d.standing == Driver::Regular;
        }))) {
        page.heading("Searched");
        page.paragraph(
            {"  "}, {facts.searched.empty() ? "only where the entries point" : join(facts.searched, ", "), Ink::Dim});
    }
}

std::string verdict_on(const Facts& facts, const Findings& findings) {
    std::map<DeviceState, size_t> counts;
    for (const DeviceOnOffer& offered : devices_on_offer(facts))
        ++counts[offered.state];
    const size_t listed_only = counts[DeviceState::Listed];
    const size_t usable = counts[DeviceState::Usable];
    const bool is_unknown = facts.host.offline || (devices_on_offer(facts).empty() && any_device_offered(facts));
    std::string verdict = usable == 0 ? "No device usable" : counted(usable, "device") + " usable";
    if (is_unknown)
        verdict = "No device was probed";
    else if (listed_only > 0 || facts.request.quick)
        verdict = listed_only == 0 ? "No device listed" : counted(listed_only, "device") + " listed";
    if (counts[DeviceState::Untested] > 0)
        verdict += format(", {} untested", counts[DeviceState::Untested]);
    if (!tally(findings).empty())
        verdict += tally(findings);
    else if (facts.host.offline)
        verdict += "; its files show no problem";
    else if (facts.program && facts.program->run && facts.program->run->command_failed())
        verdict += "; the command failed, and no cause was found in OpenCL";
    else if (facts.program && !facts.program->uses_opencl)
        verdict += "; whether the program finds one is not known";
    else if (usable > 0 && counts[DeviceState::Untested] == 0 && unexamined_confinement(facts).empty())
        verdict += ", no problems";
    if (facts.service && !unexamined_confinement(facts).empty())
        verdict += format("; {} was not fully examined", facts.service->name);
    return verdict + ".";
}

void show_verdict(Page& page, const Facts& facts, const Findings& findings) {
    const bool has_computed = facts.program && facts.program->run && !facts.program->run->kernels.empty();
    const size_t listed_only = has_computed ? 0 : count_where(devices_on_offer(facts), [](const DeviceOnOffer& d) {
        return d.state == DeviceState::Listed;
    });
    page.blank_line();
    page.paragraph({{verdict_on(facts, findings), ink_of(findings)}, listed_only > 0 ? " " : ""},
                   listed_only > 0 ? format("No kernel was run on {}.", listed_only == 1 ? "it" : "them") : "", 0);
}

} // namespace icd
