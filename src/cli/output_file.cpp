#include "cli/output_file.h"

#include "base/errors.h"
#include "cli/commands.h"
#include "discover/process.h"

namespace icd {

OutputFile::OutputFile(const Invocation& invocation, const std::string& option, os::DestinationRules rules)
    : path_(invocation.value(option)), kind_("the" + rules.replaceable_kind.substr(rules.replaceable_kind.find(' '))) {
    if (!invocation.has(option))
        return;
    rules.caller = describe_own_process("").caller;
    try {
        destination_ = os::open_destination(path_, rules);
    } catch (const UsageError& error) {
        throw UsageError(format("{} {}: {}.", option, path_, error.what()));
    } catch (const Failure& failure) {
        throw Failure(format("{} {}: {}.", option, path_, failure.what()));
    }
    if (takes_standard_output() && invocation.has("--json"))
        throw UsageError(format("{} {} does not go with --json: both need standard output.", option, path_));
    if (takes_standard_output())
        print_on_standard_error();
}

void OutputFile::write(std::string_view bytes, os::Audience audience) const {
    if (!destination_)
        return;
    try {
        destination_->write(bytes, audience);
    } catch (const std::runtime_error& error) {
        throw Failure(format("{} was not saved as {}: {}.", kind_, path_, error.what()));
    }
    note_change(format("T{} {} was saved.", kind_.substr(1), path_));
}

} // namespace icd
