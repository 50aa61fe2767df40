// Holds everything that discovery and probing learn. Diagnosis and planning read nothing else.
#pragma once

#include "model/driver.h"
#include "model/hardware.h"
#include "model/loader.h"
#include "model/process.h"
#include "model/program.h"
#include "model/service.h"
#include "model/verification.h"

namespace icd {

/// What the command line says about where to look and what to do.
struct Request {
    Strings search;
    bool search_only = false;
    std::string app;
    std::string root;
    std::string hardware_root;
    std::string vendors_dir;
    std::string state_dir;
    Strings cygwin_roots;
    Strings drivers;    ///< Trusted, and to be registered.
    Strings candidates; ///< Paths to count as drivers, and no more.
    Strings disable;
    double timeout = 20;
    bool bridge = false;
    bool quick = false; ///< Devices are listed, and no kernel is run.
    std::string user;
    std::string process_id;
    std::string unit;
    std::string security_label; ///< An AppArmor profile for the probes to take on.
};

/// The examined system, which under --root need not be ours.
struct Host {
    bool windows = false;
    bool cygwin = false;
    bool offline = false;            ///< An image, in which nothing is run.
    bool is_container_image = false; ///< One with no kernel of its own.
    std::string architecture;
    std::string name; ///< Of the system, such as "Debian GNU/Linux 12".
    std::string host_name;
    std::string distribution;
    std::string release; ///< Empty for a rolling one. A derivative has its base's, where that is known.
    std::string kernel;
    std::string variant;          ///< A row of the table of image-based systems, or empty.
    std::string module_builder;   ///< dkms or akmods, where one is installed.
    std::string shell;            ///< On Windows, the program that started us, such as "pwsh".
    std::string session;          ///< On Windows, "remote" or "service". Empty at the console.
    std::string program;          ///< What to type to run icd-doctor,
    std::string program_for_sudo; ///< and what to type after sudo, which resets PATH.

    /// The two above are dropped from facts that were read from a file, which must not choose a program to run.
    bool is_from_a_file() const { return program.empty(); }
};

struct BrokenLayer {
    std::string path;
    MissingDependency missing;
};

/// A folder on a search path or a library to preload, and how an ordinary user could put code there.
struct OpenFolder {
    std::string item; ///< As the variable spells it.
    Exposure exposure;
    std::string variable = "LD_LIBRARY_PATH";
};

/// How probes that keep root's rights are shielded from ordinary users' files.
struct Precautions {
    EnvironmentChanges environment;
    std::vector<OpenFolder> dropped_library_folders;
    bool leave_directory = false; ///< Users can write in the current one.
    Strings vouched;              ///< Files and folders that may be loaded whoever owns them.
    bool lacks_gate = false; ///< The kernel cannot stop a probe before it loads a file, so none keeps root's rights.
    std::optional<Account> substitute; ///< Who runs them then. Nothing if root cannot change user either.
};

/// What the package manager says of a file.
struct FileOwner {
    std::string package;
    std::string version = {}; ///< Empty if it is not installed, and only supplies such a file.
    bool was_removed = false; ///< Only its settings are left.
};

/// What the package manager says of installing a package.
struct PackageOffer {
    bool exists = false;
    Strings removes = {};
    bool brings_a_module = false;
};

/// What a search found of a file that a driver missed.
struct FileSearch {
    std::string first_missing = {}; ///< The shortest start of its path that does not exist.
    Strings copies = {};            ///< Files of that name elsewhere.
    Strings siblings = {};          ///< Names beside it that differ only in a GPU's name.
};

/// A DLL of the examined program's that has the name of one in System32 or in a driver's package.
struct DllCopy {
    std::string path;
    std::string version;
    std::string original;
    std::string original_version;
};

struct Facts {
    Request request;
    Host host;
    Process process;
    std::optional<Program> program;
    std::optional<Service> service;
    Hardware hardware;
    std::vector<Loader> loaders; ///< The default one first.
    std::vector<EntrySource> sources;
    std::vector<Driver> drivers;
    std::vector<PathVariable> variables;
    std::map<std::string, std::string> variable_origins; ///< The start-up file that sets a variable.
    std::vector<Library> foreign_loaders;                ///< Of another architecture, or not where programs look.
    std::vector<BrokenLayer> broken_layers;
    std::vector<DllCopy> dll_copies;
    std::string cpp_runtime;
    Strings searched;
    Strings cut_short;
    std::vector<ReadFailure> read_failures;
    Precautions precautions;
    bool probed = false;
    std::vector<DeviceTest> tests;              ///< The one small kernel, on each device in service.
    std::map<std::string, FileOwner> owners;    ///< By path or bare name. Asked only of what a finding may name.
    Strings ownerless;                          ///< The files of which the package manager was asked, and knew nothing.
    std::map<std::string, PackageOffer> offers; ///< Asked only of what a finding advises.
    std::map<std::string, FileSearch> searches; ///< By path or bare name.
};

} // namespace icd
