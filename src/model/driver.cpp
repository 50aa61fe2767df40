#include "model/driver.h"

#include "base/ranges.h"

namespace icd {

bool Driver::must_be_named_to_root() const {
    return access.belongs_to_a_user || (!origin.found_by.is_usual() && origin.found_by.how != FoundBy::SearchOption);
}

} // namespace icd
