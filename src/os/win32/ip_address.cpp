#include "os/ip_address.h"

#include "os/win32/api.h"

#include <array>

namespace icd::os {

bool is_ip_address(const std::string& text) {
    // inet_pton is built on these, and would bring Winsock into every probe.
    static const auto parse_v4 =
        optional_function<LONG NTAPI(const char*, BOOLEAN, const char**, void*)>(L"ntdll", "RtlIpv4StringToAddressA");
    static const auto parse_v6 =
        optional_function<LONG NTAPI(const char*, const char**, void*)>(L"ntdll", "RtlIpv6StringToAddressA");
    std::array<uint32_t, 4> address{};
    const char* end = nullptr;
    return (parse_v4(text.c_str(), TRUE, &end, address.data()) == 0 && *end == '\0') ||
           (parse_v6(text.c_str(), &end, address.data()) == 0 && *end == '\0');
}

} // namespace icd::os
