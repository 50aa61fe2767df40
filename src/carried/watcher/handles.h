// Remembers a little about the program's OpenCL objects, which no query would tell later.
#pragma once

#include <CL/cl_icd.h>
#include <cstddef>
#include <cstdint>

namespace icd::watcher {

/// It forgets where it is crowded, and takes no lock: what it holds only adds detail to a failure.
template <class Value>
class HandleTable {
public:
    Value* find(const void* handle) {
        Slot* slot = handle ? holder_of(handle, key_of(handle)) : nullptr;
        return slot ? &slot->value : nullptr;
    }

    void put(const void* handle, const Value& value) {
        Slot* slot = holder_of(handle, key_of(handle));
        slot = slot ? slot : holder_of(handle, 0);
        *(slot ? slot : &slots_[start_for(handle)]) = {key_of(handle), value};
    }

    void forget(const void* handle) {
        if (Slot* slot = holder_of(handle, key_of(handle)))
            slot->key = 0;
    }

    template <class Visit>
    void for_each(Visit visit) const {
        for (const Slot& slot : slots_)
            if (slot.key != 0)
                visit(slot.value);
    }

private:
    struct Slot {
        uintptr_t key;
        Value value;
    };

    static constexpr size_t bits = 10;
    static constexpr size_t most_steps = 4;

    /// A leak checker would take the handle itself for a reference, and miss the program's leak.
    static uintptr_t key_of(const void* handle) { return 0 - reinterpret_cast<uintptr_t>(handle); }

    static size_t start_for(const void* handle) {
        return (uint64_t{reinterpret_cast<uintptr_t>(handle)} * 0x9e3779b97f4a7c15) >> (64 - bits);
    }

    Slot* holder_of(const void* handle, uintptr_t key) {
        for (Slot* slot = &slots_[start_for(handle)]; slot < &slots_[start_for(handle) + most_steps]; ++slot)
            if (slot->key == key)
                return slot;
        return nullptr;
    }

    Slot slots_[(size_t{1} << bits) + most_steps];
};

struct KnownQueue {
    cl_device_id device;
    bool has_launched;
};

struct KnownBuffer {
    cl_device_id device;
    size_t size;
    uint32_t references;
};

inline HandleTable<cl_device_id> contexts;
inline HandleTable<KnownQueue> queues;
inline HandleTable<uint64_t> kernels; ///< A bit for each of its first 64 arguments that has been set.
inline HandleTable<KnownBuffer> large_buffers;

/// Counts the times that a launch succeeded after a call had failed.
inline int64_t recoveries = 0;
inline bool has_fresh_failure = false;

struct WatchedDriver {
    const char* path;
    uint8_t number;
    cl_icd_dispatch real;
    cl_platform_id first_platform;
    cl_device_id last_device; ///< That got a context,
    cl_ulong local_memory;    ///< and how much it has.
};

inline cl_device_id device_of(const WatchedDriver& driver, cl_context context) {
    const cl_device_id* known = contexts.find(context);
    return known ? *known : driver.last_device;
}

/// Null unless the properties of a context name one.
inline cl_platform_id platform_in(const cl_context_properties* properties) {
    for (; properties && *properties != 0; properties += 2)
        if (*properties == CL_CONTEXT_PLATFORM)
            return reinterpret_cast<cl_platform_id>(properties[1]); // NOLINT(performance-no-int-to-ptr)
    return nullptr;
}

} // namespace icd::watcher
