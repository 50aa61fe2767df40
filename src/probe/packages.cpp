#include "probe/packages.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/suspects.h"
#include "knowledge/distributions.h"
#include "knowledge/vendors.h"
#include "os/files.h"
#include "os/process.h"
#include "query/entries.h"
#include "query/gpus.h"

namespace icd {
namespace {

constexpr size_t most_files_asked_about = 12;

/// It is the system's own program, whatever the examined process's PATH.
os::Termination ask(const Facts& facts, Strings command, const std::string& operand) {
    const std::string search_path = "/usr/bin:/bin";
    if (command.empty() || (command.front() = os::find_program(command.front(), search_path)).empty())
        return {};
    append(command, {"--", operand});
    return os::run_captured({command, {}, Environment{{"PATH", search_path}, {"LC_ALL", "C"}}}, facts.request.timeout);
}

/// Empty unless it succeeds.
std::string answer_of(const Facts& facts, const Strings& command, const std::string& operand) {
    const os::Termination end = ask(facts, command, operand);
    return end.how == os::Termination::Exited && end.status == 0 ? end.output : "";
}

/// Images delete them, and apt then knows no package at all.
bool apt_has_lists() {
    return any_of(os::items_if_readable("/var/lib/apt/lists"),
                  [](const DirectoryItem& item) { return contains(item.name, "_Packages"); });
}

/// From "libfoo1:amd64: /usr/lib/...", "extra/foo" or "foo".
std::string package_in(const std::string& answer) {
    for (const std::string& line : words(answer, "\n"))
        if (const Strings parts = words(line, ":, ");
            !parts.empty() && parts.front() != "diversion" && parts.front() != "dpkg-query")
            return file_name(parts.front());
    return {};
}

/// Packages list a file under one of the names that a merged /usr gives it.
Strings spellings_of(const std::string& file) {
    if (!is_absolute(file))
        return {"*/" + file};
    Strings spellings{file};
    add_once(spellings, os::real_path(file));
    add_once(spellings, starts_with(file, "/usr/") ? file.substr(4) : "/usr" + file);
    return spellings;
}

} // namespace

void ask_for_owner(Facts& facts, const std::string& file) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    if (!distribution || facts.host.offline || file.empty() || facts.owners.count(file) > 0)
        return;
    const PackageManager& manager = distribution->manager;
    for (const std::string& spelling : spellings_of(file))
        if (const std::string package = package_in(answer_of(facts, manager.owner, spelling)); !package.empty()) {
            const std::string answer = answer_of(facts, manager.version, package);
            const Strings version = words(answer.substr(0, answer.find('\n')));
            facts.owners[file] = {package, version.empty() ? "" : version.back(),
                                  starts_with(answer_of(facts, manager.state, package), "config-files")};
            return;
        }
    if (const std::string package = package_in(answer_of(facts, manager.supplier, file)); !package.empty())
        facts.owners[file] = {package};
}

void ask_about_suspects(Facts& facts, const std::vector<DeviceTest>& tests) {
    Strings files;
    const auto add_suspects = [&](const Probe& probe) {
        for (const Suspect& suspect : probe.recording ? leading_suspects(*probe.recording) : std::vector<Suspect>())
            if (!suspect.is_weak())
                add_once(files, suspect.file());
    };
    for (const DeviceTest& test : tests)
        add_suspects(test.probe);
    for (const Driver& driver : tests.empty() ? facts.drivers : std::vector<Driver>()) {
        add_suspects(driver.probe);
        for (const Experiment& experiment : driver.experiments)
            add_suspects(experiment.probe);
        if (driver.origin.release.empty() && vendor_of(driver).kind == Vendor::Gpu &&
            !unserved_gpus(facts, driver).empty())
            add_once(files, driver.real_path);
        if (vendor_of(driver).kind == Vendor::Cpu && !driver.probe.works() && !driver.needs.missing_companions.empty())
            add_once(files, join_path(parent_of(driver.real_path), driver.needs.missing_companions.front()));
        if (!driver.needs.missing.empty() && registration_of(facts, driver))
            add_once(files, file_lacking(driver.needs.missing.front()));
    }
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            if (tests.empty() && source.role.primary && entry.naming == Entry::Read && !entry.targets.empty() &&
                entry.targets.front().library.kind == Library::Missing)
                add_once(files, entry.path);
    files.resize(std::min(files.size(), most_files_asked_about));
    for (const std::string& file : files)
        ask_for_owner(facts, file);
}

bool ask_about_advised_packages(Facts& facts, const Findings& findings) {
    constexpr size_t most_packages = 3;
    const Distribution* distribution = find_distribution(facts.host.distribution);
    Strings packages;
    for (const Finding& finding : findings)
        for (const Advice& advice : finding.remedy)
            if (!advice.package.empty() && packages.size() < most_packages)
                add_once(packages, advice.package);
    if (packages.empty() || !distribution || distribution->manager.simulation.empty() || facts.host.offline ||
        !apt_has_lists())
        return false;
    std::vector<os::Termination> ends(packages.size());
    parallel_for(packages.size(), os::most_children(),
                 [&](size_t i) { ends[i] = ask(facts, distribution->manager.simulation, packages[i]); });
    for (size_t i = 0; i < packages.size(); ++i) {
        const bool is_unknown = contains(ends[i].output, "E: Unable to locate package") ||
                                contains(ends[i].output, "has no installation candidate");
        PackageOffer offer{!is_unknown};
        for (const std::string& line : words(ends[i].output, "\n"))
            if (const Strings fields = words(line); fields.size() > 1 && fields[0] == "Remv")
                offer.removes.push_back(fields[1]);
        facts.offers[packages[i]] = offer;
    }
    return true;
}

} // namespace icd
