#include "probe/packages.h"

#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/ranges.h"
#include "knowledge/distributions.h"
#include "knowledge/vendors.h"
#include "os/files.h"
#include "os/process.h"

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
    else if (!manager.owner.empty() && !os::find_program(manager.owner.front(), os::system_program_path).empty())
        add_once(facts.ownerless, file);
}

void ask_about_dead_entries(Facts& facts) {
    Strings paths;
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            if (source.role.primary && entry.naming == Entry::Read && !entry.targets.empty() &&
                entry.targets.front().library.kind == Library::Missing && paths.size() < most_files_asked_about)
                paths.push_back(entry.path);
    for (const std::string& path : paths)
        ask_for_owner(facts, path);
}

Strings packaged_files_called(const Facts& facts, const std::string& name) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    Strings paths;
    if (distribution)
        for (const std::string& line : words(answer_of(facts, distribution->manager.owner, "*/" + name), "\n"))
            if (const size_t at = line.find(": /"); at != std::string::npos && file_name(line) == name)
                paths.push_back(line.substr(at + 2));
    return paths;
}

bool has_package_lists() {
    return any_of(os::items_if_readable("/var/lib/apt/lists"),
                  [](const DirectoryItem& item) { return contains(item.name, "_Packages"); });
}

std::optional<PackageOffer> offer_of(const Facts& facts, const std::string& package) {
    const Distribution* distribution = find_distribution(facts.host.distribution);
    if (!distribution || distribution->manager.simulation.empty() || facts.host.offline || !has_package_lists())
        return std::nullopt;
    const Activity activity("Asking apt about " + package);
    const std::string output = ask(facts, distribution->manager.simulation, package).output;
    PackageOffer offer{!contains(output, "E: Unable to locate package") &&
                       !contains(output, "has no installation candidate")};
    for (const std::string& line : words(output, "\n")) {
        const Strings fields = words(line);
        if (fields.size() > 1 && fields[0] == "Remv")
            offer.removes.push_back(fields[1]);
        offer.brings_a_module |= fields.size() > 1 && fields[0] == "Inst" &&
                                 any_of(words("*dkms* linux-image-* linux-modules-* *-kernel-*"),
                                        [&](const std::string& pattern) { return matches(fields[1], pattern); });
    }
    return offer;
}

bool ask_about_advised_packages(Facts& facts, const Findings& findings) {
    constexpr size_t most_packages = 3;
    Strings packages;
    for (const Finding& finding : findings)
        for (const Advice& advice : finding.remedy)
            if (const auto* step = advice.cure_as<InstallPackage>();
                step && !step->is_reinstall && packages.size() < most_packages)
                add_once(packages, step->name);
    std::vector<std::optional<PackageOffer>> offers(packages.size());
    parallel_for(packages.size(), os::most_children(), [&](size_t i) { offers[i] = offer_of(facts, packages[i]); });
    for (size_t i = 0; i < packages.size(); ++i)
        if (const auto& offer = offers[i])
            facts.offers[packages[i]] = *offer;
    return !offers.empty() && offers.front();
}

} // namespace icd
