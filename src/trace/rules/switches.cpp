#include "trace/rules/switches.h"

#include "advice/variables.h"
#include "base/ranges.h"

namespace icd {

std::vector<Advice> switch_advice(const Facts& facts, const std::optional<ProgramSwitch>& setting,
                                  const std::string& filling) {
    if (!setting || (!setting->mark.empty() && !(facts.program && has(facts.program->marks, setting->mark))))
        return {};
    if (setting->variable.empty())
        return {{std::string(setting->words)}};
    return {program_advice(facts, std::string(setting->words), std::string(setting->variable),
                           replace_all(std::string(setting->value), "{}", filling))};
}

} // namespace icd
