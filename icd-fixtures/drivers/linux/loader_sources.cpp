// NVIDIA's rules: OCL_ICD_FILENAMES first, a directory that needs its final slash, and the whole file as the name.
#include <cstdlib>
#include <dirent.h>
#include <fstream>
#include <sstream>

#include "../loader.h"

std::vector<std::string> fixture::registered_libraries() {
    std::vector<std::string> names;
    const char* listed = std::getenv("OCL_ICD_FILENAMES");
    std::istringstream list(listed ? listed : "");
    for (std::string name; std::getline(list, name, ':');)
        names.push_back(name);

    const char* moved = std::getenv("OCL_ICD_VENDORS");
    const char* directory = moved ? moved : "/etc/OpenCL/vendors/";
    DIR* items = opendir(directory);
    while (const dirent* item = items ? readdir(items) : nullptr) {
        const std::string path = directory + std::string(item->d_name);
        std::ifstream file(path.substr(path.size() - 4) == ".icd" ? path : "");
        std::string content;
        std::getline(file, content, '\0');
        if (file.is_open())
            names.push_back(!content.empty() && content.back() == '\n' ? content.substr(0, content.size() - 1)
                                                                       : content);
    }
    return names;
}
