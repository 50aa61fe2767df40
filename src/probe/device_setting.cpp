#include "probe/device_setting.h"

#include "base/errors.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "probe/job_maker.h"

namespace icd {
namespace {

std::vector<Device> devices_of(const Probe& probe) {
    std::vector<Device> devices;
    for (const Platform& platform : probe.ending == Probe::Finished ? probe.platforms : std::vector<Platform>())
        append(devices, platform.devices);
    return devices;
}

/// The likeliest first. Where the variable is set already, the index counts within what it lists.
Strings values_to_try(const Vendor& vendor, const Strings& listed, size_t index) {
    if (listed.empty())
        return {std::to_string(index)};
    Strings values = index < listed.size() ? Strings{listed[index]} : Strings();
    for (const std::string& item : listed) {
        add_once(values, item);
        for (size_t number = 0; !vendor.mesa_variable.empty() && number <= index; ++number)
            add_once(values, format("{}:{}", item.substr(0, item.find(':')), number));
    }
    return values;
}

} // namespace

EnvironmentChanges setting_for_device(const Facts& facts, const Driver& driver, size_t index) {
    Job job = JobMaker(facts).job_for({&driver});
    const std::vector<Device> devices = devices_of(run_job(job));
    const std::string name(vendor_of(driver).device_variable);
    if (index >= devices.size())
        throw UsageError(format("{} has no device {}: it has {}, counted from 0.", driver.id, index, devices.size()));
    if (devices.size() == 1)
        return {};
    if (name.empty())
        throw UsageError(format(
            "{} has no known variable that leaves one device. Isolate the whole driver, and choose in the program.",
            driver.id));
    for (const std::string& value :
         values_to_try(vendor_of(driver), words(facts.process.variable(name).value_or(""), ", "), index)) {
        job.environment[name] = value;
        const std::vector<Device> left = devices_of(run_job(job));
        if (left.size() == 1 && left.front().name() == devices[index].name() &&
            left.front().pci_address == devices[index].pci_address)
            return {{name, value}};
    }
    throw Failure(
        format("no value of {} that was tried leaves {} with just {}", name, driver.id, devices[index].name()));
}

} // namespace icd
