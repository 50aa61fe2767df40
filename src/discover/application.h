// Reads from its files what the program named by `--app` does about OpenCL.
#pragma once

#include "discover/system_view.h"
#include "model/facts.h"
#include "model/program.h"

namespace icd {

struct Application {
    Program program;
    Library loader;    ///< The one that it gets, or else the one that it would get.
    Strings libraries; ///< All that it is linked to.
    Strings inherited_rpath = {};
    Library foreign_loader = {}; ///< What a program of another architecture gets.
};

/// Takes a program, a script, a library or a Python package. Throws UsageError for anything else.
Application inspect_application(const SystemView& view);

/// Why a file that is linked to a loader cannot run with the one that it gets. Nothing if it can.
std::optional<FailedLoad> why_loader_fails(const Disk& disk, Linker& linker, const std::string& user);

/// The same for a file that opens this loader as it runs, and looks its functions up by name.
std::optional<FailedLoad> why_opened_loader_fails(const Disk& disk, const std::string& user, const std::string& loader);

/// Of a program's libraries, those that could change how a driver loads.
Strings libraries_that_matter(SystemView& view, const Facts& facts);

/// Only where `--app` names Python or a script of its. No other program's files are searched.
Application inspect_python_application(const SystemView& view);

/// The first word, or what it starts if that is `env`.
std::string program_started_by(const Strings& command);

std::vector<DllCopy> find_dll_copies(const SystemView& view, const Facts& facts);

} // namespace icd
