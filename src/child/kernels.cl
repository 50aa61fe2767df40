// Built with WIDTH, the words in a vector; LARGEST_GROUP; and two run lengths: the vectors that one work-item handles
// in the kernels that store (STORE_RUN) and in those that add up (SUM_RUN). pattern.h computes the same words.

#define LANES4 0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du, 0x27D4EB2Fu
#define LANES16 LANES4, 0x165667B1u, 0xCC9E2D51u, 0x1B873593u, 0xE6546B65u, 0x7FEB352Du, 0x846CA68Bu, \
                0x2C1B3C6Du, 0x297A2D39u, 0xED5AD4BBu, 0xAC4C1B51u, 0x31848BABu, 0xA812D533u
#if WIDTH == 16
typedef uint16 vector;
#define LANES LANES16
#define QUARTERS(v) (v.s0123 + v.s4567 + v.s89ab + v.scdef)
#else
typedef uint4 vector;
#define LANES LANES4
#define QUARTERS(v) v
#endif

// A processor reads a cache line before an ordinary store to it, which wastes up to half of the bandwidth.
#define STORE(place, value) *(place) = (value)
#if STREAMING && defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#undef STORE
#define STORE(place, value) __builtin_nontemporal_store(value, place)
#endif
#endif

// Neighbouring work-items touch neighbouring vectors, so in a group of one a run is contiguous.
#define GROUP (first_group + (uint)get_group_id(0))
#define PLACE(run, step) ((GROUP * (run) + (step)) * (uint)get_local_size(0) + (uint)get_local_id(0))

vector pattern(uint index, uint seed) {
    uint mixed = (index + seed) * 0x9E3779B1u;
    mixed = (mixed ^ mixed >> 16) * 0x85EBCA6Bu;
    vector spread = (mixed ^ mixed >> 13) * (vector)(LANES);
    return spread ^ spread >> 15;
}

// The signs alternate because LLVM turns a plain sum into an intrinsic that Oclgrind gets wrong.
uint sum_of_lanes(vector value) {
    uint4 four = QUARTERS(value);
    return four.x - four.y + four.z - four.w;
}

// One result for each group keeps stores out of the stream of loads. Atomics would be shorter, but they abort
// the compiler of Mesa 22's Clover.
void store_group_total(global uint* place, local uint* shares, uint share, uint salt) {
    uint self = get_local_id(0);
    shares[self] = share;
    for (uint count = get_local_size(0); count > 1; count = (count + 31) / 32) {
        uint rest = (count + 31) / 32;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (self < rest) {
            for (uint other = self + rest; other < count; other += rest)
                share += shares[other];
            shares[self] = share;
        }
    }
    if (self == 0)
        *place = share + salt;
}

kernel void write_words(uint first_group, global vector* restrict to, uint seed) {
    for (uint step = 0; step < STORE_RUN; ++step)
        STORE(to + PLACE(STORE_RUN, step), pattern(PLACE(STORE_RUN, step), seed));
}

// Each pass adds a number of its own, so that the last result shows whether every pass did its work.
kernel void copy_words(uint first_group, global vector* restrict to, global const vector* restrict from, uint offset) {
    for (uint step = 0; step < STORE_RUN; ++step)
        STORE(to + PLACE(STORE_RUN, step), from[PLACE(STORE_RUN, step)] + offset);
}

kernel void triad_words(uint first_group, global vector* restrict to, global const vector* restrict a,
                        global const vector* restrict b, uint factor) {
    for (uint step = 0; step < STORE_RUN; ++step)
        STORE(to + PLACE(STORE_RUN, step), a[PLACE(STORE_RUN, step)] + factor * b[PLACE(STORE_RUN, step)]);
}

// Several streams keep more loads in flight than one. A processor's prefetchers follow each by itself.
#define STREAMS (SUM_RUN < 8 ? 2 : 8)
kernel void read_words(uint first_group, global uint* restrict sums, global const vector* restrict from, uint salt) {
    local uint shares[LARGEST_GROUP];
    vector sum = 0;
    for (uint step = 0; step < SUM_RUN / STREAMS; ++step)
        for (uint stream = 0; stream < STREAMS; ++stream)
            sum += from[PLACE(SUM_RUN, step + stream * (SUM_RUN / STREAMS))];
    store_group_total(sums + GROUP, shares, sum_of_lanes(sum), salt);
}

// Counts the words that are right, not those that are wrong, so that a group that never ran cannot pass.
// It also gives the sum that read_words must find.
kernel void check_words(uint first_group, global uint* restrict results, global const vector* restrict data,
                        uint seed_a, uint seed_b, uint factor, uint offset, uint salt) {
    local uint rights[LARGEST_GROUP];
    local uint sums[LARGEST_GROUP];
    uint right = 0;
    vector sum = 0;
    for (uint step = 0; step < SUM_RUN; ++step) {
        uint place = PLACE(SUM_RUN, step);
        vector expected = pattern(place, seed_a) + factor * pattern(place, seed_b) + offset;
        right += all(data[place] == expected) ? WIDTH : 0;
        sum += expected;
    }
    store_group_total(results + 2 * GROUP, rights, right, salt);
    store_group_total(results + 2 * GROUP + 1, sums, sum_of_lanes(sum), salt);
}
