#include "stored/snapshot_checks.h"

#include "base/errors.h"
#include "base/paths.h"
#include "base/ranges.h"

#include <set>

namespace icd {
namespace {

void require(bool condition, std::string_view fault) {
    if (!condition)
        throw Failure(format("it is damaged ({})", fault));
}

void require_at_most(size_t count, size_t most, std::string_view what) {
    if (count > most)
        throw Failure(format("it has more than {} {}, which is the limit", most, what));
}

bool are_indices(const std::vector<size_t>& indices, size_t size) {
    return !any_of(indices, [&](size_t index) { return index >= size; }) && indices.size() <= size + 1;
}

bool are_distinct(const std::vector<size_t>& indices) {
    return std::set<size_t>(indices.begin(), indices.end()).size() == indices.size();
}

/// The rules compare each of these with each of the others.
void check_counts(const Facts& facts) {
    size_t entries = 0;
    size_t targets = 0;
    for (const EntrySource& source : facts.sources) {
        entries += source.entries.size();
        for (const Entry& entry : source.entries)
            targets +=
                entry.targets.size() + entry.commented_out.size() + (entry.bridge ? entry.bridge->served.size() : 0);
    }
    require_at_most(facts.loaders.size(), 32, "loaders");
    require_at_most(facts.sources.size(), 256, "places that hold entries");
    require_at_most(facts.drivers.size(), 512, "drivers");
    require_at_most(std::max(entries, targets), 2 * most_entries, "entries");
    require_at_most(facts.hardware.gpus.size(), 256, "GPUs");
    require_at_most(facts.tests.size(), 1024, "tests of devices");
    require_at_most(facts.variables.size(), 2, "variables that name a vendors directory");
}

void check_source(const EntrySource& source) {
    const bool in_registry = source.kind == EntrySource::RegistryKey || source.kind == EntrySource::Adapters;
    for (const Entry& entry : source.entries)
        require(entry.value.has_value() == in_registry && (!in_registry || entry.file.kind == FileKind::Absent),
                "an entry is not of its place's kind");
    require(source.reading.cygwin ||
                (!source.bridge_place && !any_of(source.entries, [](const Entry& e) { return e.bridge.has_value(); })),
            "a bridge is outside Cygwin");
}

void check_loads(const std::vector<FailedLoad>& loads) {
    require_at_most(loads.size(), most_recorded_requests, "failed loads of one process");
    for (const FailedLoad& load : loads)
        for (const MissingDependency& missing : load.missing)
            require(!missing.chain.empty(), "a missing library has no name");
}

void check_recording(const Probe& probe) {
    if (!probe.recording)
        return;
    require_at_most(probe.recording->calls.size(), most_recorded_calls, "failed calls of one driver");
    check_loads(probe.recording->loads);
}

void check_driver(const Driver& driver) {
    check_recording(driver.probe);
    if (driver.passing_fault)
        check_recording(*driver.passing_fault);
    for (const Experiment& experiment : driver.experiments)
        check_recording(experiment.probe);
    require(driver.library.kind == Library::Driver && !driver.id.empty(), "a driver has no id or no library");
    // These are the operands of printed commands.
    require(!starts_with(driver.id, "-") && !starts_with(driver.real_path, "-"), "a driver is named like an option");
    for (const MissingDependency& missing : driver.needs.missing)
        require(!missing.chain.empty(), "a missing library has no name");
}

void check_loader(const Facts& facts, const Loader& loader) {
    check_recording(loader.probe);
    for (const auto* sources : {&loader.own_sources, &loader.sources, &loader.layer_sources})
        require(are_indices(*sources, facts.sources.size()), "a loader reads a place that is not there");
    require(!loader.conflict ||
                (!loader.conflict->drivers.empty() && are_indices(loader.conflict->drivers, facts.drivers.size())),
            "a conflict names a driver that is not there");
}

void check_test(const Facts& facts, const DeviceTest& test) {
    check_recording(test.probe);
    require((!test.driver || *test.driver < facts.drivers.size()) && are_indices(test.conflict, facts.drivers.size()),
            "a test names a driver that is not there");
    require(!test.loader || *test.loader < facts.loaders.size(), "a test names a loader that is not there");
    require(test.conflict.size() != 1 && are_distinct(test.conflict), "a driver is in conflict with itself");
}

} // namespace

void check_snapshot(const Snapshot& snapshot) {
    const Facts& facts = snapshot.facts;
    require(!snapshot.time.empty() && !facts.host.architecture.empty() && facts.probed, "it holds no facts");
    check_counts(facts);
    require(are_indices(snapshot.deviceless, facts.drivers.size()), "a test names a driver that is not there");
    if (facts.program)
        check_loads(facts.program->loader_failures);
    if (facts.program && facts.program->run)
        check_loads(facts.program->run->failed_loads);
    for (const EntrySource& source : facts.sources)
        check_source(source);
    for (const Driver& driver : facts.drivers)
        check_driver(driver);
    for (const Loader& loader : facts.loaders)
        check_loader(facts, loader);
    for (const PathVariable& variable : facts.variables)
        require(variable.source ? *variable.source < facts.sources.size() : variable.names == PathVariable::Nothing,
                "a variable names a place that is not there");
    for (const Gpu& gpu : facts.hardware.gpus) // The advice for a node is to open it to everyone.
        for (const DeviceNode& node : gpu.nodes)
            require(is_within(node.path, "/dev"), "a device node is outside /dev");
    for (const auto* tests : {&snapshot.tests, &facts.tests})
        for (const DeviceTest& test : *tests)
            check_test(facts, test);
    for (const BrokenLayer& layer : facts.broken_layers)
        require(!layer.missing.chain.empty(), "a missing library has no name");
}

} // namespace icd
