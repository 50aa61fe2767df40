#include "query/files.h"

namespace icd {

const FileSearch& search_for(const Facts& facts, const std::string& file) {
    static const FileSearch none;
    const auto found = facts.searches.find(file);
    return found == facts.searches.end() ? none : found->second;
}

} // namespace icd
