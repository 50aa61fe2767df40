// Rules for layers that a loader cannot load, or opens and then leaves out.

#include "advice/variables.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "causes/load_failure.h"
#include "diagnose/rules.h"
#include "wording/phrases.h"

namespace icd {

Verdict judge_layers(const Facts& facts) {
    const std::string waiver = "OCL_ICD_FORCE_LEGACY_TERMINATION";
    const bool is_waived = has(words("1 T true True"), facts.process.variable(waiver).value_or(""));
    Verdict verdict;
    for (const Loader& loader : facts.loaders)
        for (const size_t index : loader.layer_sources)
            for (const Entry& entry : facts.sources[index].entries) {
                const Library& layer = entry.literal;
                const bool wants_new = loader.traits().demands_new_layer_interface && !is_waived;
                if (entry.naming != Entry::Read ||
                    !(wants_new ? layer.lacks_new_layer_interface : layer.lacks_old_layer_interface))
                    continue;
                verdict.add({Code::LayerIgnored,
                             Severity::Warning,
                             {Subject::Layer, layer.path},
                             format("{} leaves out the layer {}", loader_phrase(loader), file_name(layer.path)),
                             {format("It demands {}, which the layer lacks.",
                                     wants_new ? "clInitLayerWithProperties" : "clInitLayer")},
                             {wants_new && !layer.lacks_old_layer_interface
                                  ? variable_advice(facts, waiver, "1", "or update the layer")
                                  : Advice{"Use a build of the layer that was made for this loader."}}});
            }
    for (const auto& [layer, missing] : facts.broken_layers) {
        Finding finding = describe_missing(facts, "the layer " + file_name(layer), {Subject::Layer, layer}, {missing});
        finding.severity = Severity::Warning; // Loaders go on without it.
        verdict.add(finding);
    }
    return verdict;
}

} // namespace icd
