#include "wording/probe_phrases.h"

#include "base/ranges.h"
#include "knowledge/opencl_errors.h"
#include "wording/phrases.h"

namespace icd {
namespace {

constexpr size_t most_lines = 6;

std::string producer_phrase(Operation operation) {
    return moves_host_data(operation)
               ? format("the copy {} the device", operation == Operation::ToDevice ? "to" : "from")
               : format("the {} kernel", name_of(operation));
}

// clang-format off
std::string phrase_for(const Oddity& oddity) {
    switch (oddity.kind) {
    case Oddity::ManyPlatforms: return format("claims {} platforms", oddity.claimed);
    case Oddity::UnsetPlatforms: return "counts more platforms than it returns";
    case Oddity::ManyDevices: return format("claims {} devices", oddity.claimed);
    case Oddity::UnsetDevices: return "counts more devices than it returns";
    case Oddity::NoDeviceQuery: return "has no clGetDeviceIDs";
    case Oddity::LongAnswer: return format("claims that an answer is {} bytes long", oddity.claimed);
    case Oddity::LongName: return format("gives a name of {} bytes", oddity.claimed);
    }
    return {};
}

std::string phrase_for(Restraint restraint, const Library& library) {
    switch (restraint) {
    case Restraint::InImage: return "nothing in an image is run";
    case Restraint::ForeignArchitecture: return "it is built for " + library.architecture;
    case Restraint::NeedsCygwin: return "only Cygwin programs can load it";
    case Restraint::OfAnotherCygwin: return "only its own Cygwin's programs can load it";
    case Restraint::Replaceable: return "an ordinary user could replace it";
    case Restraint::LoadsReplaceable: return "an ordinary user could change what it loads";
    case Restraint::Leftover: return "no present adapter uses its package";
    case Restraint::BuiltIn: return "it is built into the program";
    case Restraint::NeedsRoot: return "it needs rights that the probes must not have here";
    case Restraint::HugeEntry: return "it would read a huge entry into memory";
    }
    return {};
}

} // namespace

std::string error_name(int error) {
    const OpenClError* known = find_opencl_error(error);
    return known && !known->name.empty() ? format("{} ({})", known->name, error) : format("error {}", error);
}

std::string_view name_of(Operation operation) {
    switch (operation) {
    case Operation::Read: return "read";
    case Operation::Write: return "write";
    case Operation::Copy: return "copy";
    case Operation::Triad: return "triad";
    case Operation::Check: return "check";
    case Operation::ToDevice: return "to_device";
    case Operation::FromDevice: return "from_device";
    }
    return {};
}

std::string describe(const Step& step) {
    switch (step.kind) {
    case Step::Starting: return "starting";
    case Step::Loading: return "being loaded";
    case Step::HandingOutEntryPoints: return "handing out its entry points";
    case Step::ListingPlatforms: return "listing platforms";
    case Step::DescribingPlatform: return "describing its platform";
    case Step::ListingDevices: return "listing devices";
    case Step::DescribingDevices: return "describing its devices";
    case Step::AnsweringProperty: return "answering " + step.property;
    case Step::CreatingContext: return "creating a context";
    case Step::Building: return "building a kernel";
    case Step::FirstLaunch: return "launching the first kernel";
    case Step::Allocating: return "allocating buffers";
    case Step::Running: return "running " + producer_phrase(step.operation);
    case Step::Checking: return "checking " + producer_phrase(step.operation);
    case Step::Releasing: return "releasing the device";
    case Step::Exiting: return "exiting";
    }
    return {};
}

std::string_view describe(Quirk quirk) {
    switch (quirk) {
    case Quirk::NoSuffix: return "does not answer CL_PLATFORM_ICD_SUFFIX_KHR";
    case Quirk::NoExtensionList: return "does not answer CL_PLATFORM_EXTENSIONS";
    case Quirk::NoUnloadableAnswer: return "lists cl_khr_icd_unloadable and does not answer CL_PLATFORM_UNLOADABLE_KHR";
    case Quirk::NeedsIcd2: return "needs a loader that knows cl_khr_icd 2.0";
    case Quirk::IncompleteIcd2: return "claims cl_khr_icd 2.0, but lacks its second tag or one of its two functions";
    case Quirk::NoIcdExtension: return "does not list cl_khr_icd among its extensions";
    case Quirk::InfoOnlyInTable: return "offers clGetPlatformInfo only through its dispatch table";
    case Quirk::PlatformsOnlyExported: return "offers clIcdGetPlatformIDsKHR only as an export";
    case Quirk::UnresolvedSymbol: return "has an unresolved symbol, which only ocl-icd overlooks";
    }
    return {};
}
// clang-format on

std::string describe(const std::vector<Oddity>& oddities) {
    return listed(mapped(oddities, [](const Oddity& oddity) { return phrase_for(oddity); }));
}

std::string describe(const KernelFault& fault) {
    const std::string producer = producer_phrase(fault.step.operation);
    switch (fault.kind) {
    case KernelFault::CallFailed:
        return format("{} gave {}{}", fault.call, error_name(fault.error),
                      fault.call == "clCreateContext" ? "" : " while " + describe(fault.step));
    case KernelFault::BuildFailed:
        return format("{} gave {}", fault.call, error_name(fault.error));
    case KernelFault::WrongWord:
        return format("{} left wrong data: word {} is {:#010x}, not {:#010x}", producer, fault.index, fault.found,
                      fault.expected);
    case KernelFault::WrongSum:
        return format("{} gave a wrong sum for work-group {} of {}", producer, fault.index, fault.count);
    case KernelFault::WrongCheck:
        return format("the kernel that checks {} gave a wrong answer for work-group {}", producer, fault.index);
    }
    return {};
}

std::string describe_death(const Probe& probe) {
    return format("{} while {}", why_unanswered(probe), describe(probe.step));
}

std::string why_unanswered(const Probe& probe, const Library& library) {
    switch (probe.ending) {
    case Probe::NotRun:
        return probe.refusal     ? "was stopped, because " + describe(*probe.refusal)
               : probe.restraint ? phrase_for(*probe.restraint, library)
                                 : "";
    case Probe::LoadFailed:
        return probe.load_error.empty() ? "it does not export clGetPlatformIDs" : probe.load_error;
    case Probe::NotADriver:
        return "it does not hand out clIcdGetPlatformIDsKHR";
    case Probe::Crashed:
        return probe.death.signal.empty() ? format("exited with status {}", probe.death.status)
                                          : "was killed by " + probe.death.signal;
    case Probe::TimedOut:
        return format("gave no answer for {:g} s", probe.death.deadline);
    case Probe::Finished:
        break;
    }
    return {};
}

std::string how_it_declined(const Probe& probe) {
    if (probe.platforms.empty())
        return probe.error != 0 ? format("listing platforms gave {}", error_name(probe.error)) : "it lists no platform";
    const int error = probe.platforms.front().device_error;
    return error != 0 ? format("listing devices gave {}", error_name(error)) : "it lists no device";
}

std::string how_listing_ended(const Probe& probe, const Library& library) {
    if (probe.died() || probe.refusal)
        return "it " + (probe.died() ? describe_death(probe) : why_unanswered(probe));
    if (probe.works())
        return "it lists only " + devices_phrase(probe, "");
    return probe.ending == Probe::Finished ? how_it_declined(probe) : why_unanswered(probe, library);
}

std::string why_kernels_failed(const Probe& probe) {
    if (probe.measurement.fault)
        return describe(*probe.measurement.fault);
    return "the driver " + (probe.refusal  ? why_unanswered(probe)
                            : probe.died() ? describe_death(probe)
                                           : "no longer listed the device");
}

Strings remarks_on(const Measurement& measurement) {
    Strings remarks;
    if (measurement.refused_bytes != 0)
        remarks.push_back(format("the device had no room for buffers of {}", byte_size(measurement.refused_bytes)));
    if (measurement.lacks_compiler)
        remarks.emplace_back("it has no compiler, so no kernel was run: only copies to it and back were checked");
    if (measurement.may_fit_in_cache)
        remarks.emplace_back("buffers this small may fit in a cache, so the rates may overstate the memory");
    return remarks;
}

std::string devices_phrase(const Probe& probe, const std::string& otherwise) {
    std::map<std::string, size_t> counts;
    for (const Platform& platform : probe.platforms)
        for (const Device& device : platform.devices)
            ++counts[device.name()];
    const Strings names = mapped(counts, [](const auto& kind) {
        return kind.second == 1 ? kind.first : format("{} ({} of them)", kind.first, kind.second);
    });
    return names.empty() ? otherwise : names.size() > 3 ? counted(probe.device_count(), "device") : listed(names);
}

Details own_words(const std::string& output, const std::string& heading) {
    constexpr size_t longest_line = 300;
    const Strings lines = words(output, "\r\n");
    Details details(lines.empty() ? 0 : 1, heading);
    for (size_t i = lines.size() - std::min(lines.size(), most_lines); i < lines.size(); ++i)
        details.push_back(evidence(lines[i].substr(0, longest_line)));
    return details;
}

Details compilers_words(const std::string& log) {
    Strings lines = words(log, "\r\n");
    lines.resize(std::min(lines.size(), most_lines));
    return own_words(join(lines, "\n"), "The build log begins:");
}

} // namespace icd
