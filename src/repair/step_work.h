// Turns a step of a cure into exact edits and commands, and makes them under the journal.
#pragma once

#include "model/edit.h"
#include "repair/steps.h"

#include <functional>

namespace icd {

struct StepWork {
    std::vector<Edit> edits = {};
    std::vector<Strings> commands = {}; ///< They follow the edits.
    std::optional<Action> action = {};  ///< What those commands amount to.
    std::string obstacle = {};          ///< Why it is not to be made now. Nothing else counts then.
};

/// `is_unattended` means that nobody will see a package manager's own question.
StepWork work_for(const Facts& facts, const Cure& cure, bool is_unattended);

/// Journals the work and makes it. It is kept only if `harm_done` then returns nothing. Throws Failure with the reason
/// if it was reversed.
void carry_out(const StepWork& work, const Request& request, const std::string& run,
               const std::function<std::string()>& harm_done);

} // namespace icd
