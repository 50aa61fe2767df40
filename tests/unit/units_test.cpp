#include "probe/unit_settings.h"

#include <gtest/gtest.h>

namespace icd {
namespace {

TEST(Units, OneAllowedDeviceRefusesTheRest) {
    const auto allowed_in = [](const char* shown) { return allowed_devices_in(parse_unit_settings(shown)); };
    EXPECT_FALSE(allowed_in("DevicePolicy=auto\n"));
    EXPECT_EQ(allowed_in("DevicePolicy=closed\n"), Strings());
    EXPECT_EQ(allowed_in("DevicePolicy=auto\nDeviceAllow=char-drm rw\nDeviceAllow=char-kfd r\n"), Strings{"char-drm"});
}

TEST(Units, DevicesAreComparedByNumber) {
    const std::string devices = "Character devices:\n195 nvidia-frontend\n226 drm\n\nBlock devices:\n195 disk\n";
    for (const char* item : {"char-nvidia-frontend", "char-nvidia*", "/dev/char/195:0", "char-195"})
        EXPECT_TRUE(allows({item}, {195, 0}, devices)) << item;
    for (const char* item : {"char-nvidia", "char-disk", "/dev/char/195:1", "char-drm"})
        EXPECT_FALSE(allows({item}, {195, 0}, devices)) << item;
}

TEST(Units, ACopyGetsTheSettingsAndNoneOfTheCommands) {
    const UnitSettings defaults = parse_unit_settings("User=\nPrivateTmp=no\nLimitAS=infinity\nLimitASSoft=infinity\n");
    const UnitSettings unit = parse_unit_settings(
        "User=job\nPrivateTmp=no\nLimitAS=infinity\nLimitASSoft=4096\nExecStartPre={ path=/bin/rm "
        "}\nRuntimeDirectory=job\n"
        "TasksMax=1\nEnvironmentFiles=/etc/default/job (ignore_errors=yes)\nWorkingDirectory=!/var/job\n");
    EXPECT_EQ(properties_to_copy(unit, defaults), (Strings{"User=job", "EnvironmentFile=-/etc/default/job",
                                                           "WorkingDirectory=-/var/job", "LimitAS=4096:infinity"}));
}

} // namespace
} // namespace icd
