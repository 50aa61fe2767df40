// Says what each limit is called, and what is ample or scant for a driver.
#pragma once

#include "model/limits.h"

namespace icd {

struct ResourceNames {
    std::string_view title;
    std::string_view ulimit;
    std::string_view systemd_setting;
    std::string_view limits_item; ///< In limits.conf, and for Docker.
    bool counts_bytes;
    uint64_t scant; ///< Below this, a limit is a likely cause of any failure.
    uint64_t ample; ///< From this on, raising it is not worth a trial.
};

ResourceNames names_of(Resource resource);

} // namespace icd
