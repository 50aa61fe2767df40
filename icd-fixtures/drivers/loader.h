#pragma once

#include <string>
#include <vector>

namespace fixture {

/// The libraries that the test loader opens. linux/ and windows/ each have a loader_sources.cpp.
std::vector<std::string> registered_libraries();
std::vector<std::string> registered_layers();

} // namespace fixture
