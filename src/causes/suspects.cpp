#include "causes/suspects.h"

#include "base/paths.h"
#include "base/ranges.h"

namespace icd {
namespace {

bool fits_any(const std::string& path, const Strings& patterns) {
    return any_of(patterns, [&](const std::string& pattern) { return matches(path, pattern); });
}

bool is_in_proc_or_sys(const std::string& path) {
    return is_within(path, "/proc") || is_within(path, "/sys");
}

/// Settings, caches, and what a compiler or the C library probes for.
bool is_usually_optional(const std::string& path) {
    static const Strings caches = words("*cache* */icd-doctor-scratch-* */gcc/* */gcc-cross* */gconv/*");
    static const Strings vital = words("*firmware* *.h *.bc *.spv *.bin *.cl *.so *.so.*");
    static const Strings places =
        words("/etc/* /usr/etc/* /usr/local/etc/* /dev/* /run/* /var/run/* /tmp/.* /tmp/nvidia-mps/* */.config/* "
              "*/.local/share/* */.nv/* *.d/* *profile* */locale/* */zoneinfo/* /usr/local/cuda* /usr/lib/cuda* "
              "/opt/cuda* */rocm*/.* /opt/rh*");
    static const Strings names = words(".* *rc *.conf *.config *.cfg *.ini *.xml *.d *modprobe");
    return fits_any(path, caches) ||
           (!fits_any(path, vital) && (fits_any(path, places) || fits_any(file_name(path), names)));
}

Suspect::Weight weight_of(const FailedSystemCall& call) {
    if (resource_of(call))
        return Suspect::Strong;
    if (is_in_proc_or_sys(call.path) || (call.path.empty() && call.error == FailedSystemCall::Missing))
        return Suspect::Weak;
    const bool is_optional = is_usually_optional(call.path);
    switch (call.error) {
    case FailedSystemCall::Missing:
    case FailedSystemCall::Empty:
        return is_optional ? Suspect::Weak : Suspect::Plain;
    case FailedSystemCall::Other:
    case FailedSystemCall::ExitStatus:
        return Suspect::Plain;
    case FailedSystemCall::Denied:
    case FailedSystemCall::Forbidden: // Containers forbid calls that drivers do without, such as get_mempolicy.
        return call.path.empty() ||
                       (is_optional && !is_within(call.path, "/dev") && call.purpose != FailedSystemCall::NewFile)
                   ? Suspect::Plain
                   : Suspect::Strong;
    default:
        return Suspect::Strong;
    }
}

bool is_about(const FailedSystemCall& call, const FailedLoad& load) {
    const std::string name = file_name(call.path);
    return call.error != FailedSystemCall::MountedNoExec &&
           (name == file_name(load.name) ||
            any_of(load.missing, [&](const MissingDependency& m) { return m.chain.back() == name; }));
}

Suspect suspect_for(const FailedLoad& load) {
    return {nullptr, &load, load.path.empty() && !load.is_needed ? Suspect::Plain : Suspect::Strong};
}

} // namespace

std::string file_lacking(const MissingDependency& missing) {
    return missing.found.empty() ? missing.chain.back() : missing.found;
}

std::string Suspect::file() const {
    if (load)
        return load->missing.empty() || (load->path.empty() && is_absolute(load->name))
                   ? load->name
                   : file_lacking(load->missing.front());
    const bool is_packaged = has(
        std::vector{FailedSystemCall::Missing, FailedSystemCall::Empty, FailedSystemCall::NotExecutable}, call->error);
    return is_packaged && call->purpose != FailedSystemCall::NewFile && !is_within(call->path, "/dev") ? call->path
                                                                                                       : "";
}

bool Suspect::is_absent_system_file() const {
    return call && call->error == FailedSystemCall::Missing &&
           any_of(words("/dev /etc /run /var/run"), [&](const std::string& top) { return is_within(call->path, top); });
}

bool is_about_a_node(const FailedSystemCall& call) {
    return is_within(call.path, "/dev") && !is_within(call.path, "/dev/shm");
}

bool is_noise(const FailedSystemCall& call) {
    return call.recovered || call.purpose == FailedSystemCall::Library || weight_of(call) == Suspect::Weak;
}

std::vector<Suspect> suspects_in(const Recording& recording) {
    std::vector<Suspect> suspects;
    for (const FailedSystemCall& call : recording.calls) {
        const FailedLoad* load = first_where(recording.loads, [&](const FailedLoad& l) { return is_about(call, l); });
        if (!load && (call.recovered || (call.purpose == FailedSystemCall::Library && call.helper.empty())))
            continue;
        // A search fails once for each folder. A helper's status adds nothing to what it failed at.
        erase_where(suspects, [&](const Suspect& s) {
            return load ? s.load == load
                        : s.call && !call.path.empty() && s.call->error == call.error &&
                              file_name(s.call->path) == file_name(call.path);
        });
        const bool repeats = call.error == FailedSystemCall::ExitStatus && any_of(suspects, [](const Suspect& s) {
                                 return s.call && !s.is_weak() &&
                                        (!s.call->helper.empty() || s.call->purpose == FailedSystemCall::Program);
                             });
        if (!repeats)
            suspects.push_back(load ? suspect_for(*load) : Suspect{&call, nullptr, weight_of(call)});
    }
    for (const FailedLoad& load : recording.loads)
        if (!any_of(suspects, [&](const Suspect& suspect) {
                return suspect.load == &load ||
                       (suspect.call && suspect.call->error == FailedSystemCall::MountedNoExec &&
                        file_name(suspect.call->path) == file_name(load.path));
            }))
            suspects.push_back(suspect_for(load));
    return suspects;
}

std::vector<Suspect> leading_suspects(const Recording& recording) {
    constexpr size_t most = 3;
    constexpr size_t lead_of_the_strong = 3; // They outrank this many later ones.
    const std::vector<Suspect> all = suspects_in(recording);
    std::multimap<size_t, Suspect, std::greater<>> ranked;
    for (const Suspect& suspect : all)
        if (!suspect.is_weak())
            ranked.emplace(ranked.size() + (suspect.weight == Suspect::Strong ? lead_of_the_strong + 1 : 0), suspect);
    std::vector<Suspect> leading = mapped(ranked, [](const auto& entry) { return entry.second; });
    const bool has_strong = !leading.empty() && leading.front().weight == Suspect::Strong;
    if (!all.empty() && all.back().is_weak() && (leading.empty() || all.back().is_absent_system_file()))
        leading.insert(leading.begin() + (has_strong ? 1 : 0), all.back());
    leading.resize(std::min(leading.size(), most));
    return leading;
}

std::vector<Suspect> suspects_after(const Suspect& earlier, const Recording& recording) {
    std::vector<Suspect> later;
    for (const Suspect& suspect : suspects_in(recording))
        if (suspect.call == earlier.call && suspect.load == earlier.load)
            later.clear();
        else if (!suspect.is_weak())
            later.push_back(suspect);
    return later;
}

std::optional<Resource> resource_of(const FailedSystemCall& call) {
    if (call.error == FailedSystemCall::NoDescriptors)
        return Resource::OpenFiles;
    if (call.purpose == FailedSystemCall::LockedMemory && call.error != FailedSystemCall::Other)
        return Resource::LockedMemory;
    if (call.purpose == FailedSystemCall::Thread && call.error == FailedSystemCall::NoResources)
        return Resource::Processes;
    return call.purpose == FailedSystemCall::Memory && call.error == FailedSystemCall::NoMemory
               ? std::optional(Resource::AddressSpace)
               : std::nullopt;
}

uint64_t bytes_needed(const FailedSystemCall& call) {
    return call.bytes + (resource_of(call) == Resource::AddressSpace ? call.mapped_bytes : 0);
}

const FailedSystemCall* call_against_a_limit(const Process& process, const Recording& recording) {
    const FailedSystemCall* last = nullptr;
    for (const FailedSystemCall& call : recording.calls)
        if (const auto resource = resource_of(call); resource && limit_on(*resource, process.limits))
            last = &call;
    return last;
}

} // namespace icd
