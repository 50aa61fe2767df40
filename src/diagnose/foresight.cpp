// Adds to a remedy the steps that the next examination would ask for, so that one run tells the whole cure.

#include "advice/nodes.h"
#include "advice/variables.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "knowledge/vendors.h"
#include "query/drivers.h"
#include "query/gpus.h"

namespace icd {
namespace {

bool has_step_like(const Finding& finding, const Advice& step) {
    return any_of(finding.remedy, [&](const Advice& a) {
        return !a.is_alternative && a.cure && step.cure && a.cure->index() == step.cure->index();
    });
}

/// Whether the way to this GPU leads through Mesa, once the finding's steps are made.
bool goes_by_mesa(const Facts& facts, const Vendor& mesa, const Finding& finding, const Gpu& gpu) {
    const bool installs_it = any_of(finding.remedy, [&](const Advice& advice) {
        const auto* package = advice.cure_as<InstallPackage>();
        return package && !advice.is_alternative &&
               any_of(mesa.packages, [&](const Package& p) { return p.name == package->name; });
    });
    const bool installs_another = !installs_it && any_of(finding.remedy, [](const Advice& a) {
        return !a.is_alternative && a.cure_as<InstallPackage>();
    });
    return installs_it || (is_installed(facts, mesa) && !installs_another &&
                           !any_of(facts.drivers, [&](const Driver& d) { return is_dedicated_to(d, gpu); }));
}

std::vector<Advice> later_steps(const Facts& facts, const Finding& finding, const Gpu& gpu) {
    const Vendor& mesa = *first_where(vendors(), [](const Vendor& vendor) { return !vendor.mesa_variable.empty(); });
    const bool is_by_mesa = goes_by_mesa(facts, mesa, finding, gpu);
    std::vector<const DeviceNode*> closed;
    for (const DeviceNode& node : gpu.nodes)
        if ((node.access == DeviceNode::Denied || node.caller_shut_out) &&
            (!is_by_mesa || starts_with(node.path, "/dev/dri")))
            closed.push_back(&node);
    std::vector<Advice> steps =
        closed.empty() || finding.code == Code::DevicePermission ? std::vector<Advice>() : node_advice(facts, closed);
    erase_where(steps, [](const Advice& advice) { return !advice.cure_as<JoinGroup>(); });
    for (Advice& step : steps)
        step.text = format("for {}; then log out and in again", closed.front()->path);
    const std::string variable(mesa.mesa_variable);
    if (const std::string names = mesa_names_for({&gpu});
        is_by_mesa && !names.empty() && !facts.process.variable(variable) && drivers_serving(facts, gpu).empty())
        steps.push_back(variable_advice(facts, variable, names, "unless this Mesa offers the GPU by itself"));
    return steps;
}

} // namespace

void foresee_steps(const Facts& facts, Finding& finding) {
    if (facts.host.windows || finding.severity == Severity::Note ||
        !has(std::vector{Code::GpuNoDriver, Code::GpuUnsupported, Code::DriverNeedsEnv, Code::DevicePermission},
             finding.code))
        return;
    for (const LossRecord& loss : finding.losses)
        for (Advice step : loss.gpus.empty() ? std::vector<Advice>()
                                             : later_steps(facts, finding, facts.hardware.gpus[loss.gpus.front()])) {
            step.is_foreseen = true;
            if (!has_step_like(finding, step))
                finding.remedy.insert(std::find_if(finding.remedy.begin(), finding.remedy.end(),
                                                   [](const Advice& a) { return a.is_alternative; }),
                                      step);
        }
}

} // namespace icd
