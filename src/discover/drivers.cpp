#include "discover/drivers.h"

#include "base/errors.h"
#include "base/log.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "discover/driver_store.h"
#include "discover/kernel_cache.h"
#include "discover/lasting_name.h"
#include "discover/walk.h"
#include "knowledge/vendors.h"
#include "os/read_failures.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "query/names.h"

namespace icd {
namespace {

class Collection {
public:
    explicit Collection(std::vector<Driver>& drivers) : drivers_(drivers) {}

    Driver* add(const Library& library, const FoundBy& found_by) {
        if (library.kind != Library::Driver)
            return nullptr;
        const auto [found, is_new] = indices_.try_emplace(library.id, drivers_.size());
        if (is_new) {
            drivers_.emplace_back().library = library;
            drivers_.back().origin.found_by = found_by;
        }
        Driver& driver = drivers_[found->second];
        if (found_by.is_usual())
            driver.origin.found_by = found_by;
        return &driver;
    }

private:
    std::vector<Driver>& drivers_;
    std::map<FileId, size_t> indices_;
};

void add_from_entries(const Facts& facts, Collection& collection) {
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Target& target : entry.targets)
                collection.add(target.library, !source.variable.empty()    ? FoundBy::variable_named(source.variable)
                                               : target.needs_library_path ? FoundBy::variable_named("LD_LIBRARY_PATH")
                                               : target.varies             ? FoundBy{FoundBy::OwnReadingOfEntry}
                                                                           : FoundBy());
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Library& library : entry.bridge ? entry.bridge->served : std::vector<Library>())
                collection.add(library, {});
}

void add_named(const SystemView& view, const Strings& names, bool requested, Collection& collection) {
    for (const std::string& given : names) {
        const std::string path = view.absolute(given);
        if (!has_separator(given) && !view.disk.exists(path))
            continue; // An id, which can be looked up only once all have theirs.
        const os::ReadWatch watch;
        const Library library = classify(view.disk, path);
        if (const auto failure = watch.failure())
            os::fail_to_read(*failure);
        if (library.kind != Library::Driver)
            throw UsageError(format("{}: {}.", given,
                                    library.kind == Library::Missing  ? "there is no such file"
                                    : library.kind == Library::Loader ? "that is a loader, not a driver"
                                                                      : "that is not an OpenCL driver"));
        collection.add(library, {FoundBy::DriverOption})->requested = requested;
    }
}

Strings missing_companions(const SystemView& view, const Driver& driver) {
    Strings missing;

    for (const Strings& alternatives : vendor_of(driver).companions) {
        const auto is_installed = [&](const std::string& name) {
            if (const Library found = view.linker->find_for(driver.real_path, name); found.kind != Library::Missing)
                return found.is_binary() && view.linker->dependencies(found.path).missing.empty();
            return any_of(
                       Strings{parent_of(driver.real_path), parent_of(parent_of(driver.real_path))},
                       [&](const std::string& folder) { return !view.disk.expand(join_path(folder, name)).empty(); }) ||
                   (contains(name, "*") && any_of(view.linker->cached_paths(),
                                                  [&](const std::string& p) { return matches(file_name(p), name); }));
        };
        if (!any_of(alternatives, is_installed))
            missing.push_back(trim(alternatives.front(), "*"));
    }
    return missing;
}

Strings false_companions(const SystemView& view, const Driver& driver) {
    Strings paths;
    for (const Strings& alternatives : view.host.windows ? std::vector<Strings>() : vendor_of(driver).companions)
        if (const Library found = view.linker->find_for(driver.real_path, alternatives.front());
            !found.soname.empty() && library_stem(found.soname) != library_stem(alternatives.front()))
            paths.push_back(found.path);
    return paths;
}

std::string release_in_files(const SystemView& view, const Driver& driver) {
    const Vendor& vendor = vendor_of(driver);
    const std::string name = file_name(driver.real_path);
    if (vendor.release_is_in_name && matches(name, "*.so.*.*"))
        return name.substr(name.find(".so.") + 4);
    // Windows' 31.0.15.5123 is NVIDIA's 551.23.
    if (const Strings parts = split(driver.library.version, '.');
        vendor.release_is_in_name && parts.size() == 4 && !parts[2].empty() && parts[3].size() <= 4) {
        const std::string digits = format("{}{:0>4}", parts[2].back(), parts[3]);
        return format("{}.{}", digits.substr(0, 3), digits.substr(3));
    }
    for (const std::string& folder : vendor.release_file.empty() ? Strings() : ancestors_of(driver.real_path))
        if (const std::string text = view.disk.text(join_path(folder, vendor.release_file), 64); !text.empty())
            return text.substr(0, text.find_first_not_of("0123456789."));
    return {};
}

