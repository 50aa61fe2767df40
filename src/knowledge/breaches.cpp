#include "knowledge/breaches.h"

#include "base/ranges.h"

#include <CL/cl.h>
#include <numeric>

namespace icd::breach {
namespace {

using Numbers = std::vector<uint64_t>;

std::string text_of(const OpenClFailure& call, const std::string& name) {
    return trim(value_of(call.particulars, name).value_or(""));
}

Numbers numbers_of(const OpenClFailure& call, const std::string& name) {
    return mapped(words(text_of(call, name)), [](const std::string& digits) {
        return static_cast<uint64_t>(std::strtoull(digits.c_str(), nullptr, 10)); // The watcher writes them signed.
    });
}

std::optional<uint64_t> number_of(const OpenClFailure& call, const std::string& name) {
    const Numbers numbers = numbers_of(call, name);
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

uint64_t product_of(const Numbers& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), uint64_t{1}, [](uint64_t so_far, uint64_t size) {
        return size != 0 && so_far > UINT64_MAX / size ? UINT64_MAX : so_far * size;
    });
}

std::string shape_of(const Numbers& sizes) {
    return join(mapped(sizes, grouped), " x ");
}

std::string kernel_of(const OpenClFailure& call) {
    const std::string name = text_of(call, "CL_KERNEL_FUNCTION_NAME");
    return name.empty() ? "a kernel" : "kernel " + name;
}

std::string argument_of(const OpenClFailure& call) {
    const std::string name = text_of(call, "CL_KERNEL_ARG_NAME");
    return format("argument {}{} of {}", text_of(call, "index"), name.empty() ? "" : format(" ({})", name),
                  kernel_of(call));
}

/// Rounded sizes that read alike would hide the excess.
std::pair<std::string, std::string> sizes_apart(uint64_t asked, uint64_t allowed) {
    if (byte_size(asked) != byte_size(allowed) && allowed >= 1 << 20)
        return {byte_size(asked), byte_size(allowed)};
    return {grouped(asked) + " bytes", grouped(allowed) + " bytes"};
}

/// Of OpenCL C's scalars and vectors.
std::optional<uint64_t> size_of_type(const std::string& type) {
    static const std::map<std::string, uint64_t> scalars{{"char", 1},  {"short", 2}, {"half", 2},  {"int", 4},
                                                         {"float", 4}, {"long", 8},  {"double", 8}};
    const size_t digits = std::min(type.find_first_of("123468"), type.size());
    const std::string scalar = replace_all(type.substr(0, digits), "unsigned ", "");
    const auto found = scalars.find(starts_with(scalar, "u") ? scalar.substr(1) : scalar);
    const auto width = digits == type.size() ? 1 : parse_number(type.substr(digits));
    return found == scalars.end() || !width ? std::nullopt : std::optional(found->second * (*width == 3 ? 4 : *width));
}

/// Each run of names has consecutive numbers.
std::string name_among(const char* names, uint64_t first, uint64_t number) {
    const Strings all = words(names);
    return number - first < all.size() ? "CL_" + all[number - first] : format("{:#x}", number);
}

std::string order_name(uint64_t order) {
    return name_among(
        "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR",
        CL_R, order);
}

std::string data_type_name(uint64_t type) {
    return name_among(
        "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 "
        "SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24 "
        "UNORM_INT_101010_2",
        CL_SNORM_INT8, type);
}

} // namespace

std::optional<Breach> null_platform(const OpenClFailure& call) {
    if (number_of(call, "platform") != 0U)
        return std::nullopt;
    return Breach{format("{} was given no platform; this loader and its drivers need one", call.call)};
}

std::optional<Breach> dimensions(const OpenClFailure& call) {
    const uint64_t asked = number_of(call, "work_dim").value_or(1);
    if (asked >= 1 && asked <= 3)
        return std::nullopt;
    return Breach{format("{} was launched in {} dimensions; this device allows 1 to 3", kernel_of(call), asked)};
}

