#include "discover/host.h"

#include "base/paths.h"
#include "base/ranges.h"
#include "discover/classify.h"
#include "knowledge/distributions.h"
#include "os/files.h"
#include "os/session.h"
#include "os/system.h"

namespace icd {
namespace {

std::string own_architecture() {
    return classify(Disk(""), os::to_windows_path(os::executable_path())).architecture;
}

std::string architecture_of_image(const Disk& disk) {
    const Strings witnesses =
        disk.is_windows() ? Strings{R"(C:\Windows\System32\kernel32.dll)", R"(C:\Windows\System32\OpenCL.dll)",
                                    R"(C:\*\bin\cygwin1.dll)"}
                          : words("/bin/sh /usr/bin/env /usr/lib64/libOpenCL.so.1 /usr/lib/*64-linux-*/libOpenCL.so.1 "
                                  "/usr/lib/*/libOpenCL.so.1 /usr/lib/libOpenCL.so.1");
    for (const std::string& pattern : witnesses)
        for (const std::string& path : disk.expand(pattern))
            if (const Library witness = classify(disk, path); !witness.architecture.empty())
                return witness.architecture;
    return own_architecture();
}

void read_distribution(const Disk& disk, Host& host) {
    Environment release;
    for (const std::string& line :
         words(disk.text(disk.exists("/etc/os-release") ? "/etc/os-release" : "/usr/lib/os-release"), "\n"))
        if (const size_t equals = line.find('='); equals != std::string::npos)
            release[line.substr(0, equals)] = trim(line.substr(equals + 1), "\"'\r");
    host.name = value_of(release, "PRETTY_NAME").value_or("Linux");
    host.distribution = distribution_named(words(release["ID"] + " " + release["ID_LIKE"]));
    host.release = release["ID"] == host.distribution ? release["VERSION_ID"] : "";
    for (const Variant& variant : variants())
        if (has(variant.identifiers, release["ID"]) ||
            (!variant.mark.empty() && disk.exists(std::string(variant.mark))))
            host.variant = variant.name;
    if (host.distribution == "fedora" && host.variant == "ostree") // Bazzite and its kin keep Fedora's numbers.
        host.release = release["VERSION_ID"];
    for (const char* builder : {"dkms", "akmods"})
        if (disk.exists(format("/usr/sbin/{}", builder)) || disk.exists(format("/usr/bin/{}", builder)))
            host.module_builder = builder;
    for (const char* key : {"UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME"})
        if (host.release.empty() && release["ID"] != host.distribution)
            host.release = release_named(release[key]);
}

void name_ourselves(Host& host) {
    const std::string self = os::executable_path();
    const std::string name =
        host.windows && ends_with(self, ".exe") ? file_name(self.substr(0, self.size() - 4)) : file_name(self);
    const std::string on_path = os::find_program(name, value_of(os::environment(), "PATH").value_or(""));
    host.program = !on_path.empty() && os::status(on_path).id == os::status(self).id ? name : self;
    // Red Hat's sudo leaves /usr/local/bin off its PATH.
    const Distribution* distribution = find_distribution(host.distribution);
    const bool sudo_finds_it =
        parent_of(self) == "/usr/bin" ||
        (distribution && distribution->sudo_searches_usr_local && parent_of(self) == "/usr/local/bin");
    host.program_for_sudo = sudo_finds_it ? name : self;
}

} // namespace

Host describe_host(const Disk& disk) {
    Host host;
    host.windows = disk.is_windows();
    host.offline = disk.is_image();
    host.is_container_image = host.offline && !host.windows && disk.expand("/lib/modules/*").empty() &&
                              disk.expand("/usr/lib/modules/*").empty();
    host.cygwin = !host.offline && os::family() == os::Family::Cygwin;
    host.architecture = host.offline ? architecture_of_image(disk) : own_architecture();
    host.host_name = os::host_name();
    if (host.windows)
        host.name = host.cygwin ? "Cygwin" : "Windows";
    else
        read_distribution(disk, host);
    if (host.cygwin)
        host.distribution = "cygwin";
    if (const std::string parent = os::parent_program();
        has(words("powershell powershell_ise pwsh bash sh dash zsh fish"), parent))
        host.shell = parent;
    host.session = host.offline ? "" : os::session_kind();
    name_ourselves(host);
    host.kernel = host.offline ? "" : os::kernel_name();
    return host;
}

} // namespace icd
