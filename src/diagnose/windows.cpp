// Rules for Windows alone: a program's own DLLs, conda's activation, 32-bit programs, and the kind of session.

#include "advice/commands.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/dll_copies.h"
#include "diagnose/rules.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/loaders.h"
#include "wording/probe_phrases.h"
#include "wording/program_phrases.h"

namespace icd {
namespace {

Finding describe_copy(const Facts& facts, const Program& program, const DllCopy& copy, const Probe& lost) {
    Finding finding{Code::WrongDll,
                    Severity::Error,
                    {Subject::File, program.path},
                    format("{} has its own {}, which does not see {}", title_of(program), file_name(copy.path),
                           devices_phrase(lost, "")),
                    compare_copies(facts, copy),
                    {renaming_advice(facts, copy)}};
    finding.details.emplace_back(format("A probe of the other copy lists {}.", devices_phrase(lost, "")));
    return finding;
}

void judge_own_loader(const Facts& facts, const Program& program, Findings& findings) {
    const Loader* own = default_loader(facts);
    const Loader* systems =
        first_where(facts.loaders, [](const Loader& l) { return l.found_by.is_usual() && !l.cygwin; });
    if (!own || !systems || own == systems || own->cygwin || program.has_built_in_loader ||
        !program.loader_failures.empty() || !systems->probe.works())
        return;
    Probe lost;
    bool is_by_an_adapter = false;
    for (const Driver& driver : facts.drivers) {
        // A loader that was not run is known to miss only what the run, or its own strings, show.
        const bool is_missed = program.run && own->probe.ending == Probe::NotRun
                                   ? !has(program.run->loaded_drivers, driver.real_path)
                                   : !loader_offers(facts, *own, driver);
        if (is_missed && driver.probe.works() && loader_offers(facts, *systems, driver)) {
            append(lost.platforms, driver.probe.platforms);
            is_by_an_adapter = is_by_an_adapter || !driver.origin.package.empty();
        }
    }
    if (lost.platforms.empty())
        return;
    Finding finding = describe_copy(
        facts, program, {own->path(), own->library.version, systems->path(), systems->library.version}, lost);
    if (!own->library.is_binary())
        finding.details.insert(finding.details.end() - 1, {"That copy is damaged, or is no DLL."});
    else if (!own->traits().reads_adapters && is_by_an_adapter)
        finding.details.insert(
            finding.details.end() - 1,
            {"That copy is too old to read the adapters' keys, where today's drivers are registered."});
    erase_where(findings, [&](const Finding& other) {
        return other.subject.name == own->path()
                   ? other.code != Code::DriverUntrusted
                   : other.code == Code::LoaderMissesDriver && contains(other.summary, own->path());
    });
    findings.push_back(finding);
}

/// The Vendors key may hold a bare name, which Windows looks for in the program's folder.
void judge_own_drivers(const Facts& facts, const Program& program, Findings& findings) {
    for (const DllCopy& copy : program.run&& program.run->kernels.empty() ? facts.dll_copies : std::vector<DllCopy>())
        if (const Driver* original = driver_at(facts, copy.original);
            original && original->probe.works() && !has(program.run->loaded_drivers, original->real_path) &&
            program.run->contexts.empty())
            findings.push_back(describe_copy(facts, program, copy, original->probe));
}

void judge_activation(const Facts& facts, const Program& program, Findings& findings) {
    Strings missed = program.activated_drivers;
    erase_where(missed, [&](const std::string& path) {
        return contains(lower(replace_all(facts.process.variable("OCL_ICD_FILENAMES").value_or(""), "/", "\\")),
                        lower(path));
    });
    if (missed.empty())
        return;
    Finding finding{
        Code::LoaderMissesDriver,
        any_device_offered(facts) ? Severity::Warning : Severity::Error,
        {Subject::File, program.path},
        format("{} misses its conda environment's own driver, since that is not activated", title_of(program)),
        mapped(missed, [](const std::string& path) { return evidence(path); }),
        {{"Activate the environment with conda activate, or start the program with conda run."}}};
    finding.details.emplace_back("On Windows, only the activation script names such a driver, in OCL_ICD_FILENAMES.");
    findings.push_back(finding);
}

/// The sound 32-bit drivers that the 32-bit view of the registry names.
Strings drivers_for_32_bits(const Facts& facts) {
    Strings paths;
    for (const EntrySource& source : facts.sources)
        for (const Entry& entry : source.entries)
            for (const Target& target : entry.targets)
                if (source.reading.architecture == "x86" && entry.naming == Entry::Read &&
                    target.library.kind == Library::Driver && target.library.architecture == "x86")
                    add_once(paths, target.library.path);
    return paths;
}

Finding judge_32_bit_program(const Facts& facts, const Program& program) {
    const Strings drivers = drivers_for_32_bits(facts);
    const Subject subject{Subject::File, program.path};
    const std::string is_32_bit = title_of(program) + " is a 32-bit program, and ";
    const Advice remedy{
        "Use a 64-bit build of the program, or reinstall a display driver that still has 32-bit parts."};
    if (program.loader.empty())
        return {Code::ProgramLacksLoader,
                Severity::Error,
                subject,
                is_32_bit + "finds no 32-bit OpenCL.dll",
                {"It looks in its own folder, in SysWOW64 and on PATH."},
                {remedy}};
    if (drivers.empty())
        return {Code::WrongArchitecture,
                Severity::Error,
                subject,
                is_32_bit + "no 32-bit driver is registered",
                {format("{} reads the adapters' OpenCLDriverNameWow and the 32-bit view of the Vendors key.",
                        program.loader)},
                {remedy}};
    return {Code::NotExamined,
            Severity::Note,
            subject,
            format("{}would get {}. That is judged from the files; no 32-bit code was run", is_32_bit,
                   listed(mapped(drivers, file_name))),
            {evidence(program.loader)}};
}

void offer_roll_back(const Facts& facts, Finding& finding) {
    const Driver* driver = driver_at(facts, finding.subject.name);
    if (finding.severity != Severity::Error || !driver || driver->origin.package.empty() || !finding.repairs.empty())
        return;
    if (const Driver* older = first_where(facts.drivers, [&](const Driver& other) {
            return other.standing == Driver::Leftover && product_of(other) == product_of(*driver) &&
                   !other.origin.package_version.empty() &&
                   version_less(other.origin.package_version, driver->origin.package_version);
        }))
        finding.remedy.push_back(
            {format("If this began with an update, version {} is still in the DriverStore. In Device Manager, open the "
                    "adapter's Driver tab, and choose Roll Back Driver.",
                    older->origin.package_version)});
}

} // namespace

void judge_on_windows(const Facts& facts, Findings& findings) {
    if (!facts.host.windows)
        return;
    if (facts.program && !facts.program->other_architecture.empty()) {
        findings.push_back(judge_32_bit_program(facts, *facts.program));
    } else if (facts.program) {
        judge_own_loader(facts, *facts.program, findings);
        judge_own_drivers(facts, *facts.program, findings);
        judge_activation(facts, *facts.program, findings);
    } else if (!drivers_for_32_bits(facts).empty() && facts.foreign_loaders.empty()) {
        findings.push_back(
            {Code::NoLoader,
             Severity::Note,
             {Subject::File, "OpenCL.dll"},
             "32-bit drivers are registered, but SysWOW64 has no OpenCL.dll, so 32-bit programs need their own"});
    }
    if (!facts.host.session.empty())
        findings.push_back({Code::NotExamined,
                            Severity::Note,
                            {Subject::File, facts.host.session},
                            format("this is a {} session, from which some drivers hide their GPU; a login at the "
                                   "machine itself may see more",
                                   facts.host.session)});
    for (Finding& finding : findings)
        offer_roll_back(facts, finding);
}

} // namespace icd