std::optional<Breach> global_size(const OpenClFailure& call) {
    const Numbers global = numbers_of(call, "global_work_size");
    const bool is_narrow = number_of(call, "CL_DEVICE_ADDRESS_BITS") == 32U;
    if (!number_of(call, "work_dim"))
        return std::nullopt;
    if (global.empty())
        return Breach{format("{} was launched with no global size; this device needs one", kernel_of(call))};
    const std::string asked = format("{} asked for a global size of {}", kernel_of(call), shape_of(global));
    if (has(global, 0U))
        return Breach{asked + "; this device needs at least 1 in each dimension"};
    if (any_of(global, [](uint64_t size) { return size > INT64_MAX; }))
        return Breach{asked + ", which is a negative number taken for a size"};
    if (is_narrow && any_of(global, [](uint64_t size) { return size > UINT32_MAX; }))
        return Breach{format("{}; this device allows {}", asked, grouped(UINT32_MAX)), "CL_DEVICE_ADDRESS_BITS", 64};
    return std::nullopt;
}

std::optional<Breach> required_group(const OpenClFailure& call) {
    const Numbers required = numbers_of(call, "CL_KERNEL_COMPILE_WORK_GROUP_SIZE");
    const Numbers local = numbers_of(call, "local_work_size");
    Numbers whole = local;
    whole.resize(3, 1);
    if (required.empty() || has(required, 0U) || (whole == required && !local.empty()))
        return std::nullopt;
    return Breach{format("{} asked for {}; its source requires {}", kernel_of(call),
                         local.empty() ? "no size of work-group" : "work-groups of " + shape_of(local),
                         shape_of(required))};
}

