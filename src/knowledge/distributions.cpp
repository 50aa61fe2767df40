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
    const Installer apt_get{"apt install", "apt-get install -y --no-remove --no-install-recommends", "apt remove",
                            "apt-get update"};
    const Installer dnf{"dnf install", "dnf install -y", "dnf remove"};
    const PackageManager rpm{.owner = rpm_owner, .version = rpm_version, .reinstaller = "dnf reinstall"};
    static const std::vector<Distribution> table{
        {.name = "debian", .installer = apt_get, .sudo_searches_usr_local = true, .manager = apt},
        {.name = "ubuntu",
         .installer = apt_get,
         .module_builder = "ubuntu-drivers install",
         .sudo_searches_usr_local = true,
         .manager = apt},
        {.name = "fedora", .installer = dnf, .module_builder = "akmods --force", .manager = rpm},
        {.name = "rhel", .aliases = {"ol", "centos", "rocky", "almalinux"}, .installer = dnf, .manager = rpm},
        {.name = "amzn", .installer = dnf, .manager = rpm},
        {.name = "arch",
         .installer = {"pacman -S", "pacman -S --noconfirm", "pacman -Rs"},
         .manager = {.owner = {"pacman", "-Qqo"},
                     .version = {"pacman", "-Q"},
                     .supplier = {"pacman", "-Fq"},
                     .reinstaller = "pacman -S"}},
        {.name = "opensuse",
         .aliases = {"suse", "sles", "sled"},
         .installer = {"zypper install", "zypper --non-interactive install --no-force-resolution", "zypper remove"},
         .module_builder = "zypper update *nvidia*kmp*",
         .manager = {.owner = rpm_owner, .version = rpm_version, .reinstaller = "zypper install --force"}},
        {.name = "alpine", .installer = {"apk add", "apk add", "apk del"}},
        {.name = "gentoo", .installer = {"emerge --ask", "", "emerge --depclean"}},
        {.name = "void", .installer = {"xbps-install", "", "xbps-remove"}},
        {.name = "nixos", .is_declarative = true},
        {.name = "cygwin", .installer = {"setup-x86_64.exe -q -P"}},
    };

    return table;
}

} // namespace

const std::vector<Variant>& variants() {
    static const std::vector<Variant> table{
        {"ostree",
         {},
         "/run/ostree-booted",
         {"rpm-ostree install", "rpm-ostree install", "rpm-ostree uninstall"},
         "it takes effect after a restart"},
        {"transactional",
         {"opensuse-microos", "opensuse-aeon", "aeon", "sle-micro", "sl-micro"},
         "",
         {"transactional-update pkg install", "", "transactional-update pkg remove"},
         "it takes effect after a restart"},
        {"steamos",
         {"steamos"},
         "",
         {},
         "SteamOS's root is read-only, and each update replaces it. Run the program in a Flatpak or a distrobox that "
         "has"},
    };
    return table;
}

const Variant* find_variant(std::string_view name) {
    return first_where(variants(), [&](const Variant& variant) { return variant.name == name; });
}

const Installer* installer_for(std::string_view distribution, std::string_view variant) {
    const Installer* installer = find_variant(variant)             ? &find_variant(variant)->installer
                                 : find_distribution(distribution) ? &find_distribution(distribution)->installer
                                                                   : nullptr;
    return installer && !installer->command.empty() ? installer : nullptr;
}

const std::vector<Package>& loader_packages() {
    static const std::vector<Package> table{
        {.distribution = "debian", .name = "ocl-icd-libopencl1"},
        {.distribution = "ubuntu", .name = "ocl-icd-libopencl1"},
        {.distribution = "fedora", .name = "ocl-icd"},
        {.distribution = "rhel", .name = "ocl-icd"},
        {.distribution = "amzn", .name = "ocl-icd"},
        {.distribution = "void", .name = "ocl-icd"},
        {.distribution = "gentoo", .name = "dev-libs/opencl-icd-loader"},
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
        {.distribution = "gentoo", .name = "dev-util/opencl-headers"},
        {.name = "opencl-headers"},
    };
    return table;
}

const std::vector<Package>& link_library_packages() {
    static const std::vector<Package> table{
        {.distribution = "debian", .name = "ocl-icd-opencl-dev"},
        {.distribution = "ubuntu", .name = "ocl-icd-opencl-dev"},
        {.distribution = "fedora", .name = "ocl-icd-devel", .beside_khronos = "OpenCL-ICD-Loader-devel"},
        {.distribution = "rhel", .name = "ocl-icd-devel"},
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
            if (identifier == known.name || has(known.aliases, identifier) ||
                starts_with(identifier, format("{}-", known.name)))
                return std::string(known.name);
    return {};
}

std::string release_named(const std::string& codename) {
    static const Environment releases{{"bullseye", "11"}, {"bookworm", "12"}, {"trixie", "13"},
                                      {"focal", "20.04"}, {"jammy", "22.04"}, {"noble", "24.04"}};
    return value_of(releases, codename).value_or("");
}

const Package* package_for(const std::vector<Package>& packages, std::string_view distribution,
                           std::string_view release, std::string_view running_branch) {
    return first_where(packages, [&](const Package& p) {
        const bool is_in_time = p.until.empty() || (!release.empty() && !version_less(p.until, release));
        return (p.distribution == distribution || p.distribution.empty()) && is_in_time &&
               (p.last_branch.empty() || (!running_branch.empty() && !version_less(p.last_branch, running_branch)));
    });
}

} // namespace icd
