#include "wording/error_phrases.h"

#include "base/ranges.h"
#include "knowledge/call_conditions.h"

namespace icd {

Strings conditions_behind(const OpenClError& error) {
    Strings rules;
    for (const CallCondition& condition : call_conditions())
        if (condition.errors.front() == error.number)
            rules.emplace_back(condition.rule);
    return rules;
}

std::string_view next_command_for(const OpenClError& error) {
    return error.origin == OpenClError::SetUp    ? "icd-doctor"
           : error.origin == OpenClError::Device ? "icd-doctor verify"
                                                 : "icd-doctor trace -- PROGRAM";
}

} // namespace icd
