#include "report/json.h"

#include "base/escape.h"
#include "base/ranges.h"
#include "base/version.h"
#include "knowledge/device_properties.h"
#include "knowledge/loader_rules.h"
#include "query/devices.h"
#include "query/drivers.h"
#include "query/entries.h"
#include "query/gpus.h"
#include "report/edits_text.h"
#include "report/scan_text.h"
#include "report/sdk_text.h"
#include "report/verify_text.h"
#include "wording/error_phrases.h"
#include "wording/probe_phrases.h"

#include <nlohmann/json.hpp>

namespace icd {
namespace {

using Json = nlohmann::ordered_json;

template <class Range, class Function>
Json array_of(const Range& range, Function function) {
    Json array = Json::array();
    for (const auto& element : range)
        array.push_back(function(element));
    return array;
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json finding_json(const Finding& finding) {
    Strings message{finding.summary};
    for (const Detail& detail : finding.details)
        message.push_back((detail.is_evidence ? "  " : "") + detail.text);
    Strings commands;
    const Strings remedy = mapped(finding.remedy, [&](const Advice& advice) {
        // Each step is one line, so that others' text cannot begin another.
        Strings lines{printable(advice.text)};
        if (!advice.command.empty()) {
            commands.push_back(spelled(advice.command));
            lines.front() = commands.back() + (advice.text.empty() ? "" : "  # " + lines.front());
        }
        append(lines, mapped(advice.samples, printable_command));
        return join(lines, "\n  ");
    });
    return {{"code", name_of(finding.code)}, {"severity", name_of(finding.severity)}, {"subject", finding.subject.name},
            {"summary", finding.summary},    {"message", join(message, "\n")},        {"remedy", join(remedy, "\n")},
            {"commands", commands},          {"evidence", finding.further_evidence}};
}

std::string dumped(const Json& json) {
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

std::string document(std::string_view command, const Json& body, const Findings& findings) {
    Json json{{"schema", 1}, {"command", command}, {"version", version()}};
    json.update(body);
    json["findings"] = array_of(findings, finding_json);
    return dumped(json);
}

Json probe_json(const Probe& probe, const Library& library) {
    static const std::map<Probe::Ending, std::string_view> states{
        {Probe::NotRun, "not-run"},          {Probe::Finished, "answered"}, {Probe::LoadFailed, "load-failed"},
        {Probe::NotADriver, "not-a-driver"}, {Probe::Crashed, "crashed"},   {Probe::TimedOut, "timed-out"}};
    const bool finished = probe.ending == Probe::Finished;
    return {{"state", states.at(probe.ending)},
            {"step", finished || probe.ending == Probe::NotRun ? Json() : Json(describe(probe.step))},
            {"detail",
             text_or_null(finished && probe.error != 0 ? error_name(probe.error) : why_unanswered(probe, library))},
            {"output", probe.output}};
}

Json ids_of(const std::vector<const Driver*>& drivers) {
    return array_of(drivers, [](const Driver* driver) { return driver->id; });
}

Json loader_json(const Facts& facts, const Loader& loader) {
    static const std::map<LoaderTraits::Kind, std::string_view> kinds{{LoaderTraits::Unknown, "unknown"},
                                                                      {LoaderTraits::OclIcd, "ocl-icd"},
                                                                      {LoaderTraits::Khronos, "khronos"},
                                                                      {LoaderTraits::Nvidia, "nvidia"}};
    return {{"path", loader.path()},
            {"kind", kinds.at(loader.traits().kind)},
            {"default", loader.is_default},
            {"version",
             text_or_null(loader.library.version.empty() ? loader.probe.loader_version : loader.library.version)},
            {"platforms", array_of(loader.probe.platforms, [](const Platform& platform) { return platform.name; })},
            {"drivers", ids_of(drivers_seen(facts, loader))},
            {"bridged", ids_of(drivers_bridged(facts, loader))},
            {"reads", array_of(loader.sources, [&](size_t index) { return facts.sources[index].path; })},
            {"probe", probe_json(loader.probe, loader.library)}};
}

Json driver_json(const Facts& facts, const Driver& driver) {
    static const std::map<DeviceState, std::string_view> states{{DeviceState::Listed, "listed"},
                                                                {DeviceState::Untested, "untested"},
                                                                {DeviceState::Failed, "failed"},
                                                                {DeviceState::Usable, "usable"}};
    size_t position = 0;
    const auto device_json = [&](const Device& device) {
        const DeviceTest* test = test_of(facts, driver, position++);
        return Json{{"name", device.name()},
                    {"state", states.at(test ? state_after(facts, test) : DeviceState::Listed)},
                    {"type", join(type_names(device.number("CL_DEVICE_TYPE")), ", ")},
                    {"driver_version", device.text("CL_DRIVER_VERSION")},
                    {"pci_address", text_or_null(device.pci_address)}};
    };
    const Entry* entry = registration_of(facts, driver);
    return {
        {"id", driver.id},
        {"path", driver.path()},
        {"real_path", driver.real_path},
        {"architecture", driver.library.architecture},
        {"entry", entry ? Json(entry->path) : Json()},
        {"package_version", text_or_null(driver.origin.package_version)},
        {"platforms",
         array_of(
             driver.probe.platforms,
             [&](const Platform& p) {
                 return Json{{"name", p.name}, {"version", p.version}, {"devices", array_of(p.devices, device_json)}};
             })},
        {"probe", probe_json(driver.probe, driver.library)}};
}

Json machine_json(const Examination& examination) {
    const Facts& facts = examination.facts;
    Json entries = Json::array();
    for (const EntrySource& source : facts.sources)
        for (size_t i = 0; !source.role.stray && i < source.entries.size(); ++i)
            entries.push_back(
                {{"path", source.entries[i].path},
                 {"source", source.path},
                 {"names", array_of(source.entries[i].targets, [](const Target& target) { return target.name; })},
                 {"verdict", verdict_on(source.entries[i], examination.diagnosis.findings)}});
    const auto gpu_json = [&](const Gpu& gpu) {
        return Json{{"name", gpu.name},
                    {"address", text_or_null(gpu.address)},
                    {"module", text_or_null(gpu.module)},
                    {"drivers", ids_of(drivers_serving(facts, gpu))}};
    };
    return {{"probed", facts.probed && !facts.host.offline},
            {"gpus", array_of(facts.hardware.gpus, gpu_json)},
            {"loaders", array_of(facts.loaders, [&](const Loader& loader) { return loader_json(facts, loader); })},
            {"drivers", array_of(facts.drivers, [&](const Driver& driver) { return driver_json(facts, driver); })},
            {"entries", entries},
            {"searched", facts.searched}};
}

Json program_json(const Facts& facts, const Program& program, const ProgramRun& run) {
    const auto id_at = [&](const std::string& path) {
        const Driver* driver = driver_at(facts, path);
        return driver ? driver->id : path;
    };
    const auto use_json = [&](const DeviceUse& use) {
        return Json{{"driver", id_at(use.driver)}, {"device", use.device}};
    };
    const auto request_json = [&](const DeviceRequest& r) {
        return Json{{"driver", id_at(r.driver)},
                    {"platform", r.platform},
                    {"type", r.type},
                    {"error", r.error},
                    {"count", r.count}};
    };
    const auto failure_json = [&](const OpenClFailure& f) {
        return Json{{"driver", id_at(f.driver)},
                    {"call", f.call},
                    {"error", f.error},
                    {"log", text_or_null(f.log)},
                    {"particulars", f.particulars}};
    };
    return {{"status", run.status ? Json(*run.status) : Json()},
            {"used_opencl", program.uses_opencl || run.unwatched.empty() ? Json(program.uses_opencl) : Json()},
            {"signal", text_or_null(run.signal)},
            {"path", program.path},
            {"loader", text_or_null(program.loader)},
            {"drivers", array_of(run.loaded_drivers, id_at)},
            {"requests", array_of(run.requests, request_json)},
            {"contexts", array_of(run.contexts, use_json)},
            {"kernels", array_of(run.kernels, use_json)},
            {"failures", array_of(run.failures, failure_json)},
            {"unwatched", array_of(run.unwatched, [](const Unwatched& unwatched) { return unwatched.program; })}};
}

Json edit_json(const Edit& edit) {
    const auto content = [&](const ItemState& state) {
        return state.kind == ItemState::File && !is_of_a_library(edit) ? Json(state.bytes) : Json();
    };
    return {{"action", action_of(edit)},      {"path", edit.path()},          {"new_name", text_or_null(edit.new_name)},
            {"before", content(edit.before)}, {"after", content(edit.after)}, {"reason", text_or_null(edit.reason)}};
}

Json test_json(const Facts& facts, const DeviceTest& test, double min_bandwidth) {
    const Gpu* gpu = gpu_of(facts, test.device);
    Json json{{"platform", test.platform.name},
              {"name", test.device.name()},
              {"driver", test.driver ? Json(facts.drivers[*test.driver].id) : Json()},
              {"pci_address", text_or_null(test.device.pci_address)},
              {"pcie_link", text_or_null(gpu ? gpu->link : "")},
              {"ok", has_passed(test, min_bandwidth)}};
    if (!has_passed(test, min_bandwidth))
        return json;
    const Measurement& measurement = test.probe.measurement;
    json.update({{"buffer_bytes", measurement.buffer_bytes},
                 {"repeats", measurement.repeats},
                 {"remarks", remarks_on(measurement)},
                 {"bandwidth_gbps", Json::object()},
                 {"passes", Json::object()}});
    if (const auto share = test.share_of_limit(); share && test.memory)
        json.update({{"limit_gbps", test.memory->peak_gbps}, {"share_of_limit", *share}});
    for (const Rate& rate : measurement.rates) {
        const std::string name = format("{}{}", name_of(rate.operation), rate.pinned ? "_pinned" : "");
        json[is_transfer(rate) ? "transfer_gbps" : "bandwidth_gbps"][name] = rate.median;
        json["passes"][name] = {{"lowest_gbps", rate.lowest},
                                {"highest_gbps", rate.highest},
                                {"bytes_counted", rate.bytes_counted},
                                {"timer", rate.timer == Rate::Events ? "events" : "host clock"}};
    }
    return json;
}

Json properties_json(const Device& device) {
    Json properties = Json::object();
    for (const DeviceProperty& property : device_properties()) {
        const std::string name(property.name);
        if (device.properties.count(name) == 0)
            continue;
        if (property.type == DeviceProperty::Text)
            properties[name] = device.text(name);
        else if (property.type == DeviceProperty::Words)
            properties[name] = words(device.text(name));
        else if (property.type == DeviceProperty::SizeList)
            properties[name] = array_of(words(device.text(name)),
                                        [](const std::string& size) { return parse_number(size).value_or(0); });
        else
            properties[name] =
                property.type == DeviceProperty::Flag ? Json(device.number(name) != 0) : Json(device.number(name));
    }
    return properties;
}

} // namespace

std::string scan_json(const Examination& examination) {
    return document("scan", machine_json(examination), examination.diagnosis.findings);
}

std::string trace_json(const Examination& examination) {
    const Facts& facts = examination.facts;
    Json body = machine_json(examination);
    if (facts.program && facts.program->run)
        body["program"] = program_json(facts, *facts.program, *facts.program->run);
    return document("trace", body, examination.diagnosis.findings);
}

std::string changes_json(std::string_view command, const Examination& examination, const ChangeReport& changes) {
    Json body{
        {"changed", changes.written && (!changes.edits.empty() || any_of(changes.steps,
                                                                         [](const auto& step) {
                                                                             return step.second == "made" ||
                                                                                    step.second == "reversed";
                                                                         }))},
        {"edits", array_of(changes.edits, edit_json)},
        {"remarks", changes.remarks},
        {"steps", array_of(changes.steps,
                           [](const auto& step) {
                               return Json{{"step", step.first}, {"state", step.second}};
                           })},
        {"tested", array_of(changes.proof.tests, [](const DeviceTest& t) {
             return Json{{"platform", t.platform.name}, {"name", t.device.name()}, {"ok", t.probe.kernels_passed()}};
         })}};
    body.update(machine_json(examination));
    return document(command, body, examination.diagnosis.findings);
}

std::string verify_json(const Facts& facts, const Verification& verification, const Findings& findings,
                        double min_bandwidth) {
    return document(
        "verify",
        {{"devices",
          array_of(verification.tests, [&](const DeviceTest& test) { return test_json(facts, test, min_bandwidth); })}},
        findings);
}

std::string devices_json(const std::vector<ListedDevice>& devices, const Findings& findings) {
    const auto index_json = [](const DeviceIndex& index) {
        return Json{{"loader", index.loader->path()}, {"platform", index.platform}, {"device", index.device}};
    };
    const auto device_json = [&](const ListedDevice& listed) {
        return Json{{"platform", listed.platform->name},
                    {"platform_version", listed.platform->version},
                    {"name", listed.device->name()},
                    {"driver", listed.driver->id},
                    {"pci_address", text_or_null(listed.device->pci_address)},
                    {"indices", array_of(listed.indices, index_json)},
                    {"properties", properties_json(*listed.device)}};
    };
    return document("devices", {{"devices", array_of(devices, device_json)}}, findings);
}

std::string sdk_json(const Sdk& sdk, const Findings& findings) {
    static const std::map<TrialBuild::Outcome, std::string_view> outcomes{{TrialBuild::NotTried, "not-tried"},
                                                                          {TrialBuild::Ran, "ran"},
                                                                          {TrialBuild::BuiltOnly, "built"},
                                                                          {TrialBuild::Failed, "failed"}};
    return document(
        "sdk",
        {{"headers", array_of(sdk.headers,
                              [](const Headers& h) {
                                  return Json{{"directory", h.directory},
                                              {"version", h.version},
                                              {"bindings", text_or_null(h.bindings)}};
                              })},
         {"link_library", sdk.link_library ? Json(sdk.link_library->path) : Json()},
         {"target_version", sdk.target_version()},
         {"flags", sdk.is_complete() ? sdk.flags() : Strings()},
         {"cuda",
          sdk.cuda ? Json{{"version", sdk.cuda->version}, {"include_directory", sdk.cuda->include_directory}} : Json()},
         {"cuda_targets", array_of(sdk.cuda_targets,
                                   [](const auto& target) {
                                       return Json{{"device", target.first}, {"target", target.second}};
                                   })},
         {"trial", outcomes.at(sdk.trial.outcome)}},
        findings);
}

std::string isolate_json(const std::vector<const Driver*>& drivers, const EnvironmentChanges& selection) {
    Json environment;
    for (const auto& [name, value] : selection)
        environment[name] = value ? Json(*value) : Json();
    return document("isolate", {{"drivers", ids_of(drivers)}, {"environment", environment}}, {});
}

std::string runs_json(const std::vector<IsolatedRun>& runs) {
    Json body{{"runs", Json::array()}, {"skipped", Json::array()}};
    for (const IsolatedRun& run : runs)
        if (run.outcome == IsolatedRun::Skipped)
            body["skipped"].push_back({{"driver", run.driver}, {"reason", run.reason}});
        else
            body["runs"].push_back({{"driver", run.driver},
                                    {"ok", run.outcome == IsolatedRun::Passed},
                                    {"seconds", run.seconds},
                                    {"status", run.status ? Json(*run.status) : Json()},
                                    {"reason", text_or_null(run.reason)}});
    return document("isolate", body, {});
}

std::string explain_json(const std::vector<CatalogueRow>& rows) {
    const auto row_json = [](const CatalogueRow& row) {
        return Json{{"code", row.name},       {"title", row.title},   {"severity", row.severity},
                    {"meaning", row.meaning}, {"causes", row.causes}, {"remedy", row.remedy}};
    };
    return document("explain", {{"codes", array_of(rows, row_json)}}, {});
}

std::string explain_json(const OpenClError& error) {
    const Json described{{"number", error.number},
                         {"name", error.name},
                         {"meaning", error.meaning},
                         {"causes", error.causes},
                         {"conditions", conditions_behind(error)},
                         {"next", next_command_for(error)}};
    return document("explain", {{"codes", Json::array()}, {"opencl_error", described}}, {});
}

std::string report_json(const std::string& markdown, const Findings& findings) {
    return document("report", {{"markdown", markdown}}, findings);
}

std::string diff_json(const Comparison& comparison, const std::string& since, const Findings& findings) {
    static const std::map<Difference::Kind, std::string_view> kinds{
        {Difference::Device, "device"},   {Difference::Driver, "driver"}, {Difference::Module, "module"},
        {Difference::Kernel, "kernel"},   {Difference::Gpu, "gpu"},       {Difference::Node, "node"},
        {Difference::Loader, "loader"},   {Difference::Entry, "entry"},   {Difference::Variable, "variable"},
        {Difference::Account, "account"}, {Difference::Limit, "limit"},   {Difference::System, "system"},
        {Difference::Option, "option"}};
    const auto device_json = [](const OfferedDevice& device) {
        return Json{
            {"platform", device.platform}, {"name", device.name}, {"pci_address", text_or_null(device.pci_address)}};
    };
    const auto change_json = [](const Difference& change) {
        return Json{{"kind", kinds.at(change.kind)},
                    {"subject", change.subject},
                    {"before", change.before ? Json(*change.before) : Json()},
                    {"after", change.after ? Json(*change.after) : Json()}};
    };
    const auto slowdown_json = [](const Slowdown& slowdown) {
        return Json{{"name", slowdown.device},
                    {"operation", name_of(slowdown.before.operation)},
                    {"before_gbps", slowdown.before.median},
                    {"after_gbps", slowdown.after.median}};
    };
    return document("diff",
                    {{"since", since},
                     {"lost", array_of(comparison.lost, device_json)},
                     {"gained", array_of(comparison.gained, device_json)},
                     {"slowed", array_of(comparison.slowdowns, slowdown_json)},
                     {"changes", array_of(comparison.differences, change_json)},
                     {"ended", array_of(comparison.ended, finding_json)}},
                    findings);
}

std::string error_json(std::string_view command, const std::string& message) {
    return document(command, {{"error", message}}, {});
}

std::string as_vscode(const Sdk& sdk) {
    Strings paths{"${workspaceFolder}/**"};
    append(paths, sdk.include_directories());
    return dumped({{"version", 4},
                   {"configurations",
                    Json::array({{{"name", "OpenCL"}, {"includePath", paths}, {"defines", definitions_of(sdk)}}})}});
}

} // namespace icd
