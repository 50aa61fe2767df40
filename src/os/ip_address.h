// Tells a network address by its spelling, asking no network.
#pragma once

#include <string>

namespace icd::os {

/// Four decimal bytes, or any form of IPv6.
bool is_ip_address(const std::string& text);

} // namespace icd::os
