// Rules for what confines a service, where the probes could not take that on.

#include "query/services.h"
#include "advice/commands.h"
#include "advice/confinement.h"
#include "advice/nodes.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "query/drivers.h"
#include "query/entries.h"

namespace icd {
namespace {

/// The probes had these nodes, so the drivers' answers say nothing of them.
void judge_nodes_by_reading(const Facts& facts, const Service& service, Verdict& verdict) {
    std::vector<DeviceNode> closed;
    for (const Gpu& gpu : facts.hardware.gpus)
        for (DeviceNode node : gpu.nodes) {
            const bool is_refused = !service.shares_device_policy && has(service.refused_nodes, node.path);
            const bool lacks_group = has(facts.process.extra_groups, node.group) && (node.mode & 0006) != 0006;
            if (!node.exists || node.access != DeviceNode::Granted || !(is_refused || lacks_group))
                continue;
            node.access = lacks_group ? DeviceNode::Denied : DeviceNode::Blocked;
            closed.push_back(node);
        }
    if (closed.empty())
        return;
    const bool is_by_group = closed.front().access == DeviceNode::Denied;
    verdict.add({Code::DevicePermission,
                 is_by_group ? Severity::Warning : Severity::Error,
                 {Subject::File, closed.front().path},
                 format("{} {} {}", is_by_group ? service.name : "the device policy of " + service.name,
                        is_by_group ? "lacks the group of" : "does not allow",
                        listed(mapped(closed, [](const DeviceNode& node) { return node.path; }))),
                 {"Only root's probes can take that on, so these may show a device that it cannot open."},
                 node_advice(facts, mapped(closed, [](const DeviceNode& node) { return &node; }))});
}

/// The probes are not held to these limits, so what they took is compared with them.
void judge_footprint(const Facts& facts, const Service& service, const Driver& driver, Verdict& verdict) {
    Footprint most = driver.probe.footprint;
    for (const DeviceTest& test : facts.tests)
        if (test.driver == index_of(facts, driver) && test.task.tiny)
            most = {std::max(most.threads, test.probe.footprint.threads),
                    std::max(most.private_bytes, test.probe.footprint.private_bytes)};
    if (const uint64_t tasks = service.most_tasks.value_or(UINT64_MAX); most.threads > tasks)
        verdict.add({Code::LimitTooLow,
                     Severity::Error,
                     driver,
                     format("{} takes {}, and the control group of {} allows {}", driver.id,
                            counted(most.threads, "thread"), service.name, tasks),
                     {},
                     {loosening_advice(facts, "TasksMax=infinity", &Sandbox::more_tasks,
                                       "Raise pids.max, or a unit's TasksMax, where that group is made.")}});
    if (const uint64_t memory = service.most_memory.value_or(UINT64_MAX); most.private_bytes > memory)
        verdict.add({Code::LimitTooLow,
                     Severity::Error,
                     driver,
                     format("{} takes {} of memory, and the control group of {} allows {}", driver.id,
                            byte_size(most.private_bytes), service.name, byte_size(memory)),
                     {},
                     {loosening_advice(facts, "MemoryMax=infinity", &Sandbox::more_memory,
                                       "Raise memory.max, or a unit's MemoryMax, where that group is made.")}});
}

void note_what_was_not_examined(const Facts& facts, const Service& service, Verdict& verdict) {
    const Strings fences = unexamined_confinement(facts);
    if (fences.empty())
        return;
    Finding finding{Code::NotExamined,
                    Severity::Note,
                    {},
                    format("{} runs under {}, and the probes did not", service.name, listed(fences)),
                    {"So it may be refused something that they were allowed."}};
    if (const Service* unit = unit_of(facts); unit && facts.request.unit.empty()) {
        Facts asked_anew;
        asked_anew.host = facts.host;
        finding.summary += format("; --unit {} takes on more", unit->unit);
        finding.remedy = {{"examines it with the unit's own settings",
                           doctor_command(asked_anew, {"scan", "--unit", unit->unit}, !unit->is_users_unit)}};
    } else {
        finding.remedy = {{"Run icd-doctor in its place, started just as it is."}};
    }
    if (!service.security_label.empty())
        append(finding.remedy, label_advice(facts, service.security_label, service.is_apparmor, ""));
    verdict.add(finding);
}

} // namespace

Verdict judge_confinement(const Facts& facts) {
    Verdict verdict;
    if (!facts.service)
        return verdict;
    const Service& service = *facts.service;
    judge_nodes_by_reading(facts, service, verdict);
    for (const Driver& driver : facts.drivers)
        if (driver.probe.works() && registration_of(facts, driver))
            judge_footprint(facts, service, driver, verdict);
    if (!service.denials.empty())
        verdict.add({Code::DevicePermission,
                     Severity::Error,
                     {Subject::File, service.security_label},
                     format("{} has refused {} a GPU or a driver",
                            label_phrase(service.security_label, service.is_apparmor), service.name),
                     mapped(service.denials, evidence),
                     label_advice(facts, service.security_label, service.is_apparmor, "")});
    note_what_was_not_examined(facts, service, verdict);
    return verdict;
}

} // namespace icd
