// A library that is installed, but not where the dynamic linker looks.
#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/findings.h"
#include "causes/loss.h"
#include "causes/suspects.h"
#include "query/files.h"

namespace icd {
namespace {

/// The bare names of the libraries that were not found.
Strings libraries_not_found(const Loss& loss) {
    std::vector<MissingDependency> needs;
    if (loss.symptom == Symptom::LacksLibrary)
        needs = loss.driver->needs.missing;
    if (const Recording* recording = loss.recording())
        for (const FailedLoad& load : recording->loads)
            if (!has_separator(load.name) || !load.path.empty())
                append(needs, load.missing);
    Strings names;
    for (const MissingDependency& need : needs)
        if (need.lack.of == Lack::File)
            add_once(names, need.chain.back());
    return names;
}

/// These are looked up for the findings of all later causes too.
Strings files_in_question(const Facts& facts, const Loss& loss) {
    if (!is_felt(facts, loss))
        return {};
    Strings files = libraries_not_found(loss);
    if (const Recording* recording = loss.recording())
        for (const Suspect& suspect : leading_suspects(*recording))
            if (!suspect.is_weak())
                add_once(files, suspect.file());
    if (loss.symptom == Symptom::LacksLibrary)
        add_once(files, file_lacking(loss.driver->needs.missing.front()));
    return files;
}

std::vector<Trial> trials_with_each_folder(const Facts& facts, const Loss& loss) {
    Strings folders;
    for (const std::string& name : libraries_not_found(loss))
        for (const std::string& copy : search_for(facts, name).copies)
            add_once(folders, parent_of(copy));
    if (facts.host.windows || !is_felt(facts, loss))
        return {};
    if (folders.size() > 1)
        folders.push_back(join(folders, ":"));
    const std::string before = facts.process.variable("LD_LIBRARY_PATH").value_or("");
    return mapped(folders, [&](const std::string& folder) {
        return Trial{"LibraryFolder", {{"LD_LIBRARY_PATH", before.empty() ? folder : format("{}:{}", before, folder)}}};
    });
}

std::optional<Finding> explain_misplaced_library(const Facts& facts, const Loss& loss) {
    const Experiment* cure = cure_by(loss, "LibraryFolder");
    if (!cure || cure->changes.empty())
        return std::nullopt;
    const Strings folders = words(cure->changes.begin()->second.value_or(""), ":");
    Strings copies;
    for (const std::string& name : libraries_not_found(loss))
        if (const std::string* copy = first_where(
                search_for(facts, name).copies, [&](const std::string& path) { return has(folders, parent_of(path)); }))
            copies.push_back(*copy);
    if (copies.empty())
        return std::nullopt;
    Finding finding =
        proven_finding(facts, loss, Code::DependencyMissing,
                       format("{} {} not where the dynamic linker looks",
                              listed(mapped(copies, [](const std::string& path) { return file_name(path); })),
                              copies.size() == 1 ? "is" : "are"));
    finding.details = mapped(copies, evidence);
    append(finding.details, proof_by(loss, *cure, "with that folder in LD_LIBRARY_PATH"));
    finding.remedy = {variable_advice(facts, "LD_LIBRARY_PATH", cure->changes.begin()->second, "for this shell"),
                      {format("For every program, name {} in a file in /etc/ld.so.conf.d, and run ldconfig.",
                              parent_of(copies.front()))}};
    return finding;
}

} // namespace

Cause misplaced_library_cause() {
    std::vector<Symptom> symptoms = probed_symptoms;
    symptoms.push_back(Symptom::LacksLibrary);
    return {symptoms, explain_misplaced_library, trials_with_each_folder, files_in_question, true};
}

} // namespace icd
