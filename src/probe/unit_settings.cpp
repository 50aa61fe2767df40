#include "probe/unit_settings.h"

#include "base/ranges.h"
#include "os/files.h"
#include "os/process.h"

namespace icd {
namespace {

// RuntimeDirectory and RemoveIPC are left out: when the transient unit ended, the service would lose its files.
constexpr const char* copied_settings =
    "User Group DynamicUser SupplementaryGroups Environment UnsetEnvironment PassEnvironment RootDirectory RootImage "
    "MountAPIVFS UMask PrivateDevices PrivateTmp PrivateUsers PrivateNetwork PrivateIPC PrivateMounts ProtectSystem "
    "ProtectHome ProtectProc ProcSubset ProtectKernelTunables ProtectKernelModules ProtectKernelLogs "
    "ProtectControlGroups ProtectClock ProtectHostname DevicePolicy DeviceAllow ReadWritePaths ReadOnlyPaths "
    "InaccessiblePaths ExecPaths NoExecPaths BindPaths BindReadOnlyPaths TemporaryFileSystem StateDirectory "
    "StateDirectoryMode CacheDirectory CacheDirectoryMode NoNewPrivileges CapabilityBoundingSet AmbientCapabilities "
    "SystemCallFilter SystemCallErrorNumber SystemCallArchitectures MemoryDenyWriteExecute RestrictAddressFamilies "
    "RestrictNamespaces RestrictRealtime RestrictSUIDSGID LockPersonality SELinuxContext";

Strings values_of(const UnitSettings& settings, const std::string& name) {
    Strings values;
    for (auto [line, end] = settings.equal_range(name); line != end; ++line)
        values.push_back(line->second);
    return values;
}

} // namespace

UnitSettings parse_unit_settings(const std::string& shown) {
    UnitSettings settings;
    for (const std::string& line : words(shown, "\n"))
        if (const size_t equals = line.find('='); equals != std::string::npos)
            settings.emplace(line.substr(0, equals), line.substr(equals + 1));
    return settings;
}

UnitSettings read_unit_settings(const std::string& unit, bool is_users_unit, double seconds) {
    const std::string systemctl = os::find_program("systemctl", os::system_program_path);
    if (systemctl.empty())
        return {};
    const os::Termination end =
        os::run_captured({{systemctl, is_users_unit ? "--user" : "--system", "show", "--", unit}, {}}, seconds);
    return end.how == os::Termination::Exited && end.status == 0 ? parse_unit_settings(end.output) : UnitSettings();
}

std::string setting_of(const UnitSettings& settings, const std::string& name) {
    return join(values_of(settings, name), " ");
}

Strings properties_to_copy(const UnitSettings& settings, const UnitSettings& defaults) {
    Strings properties;
    for (const std::string& name : words(copied_settings))
        if (const Strings values = values_of(settings, name); values != values_of(defaults, name))
            append(properties, mapped(values, [&](const std::string& value) { return format("{}={}", name, value); }));
    // systemctl shows the rest in another form than systemd-run takes.
    for (const std::string& file : values_of(settings, "EnvironmentFiles"))
        if (!file.empty())
            properties.push_back(
                format("EnvironmentFile={}{}", ends_with(file, "=yes)") ? "-" : "", file.substr(0, file.rfind(" ("))));
    if (const std::string folder = setting_of(settings, "WorkingDirectory"); !folder.empty())
        properties.push_back("WorkingDirectory=-" + folder.substr(starts_with(folder, "!") ? 1 : 0));
    for (const std::string& name :
         words("LimitAS LimitNPROC LimitMEMLOCK LimitNOFILE LimitDATA LimitSTACK LimitFSIZE")) {
        const auto both = [&](const UnitSettings& of) {
            return format("{}={}:{}", name, setting_of(of, name + "Soft"), setting_of(of, name));
        };
        if (both(settings) != both(defaults))
            properties.push_back(both(settings));
    }
    return properties;
}

std::optional<Strings> allowed_devices_in(const UnitSettings& settings) {
    Strings allowed;
    bool lists_any = false;
    for (const std::string& line : values_of(settings, "DeviceAllow")) {
        const Strings parts = words(line);
        lists_any = lists_any || !parts.empty();
        if (parts.size() == 1 || (parts.size() > 1 && contains(parts[1], "r") && contains(parts[1], "w")))
            allowed.push_back(parts[0]);
    }
    // systemd.resource-control(5): the default policy refuses the rest as soon as one device is listed.
    return lists_any || has(words("closed strict"), setting_of(settings, "DevicePolicy")) ? std::optional(allowed)
                                                                                          : std::nullopt;
}

bool allows(const Strings& allowed, os::DeviceNumber number, const std::string& proc_devices) {
    Strings names{format("/dev/char/{}:{}", number.major_number, number.minor_number),
                  format("char-{}", number.major_number)};
    for (const std::string& line : words(proc_devices.substr(0, proc_devices.find("Block devices")), "\n"))
        if (const Strings fields = words(line); fields.size() == 2 && parse_number(fields[0]) == number.major_number)
            names.push_back("char-" + fields[1]);
    return any_of(allowed, [&](const std::string& item) {
        const auto own = starts_with(item, "/") ? os::device_number(item) : std::nullopt;
        return (own && own->major_number == number.major_number && own->minor_number == number.minor_number) ||
               any_of(names, [&](const std::string& name) { return matches(name, item); });
    });
}

} // namespace icd
