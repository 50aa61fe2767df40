// Lists the system calls that can explain a driver's failure, and what their arguments mean.
#pragma once

#include "base/observations.h"

namespace icd::os {

struct SystemCall {
    enum Subject {
        Nothing,
        Path,    ///< In the first argument.
        PathAt,  ///< In the second, below the descriptor in the first.
        Opened,  ///< A descriptor, in the first.
        Size,    ///< In the second.
        Mapping, ///< A size in the second, and perhaps a descriptor in the fifth.
        Socket,  ///< An address in the second, and its length in the third.
    };

    enum Wait { Other, Helper, Lock };

    long number;
    const char* name;
    Subject subject = Nothing;
    std::optional<FailedSystemCall::Purpose> purpose = {}; ///< Nothing for one that matters only as a place to wait.
    int flags_argument = -1;                               ///< Set for those that open a file.
    Wait waits_for = Other;
};

/// Any other has no name, and matters only where it is forbidden or finds no room.
const SystemCall& find_system_call(uint64_t number);

/// As the kernel and SystemCallFilter spell it.
std::string system_call_name(uint64_t number);

/// Nothing for an error that is part of this call's ordinary use.
std::optional<FailedSystemCall::Error> classify_error(const SystemCall& call, int error);

} // namespace icd::os
