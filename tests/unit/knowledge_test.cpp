// The tables, held against each other, and the small parsers that go with them.

#include "child/sizing.h"
#include "formats/sycl_selector.h"
#include "knowledge/catalogue.h"
#include "knowledge/generations.h"
#include "knowledge/gpu_makers.h"
#include "knowledge/vendors.h"

#include <gtest/gtest.h>

namespace icd {
namespace {

std::string_view generation_name(const std::string& maker, unsigned device, unsigned gfx_target = 0) {
    Gpu gpu;
    gpu.maker = maker;
    gpu.pci_device = device;
    gpu.gfx_target = gfx_target;
    const Generation* generation = generation_of(gpu);
    return generation ? generation->name : "none";
}

TEST(Vendors, EachRowHasWhatTheRulesNeed) {
    for (const Vendor& row : vendors()) {
        EXPECT_EQ(find_vendor(row.id), &row) << row.id;
        EXPECT_FALSE(row.id.empty() || row.libraries.empty() || row.entry_name.empty()) << row.id;
        EXPECT_TRUE(row.kind != Vendor::Gpu || find_gpu_maker(row.gpu_maker)) << row.id;
    }
}

TEST(Catalogue, ACodeWithoutARowIsAnError) {
    EXPECT_THROW(name_of(static_cast<Code>(catalogue().size())), std::logic_error);
}

TEST(Generations, EachRowHasASourceAndNamesWhatExists) {
    for (const Generation& row : generations()) {
        EXPECT_FALSE(row.source.name.empty() || row.source.date.empty()) << row.name;
        EXPECT_NE(find_gpu_maker(row.maker), nullptr) << row.name;
        for (const Support& support : row.drivers)
            EXPECT_NE(find_vendor(support.vendor), nullptr) << row.name;
    }
}

TEST(Generations, NarrowRowsWinOverTheRunsThatHoldThem) {
    EXPECT_EQ(generation_name("Intel", 0x7d67), "Arrow Lake");
    EXPECT_EQ(generation_name("Intel", 0x7d55), "Meteor Lake");
    EXPECT_EQ(generation_name("NVIDIA", 0x1140), "Fermi");
    EXPECT_EQ(generation_name("AMD", 0x67df, 90010), "CDNA");
    EXPECT_EQ(generation_name("AMD", 0x73f0), "RDNA 3"); // Among RDNA 2's ids.
    EXPECT_EQ(generation_name("Intel", 0x0be1), "none"); // An Atom's PowerVR, beside Ponte Vecchio's ids.
    EXPECT_EQ(generation_name("NVIDIA", 0x4000), "none");
    EXPECT_EQ(gfx_name(90010), "gfx90a");
}

TEST(Sizing, GroupsFitInTheEmbeddedProfilesLocalMemory) {
    DeviceLimits device;
    device.largest_group = 1024;
    device.local_memory = 1024;
    EXPECT_EQ(shape_for(device).group_size, 64U);
}

TEST(SyclSelector, FollowsSyclsGrammarForSubDevices) {
    for (const char* refused : {"opencl:gpu.0", "opencl:gpu.*", "opencl:*.0", "opencl:0.*.1", "opencl:"})
        EXPECT_FALSE(parse_selector(refused).error.empty()) << refused;
    for (const char* accepted : {"opencl:gpu,", "opencl:0.1", "opencl:*.*", "level_zero:0.1.*"})
        EXPECT_EQ(parse_selector(accepted).error, "") << accepted;
}

} // namespace
} // namespace icd
