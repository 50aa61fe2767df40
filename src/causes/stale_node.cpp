// A device node whose number has passed to another device.
#include "advice/commands.h"
#include "base/ranges.h"
#include "causes/cause.h"
#include "causes/evidence.h"
#include "causes/evidence_phrases.h"
#include "causes/findings.h"
#include "causes/loss.h"

namespace icd {
namespace {

std::optional<Finding> explain_stale_node(const Facts& facts, const Loss& loss) {
    const Recording* recording = loss.recording();
    const NodeNumber* node =
        recording ? first_where(recording->nodes, [](const NodeNumber& n) { return n.is_wrong(); }) : nullptr;
    const FailedSystemCall* call =
        node ? first_where(recording->calls, [&](const FailedSystemCall& c) { return c.path == node->path; }) : nullptr;
    if (!call)
        return std::nullopt;
    const unsigned right_major = node->right_major.value_or(0);
    Finding finding = proven_finding(facts, loss, Code::DeviceNodeMissing, node->path + " is another device");
    finding.details = {evidence(describe(*call)),
                       format("Its major number is {}{}, and /proc/devices says that it should be {}.",
                              node->major_number, node->belongs_to.empty() ? "" : format(" ({})", node->belongs_to),
                              right_major)};
    finding.further_evidence = everything_in(*recording);
    if (!facts.hardware.sandbox.empty()) {
        finding.remedy = {{format("The number can change whenever the host loads the module. Have {} make the "
                                  "container afresh; with CDI, generate its specification again first.",
                                  facts.hardware.sandbox)}};
        return finding;
    }
    const Strings operands{node->path, "c", std::to_string(right_major), std::to_string(node->right_minor())};
    ShellCommand remake = and_then(root_command(facts, {"rm"}, {node->path}),
                                   root_command(facts, {"mknod", "-m", format("{:o}", node->mode & 0777)}, operands));
    if (node->group != 0)
        remake = and_then(remake, root_command(facts, {"chgrp", std::to_string(node->group)}, {node->path}));
    finding.remedy = {{"makes it afresh", remake}};
    return finding;
}

} // namespace

Cause stale_node_cause() {
    return {.explains = probed_symptoms, .explain = explain_stale_node, .reads_a_recording = true};
}

} // namespace icd
