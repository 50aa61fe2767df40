#include "causes/loss.h"

#include "base/ranges.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "query/loaders.h"
#include "query/variables.h"

namespace icd {
namespace {

std::optional<Symptom> symptom_in_listing(const Driver& driver, bool misses_a_gpu) {
    const Probe& probe = driver.probe;
    const std::vector<MissingDependency>& missing = driver.needs.missing;
    // The dynamic linker maps a truncated library, and dies on touching it.
    const bool is_truncated = any_of(missing, [](const MissingDependency& m) { return m.lack.of == Lack::Content; });
    if (!missing.empty() && (probe.ending == Probe::LoadFailed || probe.ending == Probe::NotRun ||
                             (probe.ending == Probe::Crashed && is_truncated)))
        return Symptom::LacksLibrary;
    if (probe.ending == Probe::LoadFailed)
        return Symptom::WontLoad;
    if (probe.died())
        return Symptom::Dies;
    if (probe.ending == Probe::Finished && !probe.works())
        return Symptom::NoDevice;
    return probe.works() && misses_a_gpu ? std::optional(Symptom::MissesGpu) : std::nullopt;
}

void add_losses_in_other_settings(const Driver& driver, Losses& losses) {
    if (driver.passing_fault)
        losses.push_back({Symptom::FailedOnce, &driver});
    if (const Experiment* in_cpp = find_experiment(driver.experiments, setting::in_cpp_program);
        in_cpp && !in_cpp->probe.works())
        losses.push_back({Symptom::FailsInCpp, &driver});
    if (const Experiment* as_caller = find_experiment(driver.experiments, setting::as_caller);
        as_caller && driver.cache && !driver.cache->callers_obstacle.empty() &&
        (!as_caller->probe.works() || as_caller->probe.measurement.fault))
        losses.push_back({Symptom::FailsForCaller, &driver});
}

/// Root opens any node, and NVIDIA's driver loads the module and makes the nodes that are missing.
bool is_listed_only_for_root(const Facts& facts, const Gpu& gpu) {
    const bool caller_loses_it = any_of(facts.drivers, [&](const Driver& driver) {
        const Experiment* as_caller = find_experiment(driver.experiments, setting::as_caller);
        return as_caller && could_serve(driver, gpu) && as_caller->probe.device_count() < driver.probe.device_count();
    });
    return facts.process.elevated && !facts.host.windows && (caller_loses_it || was_set_up_by_root(gpu));
}

std::optional<Symptom> symptom_of(const Facts& facts, const Gpu& gpu) {
    if (is_stopped(gpu))
        return Symptom::GpuUnserved;
    if (!drivers_serving(facts, gpu).empty())
        return is_listed_only_for_root(facts, gpu) ? std::optional(Symptom::OnlyForRoot) : std::nullopt;
    const bool is_unknown = any_of(facts.drivers, [&](const Driver& driver) {
        return driver.native && is_dedicated_to(driver, gpu) && driver.probe.ending == Probe::NotRun;
    });
    return is_unknown && !is_passthrough_module(gpu.module) ? std::nullopt : std::optional(Symptom::GpuUnserved);
}

/// They share their causes, so eight such cards give one finding.
bool are_alike(const Gpu& a, const Gpu& b) {
    return a.maker == b.maker && a.module == b.module && a.problem == b.problem && generation_of(a) == generation_of(b);
}

Losses losses_of_gpus(const Facts& facts) {
    Losses losses;
    for (const Gpu& gpu : facts.hardware.gpus) {
        const std::optional<Symptom> symptom = symptom_of(facts, gpu);
        if (!symptom)
            continue;
        Loss* shared = first_where(
            losses, [&](const Loss& loss) { return loss.symptom == *symptom && are_alike(*loss.gpus.front(), gpu); });
        if (shared)
            shared->gpus.push_back(&gpu);
        else
            losses.push_back({*symptom, nullptr, {&gpu}});
    }
    return losses;
}

/// A variable can change which device has a given number.
bool has_tested_the_same_device(const DeviceTest& test, const Probe& after) {
    const std::vector<Device> devices = after.devices();
    const size_t index = test.task.device;
    return index < devices.size() && is_same_device(devices[index], test.device) &&
           devices.size() >= test.probe.device_count();
}

bool gains_a_device(const Loss& loss, const Probe& after) {
    const size_t before = loss.failure().works() ? loss.failure().device_count() : 0;
    const bool must_be_a_gpu = !loss.gpus.empty() && vendor_of(*loss.driver).kind != Vendor::Gpu;
    return after.device_count() > before && (!must_be_a_gpu || after.offers_a_gpu());
}

} // namespace

const Probe& Loss::failure() const {
    static const Probe none;
    if (test)
        return test->probe;
    if (loader)
        return loader->probe;
    if (driver)
        return symptom == Symptom::FailedOnce && driver->passing_fault ? *driver->passing_fault : driver->probe;
    return none;
}

const Experiments& Loss::experiments() const {
    static const Experiments none;
    if (test)
        return test->experiments;
    if (loader)
        return loader->experiments;
    return driver ? driver->experiments : none;
}

std::optional<Loss> loss_in_listing(const Facts& facts, const Driver& driver) {
    const std::vector<const Gpu*> gpus = unserved_gpus(facts, driver);
    const std::optional<Symptom> symptom = symptom_in_listing(driver, !gpus.empty());
    return symptom && driver.native && (vendor_of(driver).kind != Vendor::Part || registration_of(facts, driver))
               ? std::optional(Loss{*symptom, &driver, gpus})
               : std::nullopt;
}

Losses losses_in(const Facts& facts, const std::vector<DeviceTest>& tests) {
    Losses losses;
    for (const DeviceTest& test : tests) {
        if (test.probe.kernels_passed())
            continue;
        Loss loss{test.has_passed() ? Symptom::FailedOnce : Symptom::CannotCompute};
        loss.driver = test.driver ? &facts.drivers[*test.driver] : nullptr;
        loss.test = &test;
        if (const Gpu* gpu = gpu_of(facts, test.device))
            loss.gpus = {gpu};
        losses.push_back(loss);
    }
    return losses;
}

Losses losses_in(const Facts& facts) {
    Losses losses;
    for (const Driver& driver : facts.drivers) {
        if (const std::optional<Loss> loss = loss_in_listing(facts, driver))
            losses.push_back(*loss);
        add_losses_in_other_settings(driver, losses);
    }
    append(losses, losses_of_gpus(facts));
    for (const Loader& loader : facts.loaders)
        if (loader.conflict)
            losses.push_back({.symptom = Symptom::FailsTogether,
                              .loader = &loader,
                              .company = drivers_at(facts, loader.conflict->drivers)});
    append(losses, losses_in(facts, facts.tests));
    return losses;
}

bool cures(const Loss& loss, const Probe& after) {
    if (after.ending != Probe::Finished)
        return false;
    switch (loss.symptom) {
    case Symptom::CannotCompute:
        return after.kernels_passed() && has_tested_the_same_device(*loss.test, after);
    case Symptom::FailsTogether:
        return lists_all_of(after, loss.company);
    case Symptom::LacksLibrary:
    case Symptom::WontLoad:
    case Symptom::Dies: // Without hardware of its kind, an answer is all that it owes.
        return gains_a_device(loss, after) || (loss.gpus.empty() && vendor_of(*loss.driver).kind != Vendor::Cpu);
    case Symptom::NoDevice:
    case Symptom::MissesGpu:
        return gains_a_device(loss, after);
    default:
        return false;
    }
}

const Experiment* cure_by(const Loss& loss, std::string_view purpose) {
    return first_where(loss.experiments(), [&](const Experiment& experiment) {
        return experiment.purpose == purpose && cures(loss, experiment.probe);
    });
}

bool is_felt(const Facts& facts, const Loss& loss) {
    if (loss.test || loss.loader)
        return !loss.failure().refusal;
    const Driver* driver = loss.driver;
    if (!driver || driver->probe.ending == Probe::NotRun || !(registration_of(facts, *driver) || driver->requested))
        return false;
    if (loss.symptom == Symptom::MissesGpu) // A job or a container is often given only some of the GPUs.
        return vendor_of(*driver).kind == Vendor::Gpu && !is_scheduled(facts.process) && facts.hardware.sandbox.empty();
    return loss.symptom != Symptom::NoDevice || !loss.gpus.empty() || !driver->vendor ||
           driver->vendor->kind == Vendor::Cpu;
}

LossRecord record_of(const Facts& facts, const Loss& loss) {
    LossRecord record{loss.symptom};
    if (loss.driver)
        record.driver = index_of(facts, *loss.driver);
    record.gpus = mapped(loss.gpus, [&](const Gpu* gpu) { return index_of(facts, *gpu); });
    if (loss.test)
        record.devices = {loss.test->device};
    for (const Driver* driver : loss.company)
        append(record.devices, driver->probe.devices());
    return record;
}

} // namespace icd