std::optional<Breach> group_size(const OpenClFailure& call) {
    const Numbers local = numbers_of(call, "local_work_size");
    const uint64_t items = product_of(local);
    const uint64_t for_any = number_of(call, "CL_DEVICE_MAX_WORK_GROUP_SIZE").value_or(UINT64_MAX);
    const uint64_t for_this = number_of(call, "CL_KERNEL_WORK_GROUP_SIZE").value_or(UINT64_MAX);
    const std::string asked = format("{} asked for work-groups of {}{}", kernel_of(call), grouped(items),
                                     local.size() > 1 ? format(" ({})", shape_of(local)) : "");
    if (items == 0)
        return Breach{asked + "; a work-group needs at least 1"};
    if (items > for_any)
        return Breach{format("{}; this device allows {}", asked, grouped(for_any)), "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                      items};
    // NVIDIA's driver states 256 for kernels that run in larger groups, so the other conditions come first.
    if (items > for_this && !group_side(call) && !uneven_groups(call) && !local_memory(call))
        return Breach{format("{}; this device allows {} for that kernel", asked, grouped(for_this))};
    return std::nullopt;
}

std::optional<Breach> group_side(const OpenClFailure& call) {
    const Numbers local = numbers_of(call, "local_work_size");
    const Numbers longest = numbers_of(call, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
    for (size_t i = 0; i < std::min(local.size(), longest.size()); ++i)
        if (local[i] > longest[i])
            return Breach{format("{} asked for work-groups of {}; this device allows {} in dimension {}",
                                 kernel_of(call), shape_of(local), grouped(longest[i]), i)};
    return std::nullopt;
}

std::optional<Breach> uneven_groups(const OpenClFailure& call) {
    const Numbers local = numbers_of(call, "local_work_size");
    const Numbers global = numbers_of(call, "global_work_size");
    for (size_t i = 0; i < std::min(local.size(), global.size()) && call.error == CL_INVALID_WORK_GROUP_SIZE; ++i)
        if (local[i] != 0 && global[i] % local[i] != 0)
            return Breach{format("{} asked for work-groups of {}, which do not divide its global size of {}",
                                 kernel_of(call), shape_of(local), shape_of(global))};
    return std::nullopt;
}

std::optional<Breach> local_memory(const OpenClFailure& call) {
    const bool is_local_argument =
        number_of(call, "CL_KERNEL_ARG_ADDRESS_QUALIFIER") == uint64_t{CL_KERNEL_ARG_ADDRESS_LOCAL};
    const uint64_t needed = number_of(call, is_local_argument ? "size" : "CL_KERNEL_LOCAL_MEM_SIZE").value_or(0);
    const uint64_t room = number_of(call, "CL_DEVICE_LOCAL_MEM_SIZE").value_or(UINT64_MAX);
    if (needed <= room)
        return std::nullopt;
    const auto [asked, allowed] = sizes_apart(needed, room);
    return Breach{format("{} needs {} of local memory; this device has {}", kernel_of(call), asked, allowed),
                  "CL_DEVICE_LOCAL_MEM_SIZE", needed};
}

std::optional<Breach> local_memory_in_build(const OpenClFailure& call) {
    // NVIDIA: "uses too much shared data (0x3a980 bytes, 0x38c00 max)". AMD: "local memory (240000) exceeds limit
    // (65536)".
    for (const std::string_view start : {"too much shared data (", "local memory ("}) {
        const size_t at = call.log.find(start);
        Numbers figures;
        for (const std::string& word : words(at == std::string::npos ? "" : call.log.substr(at, 80), " (),\n"))
            if (const auto figure = parse_number(word, starts_with(word, "0x") ? 16 : 10))
                figures.push_back(*figure);
        if (figures.size() >= 2 && figures[0] > figures[1])
            return Breach{format("a kernel needs {} bytes of local memory; this device's compiler allows {}",
                                 grouped(figures[0]), grouped(figures[1])),
                          "CL_DEVICE_LOCAL_MEM_SIZE", figures[0]};
    }
    return std::nullopt;
}

std::optional<Breach> senseless_size(const OpenClFailure& call) {
    const auto size = static_cast<int64_t>(number_of(call, "size").value_or(1));
    return size > 0
               ? std::nullopt
               : std::optional(Breach{format("it asked for a buffer of {} bytes; a buffer needs at least 1", size)});
}

std::optional<Breach> alignment(const OpenClFailure& call) {
    const uint64_t step = number_of(call, "CL_DEVICE_MEM_BASE_ADDR_ALIGN").value_or(0) / 8;
    const uint64_t offset = number_of(call, "offset").value_or(0);
    if (step == 0 || offset % step == 0)
        return std::nullopt;
    return Breach{format("it asked for a sub-buffer at offset {}; this device needs a multiple of {}", grouped(offset),
                         grouped(step))};
}

std::optional<Breach> buffer_size(const OpenClFailure& call) {
    const uint64_t size = number_of(call, "size").value_or(1);
    const uint64_t largest = number_of(call, "CL_DEVICE_MAX_MEM_ALLOC_SIZE").value_or(UINT64_MAX);

    if (size <= largest)
        return std::nullopt;
    const auto [asked, allowed] = sizes_apart(size, largest);
    return Breach{format("it asked for a buffer of {}; this device allows {} in one", asked, allowed),
                  "CL_DEVICE_MAX_MEM_ALLOC_SIZE", size};
}

std::optional<Breach> total_allocated(const OpenClFailure& call) {
    const uint64_t more = starts_with(call.call, "clCreate") ? number_of(call, "size").value_or(0) : 0;
    const uint64_t total = number_of(call, "allocated").value_or(0) + more;
    const uint64_t room = number_of(call, "CL_DEVICE_GLOBAL_MEM_SIZE").value_or(UINT64_MAX);
    if (total <= room)
        return std::nullopt;
    const auto [asked, allowed] = sizes_apart(total, room);
    return Breach{format("its buffers come to {}; this device has {}", asked, allowed), "CL_DEVICE_GLOBAL_MEM_SIZE",
                  total};
}

std::optional<Breach> transfer_range(const OpenClFailure& call) {
    const uint64_t offset = number_of(call, "offset").value_or(0);
    const uint64_t size = number_of(call, "size").value_or(0);
    const uint64_t room = number_of(call, "CL_MEM_SIZE").value_or(UINT64_MAX);
    if (offset <= room && size <= room - offset)
        return std::nullopt;
    return Breach{format("it asked for {} bytes from offset {}; the buffer has {}", grouped(size), grouped(offset),
                         grouped(room))};
}

std::optional<Breach> kernel_name(const OpenClFailure& call) {
    constexpr size_t most_names = 12;
    const std::string wanted = text_of(call, "CL_KERNEL_FUNCTION_NAME");
    Strings names = words(text_of(call, "CL_PROGRAM_KERNEL_NAMES"), ";");
    if (wanted.empty() || has(names, wanted))
        return std::nullopt;
    std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
        return contains(lower(name), lower(wanted)) || contains(lower(wanted), lower(name));
    });
    if (const size_t count = names.size(); count > most_names) {
        names.resize(most_names);
        names.back() = format("{} more", count - most_names + 1);
    }
    return Breach{format("it asked for kernel {}; what it built has {}", wanted,
                         names.empty() ? "no such kernel" : listed(names))};
}

