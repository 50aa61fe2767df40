// NVIDIA's rules: OCL_ICD_FILENAMES first, a directory that needs its final slash, and the whole file as the name.
// Layers come from the places where ocl-icd 2.3.4 looks.
#include <cstdlib>
#include <dirent.h>
#include <fstream>
#include <sstream>

#include "../loader.h"

namespace fixture {
namespace {

std::string variable(const char* name, const char* otherwise = "") {
    const char* value = std::getenv(name);
    return value ? value : otherwise;
}

std::vector<std::string> names_in(const std::string& list, const std::string& directory, const std::string& suffix) {
    std::vector<std::string> names;
    std::istringstream listed(list);
    for (std::string name; std::getline(listed, name, ':');)
        names.push_back(name);

    DIR* items = opendir(directory.c_str());
    while (const dirent* item = items ? readdir(items) : nullptr) {
        const std::string path = directory + item->d_name;
        std::ifstream file(path.substr(path.size() - suffix.size()) == suffix ? path : "");
        std::string content;
        std::getline(file, content, '\0');
        if (file.is_open())
            names.push_back(!content.empty() && content.back() == '\n' ? content.substr(0, content.size() - 1)
                                                                       : content);
    }
    return names;
}

} // namespace

std::vector<std::string> registered_libraries() {
    return names_in(variable("OCL_ICD_FILENAMES"), variable("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/"), ".icd");
}

std::vector<std::string> registered_layers() {
    return names_in(variable("OPENCL_LAYERS"), variable("OPENCL_LAYER_PATH", "/etc/OpenCL/layers") + "/", ".lay");
}

} // namespace fixture
