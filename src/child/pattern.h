// Gives the value that each word of a test buffer should hold.
#pragma once

#include <array>
#include <cstdint>

namespace icd {

/// What a buffer should hold: one pseudo-random sequence, plus a multiple of another, plus a number.
/// kernels.cl has the twin.
struct Pattern {
    uint32_t seed_a = 0;
    uint32_t seed_b = 0;
    uint32_t factor = 0;
    uint32_t offset = 0;

    uint32_t word(uint64_t index, unsigned width) const {
        return of(index, width, seed_a) + factor * of(index, width, seed_b) + offset;
    }

private:
    static uint32_t of(uint64_t index, unsigned width, uint32_t seed) {
        static constexpr std::array<uint32_t, 16> lanes{
            0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F, 0x165667B1, 0xCC9E2D51, 0x1B873593, 0xE6546B65,
            0x7FEB352D, 0x846CA68B, 0x2C1B3C6D, 0x297A2D39, 0xED5AD4BB, 0xAC4C1B51, 0x31848BAB, 0xA812D533};
        uint32_t mixed = (static_cast<uint32_t>(index / width) + seed) * 0x9E3779B1U;
        mixed = (mixed ^ mixed >> 16) * 0x85EBCA6BU;
        const uint32_t spread = (mixed ^ mixed >> 13) * lanes[index % width];
        return spread ^ spread >> 15;
    }
};

} // namespace icd
