#include "report/markdown.h"

#include "base/escape.h"
#include "base/paths.h"
#include "base/ranges.h"
#include "base/version.h"
#include "query/entries.h"
#include "query/variables.h"
#include "report/devices_text.h"
#include "report/findings_text.h"
#include "report/private_paths.h"
#include "report/scan_text.h"
#include "report/trace_text.h"

namespace icd {
namespace {

/// Inside a fence longer than any run of backticks in it, a driver's words cannot become markup.
std::string section(std::string_view title, const Page& page) {
    std::string fence = "```";
    while (contains(page.text(), fence))
        fence += '`';
    return format("\n### {}\n\n{}text\n{}\n{}\n", title, fence,
                  page.text().empty() ? "none" : with_tilde(trim(page.text(), "\n")), fence);
}

Page system_page(const Style& style, const Facts& facts) {
    const Host& host = facts.host;
    const Process& process = facts.process;
    Page page(style);
    if (host.offline) {
        page.line({format("{}, {}, judged from its files alone", host.name, host.architecture)});
        return page;
    }
    page.line({format("{}, {}, {}", host.name, host.kernel, host.architecture)});
    page.line({format("Run as {}{}{}",
                      process.elevated ? process.caller ? "root, through sudo" : "root or an administrator"
                                       : "an ordinary user",
                      facts.hardware.sandbox.empty() ? "" : ", inside " + facts.hardware.sandbox,
                      facts.hardware.wsl ? ", on WSL" : "")});
    return page;
}

Page devices_page(const Style& style, const Facts& facts) {
    Page page(style);
    for (const Driver& driver : facts.drivers) {
        const auto owner = facts.owners.find(driver.real_path);
        const std::string package =
            owner != facts.owners.end()
                ? format("{} {}", owner->second.package, owner->second.version)
                : trim(format("{} {}", file_name(driver.origin.package), driver.origin.package_version));
        if (driver.probe.works() || (driver.native && registration_of(facts, driver)))
            page.line({format("{}: {}{}", driver.id,
                              !package.empty()                         ? "package " + package
                              : has(facts.ownerless, driver.real_path) ? "in no package"
                                                                       : "package not looked up",
                              driver.origin.release.empty() ? "" : ", release " + driver.origin.release)});
        for (const Platform& platform : driver.probe.platforms)
            for (const Device& device : platform.devices)
                page.line({format("  {}: {}, OpenCL {}, {}fp64, {}images, {}, driver {}", device.name(),
                                  join(type_names(device.number("CL_DEVICE_TYPE")), " and "), device.version(),
                                  device.has_fp64() ? "" : "no ", device.has_images() ? "" : "no ",
                                  device.text("CL_DEVICE_GLOBAL_MEM_SIZE").empty()
                                      ? "memory not known"
                                      : byte_size(device.number("CL_DEVICE_GLOBAL_MEM_SIZE")),
                                  device.text("CL_DRIVER_VERSION"))});
    }
    return page;
}

std::string program_section(const Style& style, const Facts& facts) {
    if (!facts.program)
        return {};
    Page page(style);
    page.line({facts.program->path});
    page.line({format("  loader: {}{}", facts.program->has_built_in_loader ? "built into " : "",
                      facts.program->loader.empty() ? "none seen" : facts.program->loader)});
    for (const std::string& library : facts.process.libraries)
        page.line({"  brings " + library});
    show_trace(page, {facts, {}});
    return section("Program", page);
}

Page hardware_page(const Style& style, const Facts& facts) {
    Page page(style);
    for (const Gpu& gpu : facts.hardware.gpus) {
        page.line(
            {format("{} [{:04x}:{:04x}] {} {}", gpu.name, gpu.pci_vendor, gpu.pci_device, gpu.address, gpu.link)});
        if (!facts.host.windows)
            page.line({format("  module {} {}", gpu.module.empty() ? "none" : gpu.module, gpu.module_version)});
        for (const DeviceNode& node : gpu.nodes)
            page.line({node.exists ? format("  {} {:04o} {}{}", node.path, node.mode & 07777, node.group_name,
                                            node.access == DeviceNode::Granted ? "" : " (cannot be opened)")
                                   : format("  {} (absent)", node.path)});
    }
    return page;
}

} // namespace

std::string as_markdown(const Examination& examination) {
    const Facts& facts = examination.facts;
    const Findings& findings = examination.diagnosis.findings;
    // Unwrapped, so that a search of the bug tracker finds a device's whole name.
    const Style style{false, true, false, true, SIZE_MAX / 2};
    Page inventory(style);
    show_inventory(inventory, facts, findings);
    Page variables(style);
    for (const std::string& name : relevant_variables())
        if (const auto value = facts.process.variable(name))
            variables.line({format("{}={}", name, *value)});
    Page found({false, true, false, true});
    show_findings(found, findings);
    Page verdict(style);
    show_verdict(verdict, facts, findings);
    return format("## OpenCL report from icd-doctor {}\n\n**{}**\n", version(), trim(verdict.text())) +
           section("System", system_page(style, facts)) + section("Hardware", hardware_page(style, facts)) +
           section("Devices", devices_page(style, facts)) + program_section(style, facts) +
           section("Drivers, loaders and entries", inventory) + section("Variables", variables) +
           section("Findings", found);
}

} // namespace icd
