// Takes out of free text what is private by its shape alone. Each function takes linear time.
#pragma once

#include "base/text.h"

namespace icd {

/// URLs, e-mail addresses, and what follows a label such as password=, serial number or user:.
std::string without_secrets(std::string_view text);
/// IP and MAC addresses and UUIDs. Versions and PCI addresses stay.
std::string without_addresses(std::string_view text);
/// As the kernel's GPU drivers print them.
std::string without_process_names(std::string_view text);

} // namespace icd
