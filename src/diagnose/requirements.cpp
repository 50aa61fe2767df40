#include "diagnose/requirements.h"

#include "advice/commands.h"
#include "advice/packages.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "knowledge/vendors.h"
#include "query/devices.h"
#include "query/drivers.h"
#include "wording/program_phrases.h"
#include <CL/cl.h>
#include <functional>
#include <set>
#include <utility>

namespace icd {
namespace {

constexpr size_t most_devices_explained = 4;

Supplier supplier_of(const Driver* driver) {
    return driver ? Supplier{lower(product_of(*driver)), driver->origin.release} : Supplier();
}

const Term* first_unmet(const Requirement& requirement, const Device& device, const Supplier& supplier) {
    return first_where(requirement.terms, [&](const Term& term) { return !term.is_met_by(device, supplier); });
}

/// One card may be listed by two entries or two drivers, and must not make up for a lost one.
size_t count_meeting(const Requirement& requirement, const Listing& listing) {
    // Partitions of one card share its address, and a driver that gives no address is told apart only by the name.
    std::map<std::string, size_t> by_address;
    std::map<std::string, size_t> by_name;
    std::map<std::string, std::set<std::string>> addresses_of_name;
    for (const Offering& platform : listing) {
        std::map<std::string, size_t> here;
        for (const Device& device : platform.devices) {
            if (first_unmet(requirement, device, platform.supplier))
                continue;
            const bool has_address = !device.pci_address.empty();
            const std::string key = has_address ? device.pci_address : device.name();
            size_t& most = (has_address ? by_address : by_name)[key];
            most = std::max(most, ++here[key]);
            if (has_address)
                addresses_of_name[device.name()].insert(key);
        }
    }
    size_t count = 0;
    for (const auto& [address, devices] : by_address)
        count += devices;
    for (const auto& [name, devices] : by_name)
        count += devices - std::min(devices, addresses_of_name[name].size());
    return count;
}

std::string memory_clause(const Device& device) {
    const std::optional<uint64_t> bytes = parse_number(device.text("CL_DEVICE_GLOBAL_MEM_SIZE"));
    return bytes ? "it has " + byte_size(*bytes) : "the size of its memory is not known";
}

/// Of a device that was never listed, only the type can be told.
bool could_have_met(const Facts& facts, const Requirement& requirement, const LossRecord& loss) {
    const Supplier supplier = supplier_of(loss.driver ? &facts.drivers[*loss.driver] : nullptr);
    if (!loss.devices.empty())
        return any_of(loss.devices, [&](const Device& device) { return !first_unmet(requirement, device, supplier); });
    const Vendor::Kind kind = loss.driver ? vendor_of(facts.drivers[*loss.driver]).kind : Vendor::Gpu;
    return !any_of(requirement.terms, [&](const Term& term) {
        const bool is_known = !loss.driver || facts.drivers[*loss.driver].vendor;
        if (term.kind == Term::Driver)
            return loss.driver && supplier.product != term.text;
        return term.kind == Term::Type && is_known && (term.number == CL_DEVICE_TYPE_CPU) != (kind == Vendor::Cpu);
    });
}

/// Takes on the summary and the remedy of the worst finding that has such a loss.
void add_cause(const Findings& of_scan, const std::function<bool(const LossRecord&)>& is_wanted, Finding& finding) {
    const Finding* cause = first_where(of_scan, [&](const Finding& each) {
        return any_of(each.losses, [&](const LossRecord& loss) {
            const bool is_missed = each.severity != Severity::Note || !loss.gpus.empty() || !loss.devices.empty();
            return is_missed && loss.symptom != Symptom::FailedOnce && is_wanted(loss);
        });
    });
    if (!cause)
        return;
    finding.details.emplace_back(format("A device does not count: {}.", cause->summary));
    finding.remedy = cause->remedy.empty() ? finding.remedy : cause->remedy;
}

bool needs_a_gpu(const Requirement& requirement) {
    return requirement.device_type() == CL_DEVICE_TYPE_GPU || any_of(requirement.terms, [](const Term& term) {
               const Vendor* vendor = term.kind == Term::Driver ? find_vendor(term.text) : nullptr;
               return vendor && vendor->kind == Vendor::Gpu;
           });
}

bool has_seen_a_gpu(const Facts& facts) {
    return !facts.hardware.gpus.empty() || any_of(facts.drivers, [](const Driver& driver) {
        return any_of(driver.probe.devices(), [](const Device& device) { return device.is_gpu(); });
    });
}

std::string shortfall(const Device& device, const Supplier& supplier, const Term& term) {
    const auto stated = [](const char* what, const std::string& value) {
        return format("its {} is {}", what, value.empty() ? "not known" : value);
    };
    switch (term.kind) {
    case Term::Type:
        return "it is " + type_phrase(device.number("CL_DEVICE_TYPE") & ~uint64_t{CL_DEVICE_TYPE_DEFAULT});
    case Term::Version:
        return device.version().empty() ? stated("version", "") : "it has " + device.version();
    case Term::Memory:
        return memory_clause(device);
    case Term::Driver:
        return stated("driver", supplier.product);
    case Term::Release:
        return stated("driver's release", supplier.release_of(device));
    default:
        return "it lacks that";
    }
}

} // namespace

Listing offered_devices(const Facts& facts) {
    Listing listing;
    const Platform* last = nullptr;
    for (const DeviceOnOffer& offered : devices_on_offer(facts)) {
        if (std::exchange(last, offered.platform) != offered.platform)
            listing.push_back({supplier_of(driver_behind(facts, *offered.platform))});
        if (offered.state != DeviceState::Failed)
            listing.back().devices.push_back(offered.device);
    }
    return listing;
}

Listing devices_of(const Driver& driver) {
    return mapped(driver.probe.platforms, [&](const Platform& platform) {
        return Offering{supplier_of(&driver), platform.devices};
    });
}

Listing devices_that_passed(const Facts& facts, const Verification& verification) {
    Listing listing;
    size_t left_of_platform = 0; // The tests come platform by platform.
    for (const DeviceTest& test : verification.tests) {
        if (left_of_platform == 0) {
            listing.push_back({supplier_of(test.driver ? &facts.drivers[*test.driver] : nullptr)});
            left_of_platform =
                std::max<size_t>(count_where(test.platform.devices,
                                             [&](const Device& d) { return d.is_of_type(test.task.device_type); }),
                                 1);
        }
        --left_of_platform;
        if (test.probe.kernels_passed())
            listing.back().devices.push_back(test.device);
    }
    return listing;
}

bool is_met(const Requirement& requirement, const Listing& listing) {
    return count_meeting(requirement, listing) >= requirement.count;
}

Finding describe_unmet(const Facts& facts, const Requirement& requirement, const Listing& listing,
                       const Findings& of_scan) {
    const size_t count = count_meeting(requirement, listing);
    const std::string terms = listed(mapped(requirement.terms, [](const Term& term) { return term.spelling; }));
    const std::string found = format("{} {}", count == 0 ? "no device" : "only " + counted(count, "device"),
                                     terms.empty() ? (count > 1 ? "are offered" : "is offered")
                                                   : format("meet{} {}", count > 1 ? "" : "s", terms));
    Finding finding{Code::RequirementUnmet,
                    Severity::Error,
                    {},
                    requirement.count == 1 ? found : format("count>={} fails: {}", requirement.count, found)};
    Strings lines;
    for (const auto& [supplier, offered] : listing)
        for (const Device& device : offered)
            if (const Term* term =
                    lines.size() < most_devices_explained ? first_unmet(requirement, device, supplier) : nullptr)
                add_once(lines,
                         format("{} fails {}: {}", device.name(), term->spelling, shortfall(device, supplier, *term)));
    finding.details = mapped(lines, evidence);
    size_t listings = 0;
    for (const Offering& platform : listing)
        listings += count_where(platform.devices,
                                [&](const Device& d) { return !first_unmet(requirement, d, platform.supplier); });
    if (listings > count)
        finding.details.emplace_back("A device that is listed more than once counts once.");
    const size_t details_before = finding.details.size();
    finding.remedy = {{"shows what each device has", doctor_command(facts, {"devices", "-v"})}};
    add_cause(
        of_scan, [&](const LossRecord& loss) { return could_have_met(facts, requirement, loss); }, finding);
    if (finding.details.size() == details_before && needs_a_gpu(requirement) && !has_seen_a_gpu(facts))
        finding.details.emplace_back(format("No GPU is visible {}.", facts.hardware.sandbox.empty()
                                                                         ? "on this machine's bus"
                                                                         : "inside " + facts.hardware.sandbox));
    return finding;
}

Finding describe_absent_driver(const Facts& facts, const std::string& id, const Findings& of_scan) {
    Finding finding{Code::NoUsableDevice,
                    Severity::Error,
                    {Subject::Device, id},
                    format("no {} driver is installed, so it has no device to test", id),
                    {},
                    install_advice(facts, *find_vendor(id), "Install it.")};
    const auto is_of_its_maker = [&](size_t gpu) {
        return facts.hardware.gpus[gpu].maker == find_vendor(id)->gpu_maker;
    };
    add_cause(
        of_scan, [&](const LossRecord& loss) { return any_of(loss.gpus, is_of_its_maker); }, finding);
    for (const Finding& other : of_scan)
        if (other.subject.kind == Subject::Entry && vendor_of_entry(file_name(other.subject.name)) == find_vendor(id))
            finding.details.emplace_back(other.summary + ".");
    return finding;
}

} // namespace icd
