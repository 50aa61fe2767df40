#include "cli/commands.h"

#include "base/errors.h"
#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"

#include "diagnose/diagnose.h"
#include "discover/discover.h"
#include "os/files.h"
#include "os/system.h"
#include "os/terminal.h"
#include "probe/packages.h"
#include "probe/probe_everything.h"

#include <cstdio>

namespace icd {
namespace {

Strings changes;
os::Stream printed_stream = os::Stream::Out;

} // namespace

void note_change(const std::string& sentence) {
    changes.push_back(sentence);
}

const Strings& changes_noted() {
    return changes;
}

Examination examine(const Request& request, bool all_properties) {
    Examination examination{discover(request), {}};
    probe_everything(examination.facts, all_properties);
    examination.diagnosis = diagnose_with_offers(examination.facts);
    return examination;
}

Diagnosis diagnose_with_offers(Facts& facts) {
    Diagnosis diagnosis = diagnose(facts);
    return ask_about_advised_packages(facts, diagnosis.findings) ? diagnose(facts) : diagnosis;
}

Strings names_of_operands(const Invocation& invocation) {
    return mapped(invocation.operands, [](const std::string& name) {
        return has_separator(name) ? os::to_windows_path(normalized(os::absolute_path(name))) : name;
    });
}

Facts discover_with_operands(const Invocation& invocation) {
    Request request = invocation.request();
    for (const std::string& name : names_of_operands(invocation))
        if (has_separator(name) && !ends_with(name, ".icd"))
            request.candidates.push_back(name);
    Facts facts = discover(request);
    note_restraints(facts);
    return facts;
}

int status_for(const Findings& findings, bool strict) {
    return count_of(findings, Severity::Error) > 0 || (strict && count_of(findings, Severity::Warning) > 0)
               ? status_faults
               : status_well;
}

void print(std::string_view text) {
    if (!os::write(printed_stream, text))
        throw Failure(format("cannot write to standard {}", printed_stream == os::Stream::Out ? "output" : "error"));
}

void print_on_standard_error() {
    printed_stream = os::Stream::Error;
}

void tell_user(const std::string& text) {
    os::write(os::Stream::Error, printable(text) + "\n");
}

std::string ask_user(const std::string& question) {
    os::write(os::Stream::Error, question + " ");
    std::string answer;
    for (int letter = std::getchar(); letter != EOF && letter != '\n'; letter = std::getchar())
        answer += static_cast<char>(letter);
    return trim(answer);
}

bool user_agrees(const std::string& question) {
    return has(words("y yes"), lower(ask_user(question + " [y/N]")));
}

void tell_user_of_wait() {
    tell_user("Waiting for another icd-doctor to finish...");
}

} // namespace icd
