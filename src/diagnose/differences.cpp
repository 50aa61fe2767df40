#include "diagnose/differences.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "knowledge/gpu_makers.h"
#include "query/loaders.h"
#include "query/variables.h"
#include "wording/phrases.h"

#include <set>

namespace icd {
namespace {

struct Setting {
    Difference::Kind kind;
    std::string subject;
    std::string value;
    /// It is compared only where both sides know it, and this other setting is the same in both.
    std::optional<std::string> detail_of = {};
};

using Settings = std::vector<Setting>;

std::string state_of(const Probe& probe) {
    return probe.ending == Probe::Finished ? counted(probe.device_count(), "device")
           : probe.ending == Probe::NotRun ? "not probed"
           : probe.died()                  ? (probe.ending == Probe::TimedOut ? "hangs" : "crashes")
                                           : "cannot be loaded";
}

void add_drivers(const Facts& facts, Settings& settings) {
    for (const Driver& driver : facts.drivers) {
        if (!driver.native)
            continue;
        const std::string subject = "driver " + driver.id;
        settings.push_back({Difference::Driver, subject,
                            trim(format("{} {}", driver.real_path,
                                        driver.origin.package_version.empty() ? driver.library.version
                                                                              : driver.origin.package_version))});
        const Platform* platform =
            first_where(driver.probe.platforms, [](const Platform& p) { return !p.devices.empty(); });
        if (platform)
            settings.push_back(
                {Difference::Driver, "version of " + subject, platform->devices.front().text("CL_DRIVER_VERSION"), ""});
        settings.push_back({Difference::Driver, "file of " + subject, counted(driver.library.size, "byte"), subject});
        settings.push_back({Difference::Driver, subject + " by itself", state_of(driver.probe), ""});
    }
}

void add_kernel_side(const Facts& facts, Settings& settings) {
    for (const Gpu& gpu : facts.hardware.gpus) {
        const std::string subject = trim("GPU " + (gpu.address.empty() ? gpu.name : gpu.address));
        if (!gpu.module_version.empty())
            settings.push_back({Difference::Module, "module " + gpu.module, gpu.module_version, ""});
        if (const GpuMaker* maker = find_gpu_maker(gpu.maker); maker && !maker->helper_module.empty())
            settings.push_back({Difference::Module, format("module {}", maker->helper_module),
                                gpu.helper_module_loaded ? "loaded" : "not loaded", ""});
        // The name depends on the module that is loaded, and the ids do not.
        settings.push_back(
            {Difference::Gpu, subject, format("{} {:04x}:{:04x}", gpu.maker, gpu.pci_vendor, gpu.pci_device)});
        settings.push_back(
            {Difference::Module, "module of " + subject, gpu.module.empty() ? "none" : gpu.module, subject});
        for (const DeviceNode& node : gpu.nodes)
            settings.push_back({Difference::Node, node.path,
                                node.exists ? format("mode {:04o}, group {}{}", node.mode & 07777, node.group_name,
                                                     node.access == DeviceNode::Granted ? "" : ", cannot be opened")
                                            : "absent",
                                ""});
    }
    settings.push_back({Difference::Kernel, "kernel", facts.host.kernel});
}

void add_loaders(const Facts& facts, Settings& settings) {
    if (const Loader* loader = default_loader(facts))
        settings.push_back({Difference::Loader, "default loader", loader->path()});
    for (const Loader& loader : facts.loaders) {
        const std::string subject = "loader " + loader.path();
        const std::string& version =
            loader.library.version.empty() ? loader.probe.loader_version : loader.library.version;
        settings.push_back({Difference::Loader, subject, std::string(kind_title(loader.traits().kind))});
        if (!version.empty())
            settings.push_back({Difference::Loader, "version of " + subject, version, subject});
        if (!loader.is_default)
            settings.push_back({Difference::Loader, "listing of " + subject, state_of(loader.probe), subject});
    }
}

std::string content_of(const Entry& entry) {
    if (entry.value)
        return entry.naming == Entry::Disabled ? "disabled" : entry.literal.path;
    return format("{}{}{}", entry.link_target.empty() ? "" : format("-> {} ", entry.link_target),
                  entry.bytes ? quoted_bytes(*entry.bytes) : "(not read)",
                  entry.closed ? ", closed to ordinary users" : "");
}

void add_entries(const Facts& facts, Settings& settings) {
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            if (!source.role.stray && source.kind != EntrySource::List && entry.naming != Entry::Backup)
                settings.push_back({Difference::Entry, entry.path, content_of(entry)});
}

void add_process(const Snapshot& snapshot, Settings& settings) {
    const Process& process = snapshot.facts.process;
    for (const std::string& name : relevant_variables())
        if (const auto value = process.variable(name))
            settings.push_back({Difference::Variable, name, quoted_bytes(*value)});
    settings.push_back({Difference::Account, "user", process.user.name + (process.caller ? ", through sudo" : "")});
    for (const std::string& group : snapshot.group_names)
        settings.push_back({Difference::Account, "group " + group, "member"});
    const auto add_limit = [&](const char* name, const std::optional<uint64_t>& limit, uint64_t ample, bool is_bytes) {
        // Systems derive the large ones from the size of their memory, so those differ without meaning anything.
        if (limit && *limit < ample)
            settings.push_back({Difference::Limit, format("limit on {}", name),
                                is_bytes ? byte_size(*limit) : std::to_string(*limit)});
    };
    add_limit("address space", process.limits.address_space, UINT64_MAX, true);
    add_limit("locked memory", process.limits.locked_memory, 128 << 20, true);
    add_limit("processes", process.limits.processes, 4096, false);
    add_limit("open files", process.limits.open_files, 1024, false);
}

Settings settings_of(const Snapshot& snapshot) {
    const Facts& facts = snapshot.facts;
    Settings settings;
    add_drivers(facts, settings);
    add_kernel_side(facts, settings);
    add_loaders(facts, settings);
    add_entries(facts, settings);
    add_process(snapshot, settings);
    for (const Setting& setting :
         Settings{{Difference::System, "system", facts.host.name},
                  {Difference::System, "sandbox", facts.hardware.sandbox},
                  {Difference::System, "SELinux", facts.hardware.selinux_enforcing ? "enforcing" : ""},
                  {Difference::Option, "--app", facts.request.app},
                  {Difference::Option, "--vendors-dir", facts.request.vendors_dir},
                  {Difference::Option, "--search", join(facts.request.search, ", ")}})
        if (!setting.value.empty())
            settings.push_back(setting);
    return settings;
}

Environment by_subject(const Settings& settings) {
    Environment values;
    for (const Setting& setting : settings)
        values.emplace(setting.subject, setting.value);
    return values;
}

} // namespace

std::vector<Difference> differences_between(const Snapshot& before, const Snapshot& after) {
    Settings settings = settings_of(before);
    const Environment old_values = by_subject(settings);
    const Settings new_settings = settings_of(after);
    const Environment new_values = by_subject(new_settings);
    append(settings, new_settings);

    std::vector<Difference> differences;
    std::set<std::string> seen;
    for (const Difference::Kind kind : {Difference::Driver, Difference::Module, Difference::Kernel, Difference::Gpu,
                                        Difference::Node, Difference::Loader, Difference::Entry, Difference::Variable,
                                        Difference::Account, Difference::Limit, Difference::System, Difference::Option})
        for (const Setting& setting : settings) {
            const Difference difference{kind, setting.subject, value_of(old_values, setting.subject),
                                        value_of(new_values, setting.subject)};
            const bool is_comparable = !setting.detail_of || (difference.before && difference.after &&
                                                              value_of(old_values, *setting.detail_of) ==
                                                                  value_of(new_values, *setting.detail_of));
            if (setting.kind == kind && is_comparable && difference.before != difference.after &&
                seen.insert(setting.subject).second)
                differences.push_back(difference);
        }
    return differences;
}

} // namespace icd