std::optional<Breach> unset_argument(const OpenClFailure& call) {
    const auto count = number_of(call, "CL_KERNEL_NUM_ARGS");
    if (!count)
        return std::nullopt;
    if (number_of(call, "index").value_or(*count) >= *count)
        return Breach{
            format("{} was launched before all of its {} were set", kernel_of(call), counted(*count, "argument"))};
    return Breach{format("{} was not set before the launch", argument_of(call))};
}

std::optional<Breach> argument_index(const OpenClFailure& call) {
    const uint64_t count = number_of(call, "CL_KERNEL_NUM_ARGS").value_or(UINT64_MAX);
    if (number_of(call, "index").value_or(0) < count)
        return std::nullopt;
    return Breach{format("it set {}, which has {}, counted from 0", argument_of(call), counted(count, "argument"))};
}

std::optional<Breach> argument_size(const OpenClFailure& call) {
    const auto size = number_of(call, "size");
    const std::string type = text_of(call, "CL_KERNEL_ARG_TYPE_NAME");
    const bool is_local = number_of(call, "CL_KERNEL_ARG_ADDRESS_QUALIFIER") == uint64_t{CL_KERNEL_ARG_ADDRESS_LOCAL};
    const bool is_handle = !is_local && (ends_with(type, "*") || starts_with(type, "image") || type == "sampler_t");
    const auto right = size_of_type(type);
    if (!size)
        return std::nullopt;
    const std::string given = format("{} was given {}", argument_of(call), counted(*size, "byte"));
    if (is_local)
        return *size == 0 ? std::optional(Breach{given + "; local memory needs at least 1"}) : std::nullopt;
    return Breach{is_handle
                      ? format("{}; its type, {}, takes the size of a handle, as sizeof(cl_mem) gives it", given, type)
                  : right ? format("{}; its type, {}, has {}", given, type, *right)
                          : given + ", and its type has another size"};
}

std::optional<Breach> image_size(const OpenClFailure& call) {
    const Numbers sides = numbers_of(call, "image_size");
    const uint64_t layers = number_of(call, "image_array_size").value_or(0);
    if (const uint64_t most = number_of(call, "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE").value_or(0); most > 0 && layers > most)
        return Breach{
            format("it asked for an array of {} images; this device allows {}", grouped(layers), grouped(most))};
    Numbers longest;
    for (const char* side : {"WIDTH", "HEIGHT", "DEPTH"})
        append(longest, numbers_of(call, format("CL_DEVICE_IMAGE{}D_MAX_{}", sides.size() == 3 ? 3 : 2, side)));
    longest.resize(std::min(longest.size(), sides.size()));
    for (size_t i = 0; i < longest.size() && !has(longest, 0U); ++i)
        if (sides[i] == 0 || sides[i] > longest[i])
            return Breach{
                format("it asked for an image of {}; this device allows 1 to {}", shape_of(sides), shape_of(longest))};
    return std::nullopt;
}

std::optional<Breach> image_format(const OpenClFailure& call) {
    const auto order = number_of(call, "image_channel_order");
    const uint64_t type = number_of(call, "image_channel_data_type").value_or(0);
    const Numbers formats = numbers_of(call, "image_formats");
    Strings orders;
    for (size_t i = 0; i + 1 < formats.size(); i += 2)
        if (formats[i + 1] == type)
            add_once(orders, order_name(formats[i]));
    if (!order || formats.empty() || has(orders, order_name(*order)))
        return std::nullopt;
    return Breach{
        format("it asked for an image of {} and {}; this device has {}", order_name(*order), data_type_name(type),
               orders.empty() ? "no image of that data type" : "that data type only with " + listed(orders, "or"))};
}

std::optional<Breach> intermediate_language(const OpenClFailure& call) {
    if (call.error != CL_INVALID_OPERATION)
        return std::nullopt;
    return Breach{"it gave its kernels as SPIR-V; this device takes no intermediate language", "CL_DEVICE_IL_VERSION"};
}

std::optional<Breach> sub_groups(const OpenClFailure& call) {
    if (call.error != CL_INVALID_OPERATION)
        return std::nullopt;
    return Breach{"it asked about a kernel's sub-groups; this device has none", "CL_DEVICE_MAX_NUM_SUB_GROUPS", 1};
}

} // namespace icd::breach
