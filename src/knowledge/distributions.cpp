#include "knowledge/distributions.h"

#include "base/host_types.h"
#include "base/ranges.h"

namespace icd {
namespace {

const std::vector<Distribution>& distributions() {
    static const PackageManager apt{.owner = {"dpkg-query", "--search"},
                                    .version = {"dpkg-query", "--show", "--showformat=${Version}\\n"},
                                    .supplier = {"apt-file", "search", "--package-only"},
                                    .reinstaller = "apt reinstall",
                                    .state = {"dpkg-query", "--show", "--showformat=${db:Status-Status}\\n"},
                                    .purger = "apt purge",
                                    .simulation = {"apt-get", "--simulate", "-o", "Dir::Cache::pkgcache=", "-o",
                                                   "Dir::Cache::srcpkgcache=", "install"}};
    const Strings rpm_owner{"rpm", "--query", "--queryformat=%{NAME}\\n", "--file"};
    const Strings rpm_version{"rpm", "--query", "--queryformat=%{VERSION}\\n"};
    static const std::vector<Distribution> table{
        {.name = "debian",
         .installer = "apt install",
         .unattended_installer = "apt-get install -y",
         .index_updater = "apt-get update",
         .sudo_searches_usr_local = true,
         .manager = apt},
        {.name = "ubuntu",
         .installer = "apt install",
         .unattended_installer = "apt-get install -y",
         .index_updater = "apt-get update",
         .sudo_searches_usr_local = true,
         .manager = apt},
        {.name = "fedora",
         .installer = "dnf install",
         .manager = {.owner = rpm_owner, .version = rpm_version, .reinstaller = "dnf reinstall"}},
        {.name = "rhel",
         .installer = "dnf install",
         .manager = {.owner = rpm_owner, .version = rpm_version, .reinstaller = "dnf reinstall"}},
        {.name = "arch",
         .installer = "pacman -S",
         .manager = {.owner = {"pacman", "-Qqo"},
                     .version = {"pacman", "-Q"},
                     .supplier = {"pacman", "-Fq"},
                     .reinstaller = "pacman -S"}},
        {.name = "opensuse",
         .installer = "zypper install",
         .manager = {.owner = rpm_owner, .version = rpm_version, .reinstaller = "zypper install --force"}},
        {.name = "alpine", .installer = "apk add"},
        {.name = "nixos", .is_declarative = true},
        {.name = "cygwin", .installer = "setup-x86_64.exe -q -P"},
    };
    return table;
}

} // namespace

const std::vector<Package>& loader_packages() {
    static const std::vector<Package> table{
        {.distribution = "debian", .name = "ocl-icd-libopencl1"},
        {.distribution = "ubuntu", .name = "ocl-icd-libopencl1"},
        {.distribution = "fedora", .name = "ocl-icd"},
        {.distribution = "rhel", .name = "ocl-icd"},
        {.distribution = "arch", .name = "ocl-icd"},
        {.distribution = "opensuse", .name = "libOpenCL1"},
        {.distribution = "alpine", .name = "opencl-icd-loader"},
        {.distribution = "nixos",
         .remark = "Set hardware.graphics.enable = true, and give the program ocl-icd as an input"},
        {.distribution = "cygwin", .name = "libOpenCL1"},
    };
    return table;
}

const std::vector<Package>& header_packages() {
    static const std::vector<Package> table{
        {.distribution = "cygwin", .name = "libOpenCL-devel"},
        {.name = "opencl-headers"},
    };
    return table;
}

const std::vector<Package>& link_library_packages() {
    static const std::vector<Package> table{
        {.distribution = "debian", .name = "ocl-icd-opencl-dev"},
        {.distribution = "ubuntu", .name = "ocl-icd-opencl-dev"},
        {.distribution = "fedora", .name = "ocl-icd-devel"},
        {.distribution = "arch", .name = "ocl-icd"},
        {.distribution = "opensuse", .name = "ocl-icd-devel"},
        {.distribution = "cygwin", .name = "libOpenCL-devel"},
    };
    return table;
}

const Distribution* find_distribution(std::string_view name) {
    return first_where(distributions(), [&](const Distribution& known) { return known.name == name; });
}

std::string distribution_named(const Strings& identifiers) {
    for (const std::string& identifier : identifiers)
        for (const Distribution& known : distributions())
            if (identifier == known.name || starts_with(identifier, format("{}-", known.name)))
                return std::string(known.name);
    return {};
}

std::string release_named(const std::string& codename) {
    static const Environment releases{{"bullseye", "11"}, {"bookworm", "12"}, {"trixie", "13"},
                                      {"focal", "20.04"}, {"jammy", "22.04"}, {"noble", "24.04"}};
    return value_of(releases, codename).value_or("");
}

const Package* package_for(const std::vector<Package>& packages, std::string_view distribution,
                           std::string_view release) {
    return first_where(packages, [&](const Package& p) {
        const bool is_in_time = p.until.empty() || (!release.empty() && !version_less(p.until, release));
        return (p.distribution == distribution || p.distribution.empty()) && is_in_time;
    });
}

} // namespace icd
