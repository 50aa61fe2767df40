// The one kernel that scan runs. Its result depends on its input, its argument and each work-item's place.
// measure.cpp computes the same words.

uint pattern(uint index, uint seed) {
    return (index + seed) * 0x9E3779B1u;
}

kernel void stamp_words(uint first_group, global uint* words, uint seed) {
    uint index = first_group + (uint)get_global_id(0);
    words[index] ^= pattern(index, seed);
}
