#include "os/destination.h"

#include "base/errors.h"

namespace icd::os {

void DestinationRules::judge(const FileInfo& file, const std::function<std::string()>& read) const {
    if (file.kind != FileKind::Regular)
        throw UsageError("it is not a file");
    if ((file.mode & 0200) == 0)
        throw UsageError("it is read-only");
    if (file.names > 1)
        throw UsageError("it is a hard link, so the file has another name too");
    if (file.size > largest_replaceable || (file.size > 0 && !is_replaceable(read())))
        throw UsageError(format("it exists and is not {}; remove it, or choose another name", replaceable_kind));
}

} // namespace icd::os