void describe(SystemView& view, Driver& driver) {
    driver.real_path = view.disk.real_path(driver.path());
    driver.names.real_directory = view.disk.real_path(parent_of(driver.path()));
    driver.vendor = identify_vendor(driver);
    driver.native = driver.library.architecture == view.host.architecture;
    driver.origin.prefix = view.prefix_holding(driver.real_path);
    driver.origin.release = release_in_files(view, driver);
    const Vendor::Kind kind = vendor_of(driver).kind;
    driver.standing = kind == Vendor::Simulator      ? Driver::Simulator
                      : kind == Vendor::Virtual      ? Driver::Virtual
                      : kind == Vendor::Part         ? Driver::Companion
                      : driver.origin.prefix.empty() ? Driver::Regular
                                                     : Driver::Private;
    driver.names.lasting_name = lasting_name_of(view, driver);
    if (!driver.native)
        return;
    driver.access.distrust = view.distrust_of(driver.library);
    if (driver.library.needs_cygwin && !view.host.cygwin)
        return;
    const Dependencies& dependencies = view.linker->dependencies(driver.path());
    driver.needs.missing = dependencies.missing;
    driver.needs.false_companions = false_companions(view, driver);
    driver.needs.missing_companions =
        view.host.windows ? dependencies.missing_until_called : missing_companions(view, driver);
    driver.cache = inspect_kernel_cache(view, vendor_of(driver));
    if (view.host.windows)
        return;
    driver.access.belongs_to_a_user =
        !view.process.elevated && !view.host.offline && os::UserAccess().to_replace(driver.real_path);
    driver.access.closed = view.closed_part(driver.real_path);
    for (const std::string& file : dependencies.files) {
        if (const FileInfo info = view.disk.status(file); !driver.access.closed && (info.mode & 0004) == 0)
            driver.access.closed = {view.disk.real_path(file), info.mode};
        if (starts_with(file, "/usr/local/") &&
            any_of(view.linker->directories(Linker::EveryProcess),
                   [&](const std::string& d) { return view.disk.exists(join_path(d, file_name(file))); }))
            driver.needs.local_copies.push_back(file);
    }
    for (const std::string& directory : words(view.process.variable("LD_LIBRARY_PATH").value_or(""), ":"))
        for (const std::string& file : dependencies.files)
            if (same_path(parent_of(file), view.absolute(directory)))
                add_once(driver.needs.shadowing_files, file);
    const std::string* runtime =
        first_where(dependencies.files, [](const std::string& f) { return file_name(f) == "libstdc++.so.6"; });
    if (runtime && !(view.disk.status(*runtime).id == view.find("libstdc++.so.6").id))
        driver.needs.own_cpp_runtime = *runtime;
}

void assign_ids(Facts& facts) {
    const Loader* loader = default_loader(facts);
    const auto in_use = loader ? loaded_from(facts, *loader, loader->sources) : std::vector<const Driver*>();
    std::map<FileId, std::tuple<bool, bool, bool, bool, bool>> ranks;
    for (const Driver& driver : facts.drivers)
        ranks[driver.library.id] = {
            !driver.native, driver.standing == Driver::Leftover || driver.standing == Driver::Companion,
            !has(in_use, &driver), !registration_of(facts, driver), driver.standing == Driver::Private};
    std::stable_sort(facts.drivers.begin(), facts.drivers.end(),
                     [&](const Driver& a, const Driver& b) { return ranks[a.library.id] < ranks[b.library.id]; });
    std::map<std::string, size_t> copies;
    for (Driver& driver : facts.drivers) {
        driver.id = product_of(driver);
        while (++copies[driver.id] > 1)
            driver.id = format("{}-{}", product_of(driver), copies[driver.id]);
        log_line(format("driver {}: {}", driver.id, driver.path()));
    }
    std::sort(facts.drivers.begin(), facts.drivers.end(),
              [](const Driver& a, const Driver& b) { return version_less(a.id, b.id); });
}

} // namespace

void find_drivers(SystemView& view, const std::vector<Adapter>& adapters, Facts& facts) {
    Collection collection(facts.drivers);
    add_from_entries(facts, collection);
    add_named(view, view.request.candidates, false, collection);
    add_named(view, view.request.drivers, true, collection);
    const std::vector<Place> particular = particular_places(view, facts); // A wrong --search is refused at once.
    DriverWalk walk(view);
    walk.list(usual_places(view));
    walk.list(particular);
    for (const Sighting& sighting : walk.finish(facts)) {
        const Library library = classify(view.disk, sighting.path);
        collection.add(library, sighting.found_by);
        if (library.kind == Library::Loader && !default_loader(facts) && library.traits.kind != LoaderTraits::Unknown &&
            !any_of(facts.foreign_loaders, [&](const Library& known) { return known.id == library.id; }))
            facts.foreign_loaders.push_back(library);
    }
    for (Driver& driver : facts.drivers)
        describe(view, driver);
    if (view.host.windows)
        judge_packages(view, adapters, facts);
    assign_ids(facts);
    for (const std::string& given : view.request.drivers)
        if (!has_separator(given) && !view.disk.exists(view.absolute(given)))
            facts.drivers[index_of(facts, *drivers_named(facts, {given}).front())].requested = true;
}

} // namespace icd
