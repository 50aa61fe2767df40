#include "report/public_words.h"

#include "base/ranges.h"
#include "base/unicode.h"
#include "knowledge/vendors.h"
#include "report/characters.h"

#include <set>

namespace icd {
namespace {

constexpr std::string_view system_words =
    "admin administrator all alternatives app appdata application applications apps bash bashrc bin boot build cache "
    "cdrom cgroup common conf config cwd cygdrive cygwin data debug default desktop dev disk doc documents downloads "
    "dri environment etc export file files firmware fish flatpak fs gpfs home host icd include install kernel ld lib "
    "libexec libs local localhost lustre mapper media mnt modules mqueue net nfs nix opt org origin people platform "
    "proc profile program programdata programs public release roaming root run runtime sbin scratch self share shared "
    "shm snap software src srv state store sw sys system systemd systemroot syswow temp test tmp tools user users usr "
    "var windows windowsapps work wsl zshrc hklm hkcu doctor isolate "
    "bak old readme txt";
constexpr std::string_view platform_words =
    "aarch alpine amd arch arm armhf centos debian fedora freedesktop gnu gnueabihf le linux microsoft musl nixos "
    "opensuse ppc riscv rhel ubuntu unknown c d e i u v x so dll";
constexpr std::string_view compute_words =
    "advanced amdgpu anaconda beignet cl clang compat compiler components compute computecache computing conda "
    "corporation cpu cross cuda current device devices disabled dist driver drivers driverstore env envs extensions "
    "filerepository gcc gconv gl gpu hip hpc intel kcache khronos latest layer layers llvm loader locale mambaforge "
    "mesa micro micromamba miniconda miniforge neo nv ocl oneapi open opencl opencldrivername opencldrivernamewow "
    "packages pkgs pro pyopencl python redist render rh rocm sdk shader site spack stubs targets tbb toolkit vendor "
    "vendors venv video virtualenvs xrt zoneinfo";
/// Rules look for these in a build's log, and a reader for the rest.
constexpr std::string_view log_words = "double error failed float fp half image warning";
/// Those of our own placeholders, so that a second redaction leaves them alone.
constexpr std::string_view placeholder_words =
    "arguments email ip mac name private process secret serial uuid value you";

bool fits_one_of(std::string_view text, const Strings& patterns) {
    return any_of(patterns, [&](const std::string& pattern) { return matches(text, pattern); });
}

/// A byte-order mark or a curly quote beside a path is the very fault to show.
bool has_only_plain_letters(std::string_view name) {
    while (!name.empty()) {
        const auto character = take_character(name);
        if (!character || !(*character < 0x80 || is_invisible(*character) || is_exotic_space(*character) ||
                            (*character >= U'\u2010' && *character <= U'\u2029')))
            return false;
    }
    return true;
}

bool is_system_place(std::string_view path) {
    static const Strings places = words(
        "/bin /sbin /lib* /etc /dev /proc /sys /usr/bin /usr/sbin /usr/lib* /usr/include /usr/share "
        "/usr/local/cuda* /usr/local/nvidia /opt/cuda* /opt/rocm* /opt/amdgpu* /opt/intel /opt/nvidia /opt/xilinx "
        "/nix/store /windows /hklm /program?files*/nvidia* /program?files*/amd* /program?files*/intel* "
        "/program?files*/windowsapps");
    return fits_one_of(replace_all(std::string(path), " ", "?"), places);
}

/// Within a system place, but with people's own names below it.
bool is_open_place(std::string_view path) {
    static const Strings places = words("/dev/shm /dev/disk /dev/mapper /dev/mqueue /sys/fs/cgroup /proc/*/cwd "
                                        "/proc/*/root /windows/temp");
    return fits_one_of(path, places);
}

/// Another tree begins here, as Windows' does at /cygdrive/c.
bool is_root_of_a_tree(std::string_view path) {
    static const Strings above_drives{"/cygdrive/", "/mnt/"};
    const bool is_a_drive = path.size() > 2 && has(above_drives, path.substr(0, path.size() - 1));
    return is_a_drive || path == "/cygwin" || path == "/cygwin64";
}

} // namespace

bool is_public_word(std::string_view word) {
    static const std::set<std::string> known = [] {
        std::set<std::string> all;
        for (const std::string_view list : {system_words, platform_words, compute_words, log_words, placeholder_words})
            for (const std::string& each : words(list))
                all.insert(each);
        for (const Vendor& vendor : vendors())
            for (const std::string& each : words(vendor.id, "-0123456789"))
                all.insert(each);
        all.insert("x86");
        return all;
    }();
    return known.count(lower(word)) > 0;
}

bool is_public_name(std::string_view name) {
    constexpr size_t most_digits = 4; // A year. A longer number may be a person's or a job's.
    for (size_t at = 0; at < name.size();) {
        const size_t letters = end_of_run(name, at, is_letter);
        const size_t digits = end_of_run(name, at, is_digit);
        const std::string_view word = name.substr(at, letters - at);
        const bool is_known = word.empty() || is_public_word(word) ||
                              (starts_with(word, "lib") && word.size() > 4 && is_public_word(word.substr(3)));
        if (!is_known || digits - at > most_digits)
            return false;
        at = std::max({letters, digits, at + 1});
    }
    return has_only_plain_letters(name);
}

bool is_needed_file(std::string_view name) {
    static const Strings kinds = words("so dll dylib pyd exe sys inf ko icd lay bin fw bc spv pch h conf cfg ini xml");
    for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1))
        if (has(kinds, lower(name.substr(dot + 1, end_of_run(name, dot + 1, is_letter) - dot - 1))))
            return true;
    return false;
}

void Whereabouts::enter(const std::string& folder) {
    constexpr size_t longest_way = 80;
    folder_ = lower(folder);
    if (way_)
        *way_ += "/" + folder_;
    if (folder == ".." || (way_ && is_open_place(*way_))) {
        is_systems_ = false;
        way_.reset();
    } else if (!way_ || way_->size() > longest_way || contains(folder, "<")) {
        way_.reset();
    } else if (is_root_of_a_tree(*way_)) {
        way_->clear();
    } else if (is_system_place(*way_)) {
        is_systems_ = true;
    }
}

bool Whereabouts::holds_homes() const {
    return !is_systems_ && (folder_ == "home" || folder_ == "users" || way_ == "/media" || way_ == "/run/media");
}

} // namespace icd
