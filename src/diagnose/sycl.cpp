// Rules for the variables by which SYCL programs choose their devices.

#include "advice/variables.h"
#include "base/escape.h"
#include "base/ranges.h"
#include "diagnose/rules.h"
#include "formats/icd_text.h"
#include "formats/sycl_selector.h"
#include "query/loaders.h"
#include "wording/phrases.h"
#include "wording/probe_phrases.h"

namespace icd {

namespace {

Finding describe_selector(const Facts& facts, const std::string& name, const std::string& value) {
    Flaws flaws;
    const std::string cleaned = unwrap_value(value, flaws);
    const Selector selector = parse_selector(cleaned);
    if (!flaws.empty() || !selector.error.empty())
        return {Code::EnvInvalid,
                Severity::Warning,
                {Subject::Variable, name},
                format("{} {}", name, selector.error.empty() ? "has " + describe(flaws) : selector.error),
                {evidence(format("{}={}", name, quoted_bytes(value))),
                 format("SYCL programs refuse it; plain OpenCL programs ignore it.{}",
                        has(flaws, Flaw::Quotes) ? " cmd's set keeps quotes that follow the = sign." : "")},
                {variable_advice(facts, name,
                                 selector.error.empty() && !cleaned.empty() ? std::optional(cleaned) : std::nullopt)}};
    const Loader* loader = default_loader(facts);
    Strings left;
    size_t count = 0;
    for (const Platform& platform : loader ? loader->probe.platforms : std::vector<Platform>())
        for (const Device& device : platform.devices) {
            const bool accelerator = device.number("CL_DEVICE_TYPE") == 8;
            if (selector.admits_opencl_device(count++, device.is_cpu() ? "cpu" : accelerator ? "fpga" : "gpu"))
                left.push_back(device.name());
        }
    return {Code::EnvHidesDrivers,
            Severity::Note,
            {Subject::Variable, name},
            format("{} leaves SYCL programs {} of {}{}", name, left.size(), counted(count, "OpenCL device"),
                   left.empty() ? "" : ": " + listed(left)),
            {"SYCL leaves out platforms that it cannot use, which may shift the indices."},
            {}};
}

} // namespace

Verdict judge_sycl_selector(const Facts& facts) {
    const std::string name = "ONEAPI_DEVICE_SELECTOR";
    Verdict verdict;
    if (const std::string value = facts.process.variable(name).value_or(""); !value.empty())
        verdict.add(describe_selector(facts, name, value));
    return verdict;
}

} // namespace icd
