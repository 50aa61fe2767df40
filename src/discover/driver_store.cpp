#include "discover/driver_store.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/registry_sources.h"
#include "formats/inf.h"
#include "knowledge/vendors.h"
#include "os/files.h"
#include "query/entries.h"

namespace icd {
namespace {

constexpr size_t largest_inf = 16 << 20;

std::string package_of(const std::string& path) {
    const Strings folders = ancestors_of(path);
    const std::string* package = first_where(
        folders, [](const std::string& f) { return matches(parent_of(f), "*DriverStore\\FileRepository"); });
    return package ? *package : "";
}

InfSummary read_inf(const SystemView& view, const std::string& package) {
    const std::string name = file_name(package);
    Strings files = view.disk.expand(join_path(package, name.substr(0, name.find(".inf_")) + ".inf"));
    append(files, view.disk.expand(join_path(package, "*.inf")));
    return files.empty() ? InfSummary()
                         : parse_inf(os::text_if_readable(view.disk.host_path(files.front()), largest_inf));
}

bool is_named_in(const Facts& facts, const Driver& driver, EntrySource::Kind kind) {
    return any_of(facts.sources, [&](const EntrySource& source) {
        return source.kind == kind &&
               any_of(source.entries, [&](const Entry& entry) { return is_meant_for(entry, driver); });
    });
}

/// Any value will do: a package whose OpenCLDriverName was lost still supplies the adapter's other libraries.
bool is_used_by(const std::vector<Adapter>& adapters, const std::string& package) {
    return any_of(adapters, [&](const Adapter& adapter) {
        return any_of(adapter.values, [&](const RegistryValue& value) {
            return contains(lower(text_of(value)), lower(file_name(package)));
        });
    });
}

} // namespace

void judge_packages(const SystemView& view, const std::vector<Adapter>& adapters, Facts& facts) {
    for (Driver& driver : facts.drivers)
        driver.origin.package = package_of(driver.real_path);
    for (Driver& driver : facts.drivers) {
        if (driver.origin.package.empty())
            continue;
        const InfSummary inf = read_inf(view, driver.origin.package);
        driver.origin.package_version = inf.version;
        if (driver.standing != Driver::Regular || is_named_in(facts, driver, EntrySource::Adapters))
            continue;
        const auto named_instead = [&](const auto& related) {
            return any_of(facts.drivers, [&](const Driver& other) {
                return other.library.architecture == driver.library.architecture && related(other) &&
                       is_named_in(facts, other, EntrySource::Adapters);
            });
        };
        const bool inf_names_another =
            !inf.opencl_drivers.empty() && !any_of(inf.opencl_drivers, [&](const std::string& name) {
                return same_ignoring_case(name, file_name(driver.real_path));
            });
        const bool replaced =
            named_instead([&](const Driver& other) { return product_of(other) == product_of(driver); });
        const bool is_the_hosts = contains(lower(driver.origin.package), "\\hostdriverstore\\");
        // Intel's packages of 2015 to 2017 register themselves in the Vendors key instead.
        const bool in_use = view.host.offline || is_the_hosts || is_used_by(adapters, driver.origin.package) ||
                            (!replaced && is_named_in(facts, driver, EntrySource::RegistryKey));
        if (!in_use)
            driver.standing = Driver::Leftover;
        else if (inf_names_another || named_instead([&](const Driver& other) {
                     return same_path(other.origin.package, driver.origin.package);
                 }))
            driver.standing = Driver::Companion;
    }
}

} // namespace icd
