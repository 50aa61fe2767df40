#include "knowledge/catalogue.h"

#include "base/ranges.h"

#include <stdexcept>

namespace icd {

const std::vector<CatalogueRow>& catalogue() {
    static const std::vector<CatalogueRow> rows{
        {.code = Code::NoLoader,
         .name = "no-loader",
         .title = "No OpenCL loader is installed",
         .severity = "error",
         .meaning = "Programs do not talk to a driver directly. They link to a loader (libOpenCL.so.1, OpenCL.dll), "
                    "which finds the drivers. Without one they fail to start, or report that OpenCL is missing.",
         .causes = "A minimal container image; a driver package that does not depend on a loader; a loader of the "
                   "other word size only.",
         .remedy = "Install the distribution's loader, usually ocl-icd. On Windows, reinstall the graphics driver, "
                   "which brings OpenCL.dll."},
        {.code = Code::NoUsableDevice,
         .name = "no-usable-device",
         .title = "The default loader offers no device",
         .severity = "error",
         .meaning =
             "Programs get CL_PLATFORM_NOT_FOUND_KHR or an empty list of devices, and no other finding explains why.",
         .causes = "No driver is installed; the installed drivers are for hardware that this machine lacks; the driver "
                   "lies where icd-doctor does not look.",
         .remedy = "Install the driver for your GPU, or PoCL to run on the CPU. If a driver is in an unusual place, "
                   "name that place with --search."},
        {.code = Code::DriverUnregistered,
         .name = "driver-unregistered",
         .title = "A working driver has no entry",
         .severity = "error; warning if a variable makes up for it; note if it is left out on purpose",
         .meaning = "Loaders do not search for drivers. They load only what an .icd file in their vendors directory, "
                    "or a registry value, names. This driver has a device, and nothing names it.",
         .causes = "A container runtime mounted the library but not its .icd file; an installer kept the file in its "
                   "own prefix; Cygwin, for which no Windows driver writes one.",
         .remedy = "Write the library's name and one line feed to /etc/OpenCL/vendors/NAME.icd, with mode 0644.",
         .remedy_on_windows = "Add a DWORD of 0, named by the DLL's path, to HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors. "
                              "For Cygwin, run icd-doctor fix --write --bridge."},
        {.code = Code::DriverUntrusted,
         .name = "driver-untrusted",
         .title = "An ordinary user could replace this file",
         .severity = "warning",
         .meaning = "icd-doctor runs with root's or an administrator's rights, and loading a library runs its code. "
                    "Someone without those rights can change this file, a library that it needs or a folder above "
                    "them, so it was not loaded with them.",
         .causes = "An archive unpacked with its original owners; a driver in a home directory; a folder that a group "
                   "or everyone can write.",
         .remedy = "Give the file and its folders to root, or run icd-doctor as an ordinary user. If you trust the "
                   "file as it is, name it with --driver.",
         .remedy_on_windows = "Move the file to a folder that only administrators can write, or use a prompt that is "
                              "not elevated. If you trust the file as it is, name it with --driver."},
        {.code = Code::IcdMalformed,
         .name = "icd-malformed",
         .title = "Some loader misreads this entry",
         .severity = "error if the default loader suffers, else warning",
         .meaning = "An entry must be a small regular file that holds one library name and at most one line feed. No "
                    "loader trims, unquotes or expands anything, and none says why it skipped a file. An empty file "
                    "hangs the Khronos and NVIDIA loaders, and a FIFO hangs ocl-icd. In the registry, an entry must be "
                    "a DWORD named by the DLL's path.",
         .causes = "An editor or shell on Windows (CR LF, a byte-order mark, UTF-16); quotes or spaces pasted from a "
                   "web page; comments; ~ or $VARIABLE; a relative path; a broken link.",
         .remedy = "Rewrite the file with printf '%s\\n' /path/to/library, or remove it if it names nothing.",
         .remedy_on_windows = "Make the registry value a DWORD of 0, named by the DLL's path. Save an .icd file as one "
                              "line, with a Unix line ending and no byte-order mark."},
        {.code = Code::IcdIgnored,
         .name = "icd-ignored",
         .title = "No loader reads a file of this name",
         .severity = "error if the default loader suffers, else warning; note if nothing is lost",
         .meaning = "Loaders read only files whose names end in .icd, in lower case. This file names a driver, so it "
                    "was probably meant as an entry.",
         .causes = "An editor added .txt; the suffix is in capitals or missing; only a backup copy is left.",
         .remedy = "Rename the file to NAME.icd. To keep a driver out of service, call it NAME.icd.disabled."},
        {.code = Code::IcdTargetMissing,
         .name = "icd-target-missing",
         .title = "The entry names nothing",
         .severity = "error if the driver is found elsewhere, else warning",
         .meaning = "The library that the entry names does not exist, or the dynamic linker cannot find that bare "
                    "name. Loaders skip the entry in silence.",
         .causes = "An upgrade moved the driver; the package was removed but not purged; a shared image carries the "
                   "entry for machines that have the driver.",
         .remedy = "Put the driver's present path in the entry. If the driver is gone for good, remove the entry; it "
                   "does no harm meanwhile."},
        {.code = Code::IcdNamesLoader,
         .name = "icd-names-loader",
         .title = "The entry names a loader, not a driver",
         .severity = "error if the default loader suffers, else warning",
         .meaning = "Loaders cannot be chained. At best the entry is skipped; often the second loader starts its own "
                    "search, meets itself, and hangs the program.",
         .causes = "libOpenCL.so, OpenCL.dll, OpenCL64.dll, Intel_OpenCL_ICD64.dll and liboclgrind-rt.so all look like "
                   "drivers.",
         .remedy = "Name the real driver, which usually lies in the same folder, or remove the entry."},
        {.code = Code::IcdNotADriver,
         .name = "icd-not-a-driver",
         .title = "The entry names some other file",
         .severity = "error if the default loader suffers, else warning",
         .meaning = "What the entry names is a folder, a damaged file, or a library that does not offer "
                    "clIcdGetPlatformIDsKHR, the call through which loaders reach a driver.",
         .causes = "The driver's folder or a companion library, such as libcuda.so, was named in its place; an "
                   "interrupted install; an empty placeholder in a container.",
         .remedy = "Name the driver library itself. Reinstall the package of a damaged one."},
        {.code = Code::IcdDuplicate,
         .name = "icd-duplicate",
         .title = "Several entries name one library",
         .severity = "warning",
         .meaning = "ocl-icd lists the platform once for each entry, so programs see every device twice and may run "
                    "two jobs on it. On Windows, a second registration outlives the next driver update.",
         .causes = "An entry written by hand beside the packaged one; a package that renamed its entry.",
         .remedy = "Keep the entry that a package owns, and remove the others."},
        {.code = Code::IcdLeftover,
         .name = "icd-leftover",
         .title = "The entry names a replaced driver package",
         .severity = "warning",
         .meaning = "Windows keeps old driver packages in the DriverStore. This entry names one that no present "
                    "adapter uses, so the library does not match the running kernel driver.",
         .causes = "The graphics driver was updated after the entry was written. The package's folder name changes "
                   "with each update.",
         .remedy = "Name the DLL that the adapter's OpenCLDriverName value names."},
        {.code = Code::IcdUnreadable,
         .name = "icd-unreadable",
         .title = "Ordinary users cannot read the entry",
         .severity = "error",
         .meaning =
             "Loaders skip what they cannot open, without a word. OpenCL then works for root and for nobody else.",
         .causes = "The entry, its directory or the driver was created under a strict umask, or copied with its mode.",
         .remedy = "Set mode 0644 on the file and 0755 on the directories above it."},
        {.code = Code::WrongArchitecture,
         .name = "wrong-architecture",
         .title = "The library is for another word size or processor",
         .severity = "note while a native driver has a device, else error",
         .meaning = "A process can load only libraries of its own architecture. A 32-bit driver beside a 64-bit one is "
                    "normal and serves 32-bit programs, so its entry is never removed.",
         .causes = "Only the i386 or lib32 package is installed; an image or archive for another processor.",
         .remedy = "Install the driver's build for this machine's architecture."},
        {.code = Code::DriverCrashes,
         .name = "driver-crashes",
         .title = "A driver or layer kills the process",
         .severity = "error if registered, else note",
         .meaning = "Loaders load every registered driver, so one that crashes or exits takes down every OpenCL "
                    "program, whichever device that program wanted.",
         .causes = "A driver left over from other hardware; a half-finished upgrade; a library from another release on "
                   "the search path.",
         .remedy = "Update or remove the driver's package. Until then, rename its entry to NAME.icd.disabled.",
         .remedy_on_windows = "Update the driver, or choose Roll Back Driver in Device Manager. Until then, give "
                              "programs the other drivers with icd-doctor isolate."},
        {.code = Code::DriverHangs,
         .name = "driver-hangs",
         .title = "A driver or layer does not answer",
         .severity = "error if registered, else note",
         .meaning = "One step of the driver passed the deadline. Loaders wait for every registered driver, so every "
                    "OpenCL program hangs with it. Under trace, it is a warning that the program was stopped inside a "
                    "call, before any kernel.",
         .causes = "A GPU that needs a reset; a driver that waits for a daemon or a licence server; a slow first start "
                   "on a machine with many GPUs.",
         .remedy = "Try a longer --timeout and read the kernel log. To take the driver out of service, rename its "
                   "entry to NAME.icd.disabled.",
         .remedy_on_windows = "Try a longer --timeout, and read the System log in Event Viewer. Until it is mended, "
                              "give programs the other drivers with icd-doctor isolate."},
        {.code = Code::DriverIntermittent,
         .name = "driver-intermittent",
         .title = "A driver failed once, and then worked",
         .severity = "warning if it is registered, else note",
         .meaning = "A probe failed, and the same probe passed when it was run again. No cause is named, because no "
                    "trial can show one for a fault that does not come back.",
         .causes = "The GPU was waking up, being reset, or briefly held by another program; a race in the driver.",
         .remedy = "Look in the system's log for that moment. If programs fail now and then, update the driver."},
        {.code = Code::DriverMisreports,
         .name = "driver-misreports",
         .title = "A driver gives absurd answers",
         .severity = "warning if registered, else note",
         .meaning = "The driver returned a count or a string far beyond reason, or claimed success without an answer. "
                    "icd-doctor cut it down to size; other programs may run out of memory or crash.",
         .causes = "A fault in the driver; a driver built for another version of a library that it uses.",
         .remedy = "Update the driver. If programs fail, rename its entry to NAME.icd.disabled.",
         .remedy_on_windows =
             "Update the driver. If programs fail, give them the other drivers with icd-doctor isolate."},
        {.code = Code::DriverReturned,
         .name = "driver-returned",
         .title = "A driver that was disabled is registered again",
         .severity = "warning",
         .meaning = "Somebody took this driver out of service, and a newer entry has put it back. Whatever it was "
                    "disabled for may be back too.",
         .causes =
             "A package upgrade or an installer wrote its entry afresh; the disabled entry was copied, not renamed.",
         .remedy = "Disable the new entry too. To keep the driver in service, remove the disabled entry."},
        {.code = Code::LayerHidesDevices,
         .name = "layer-hides-devices",
         .title = "A layer hides devices",
         .severity = "error for the default loader, else warning",
         .meaning = "A layer stands between programs and drivers. With this one the loader lists fewer devices than "
                    "without it.",
         .causes = "A tracing or filtering layer left in OPENCL_LAYERS or /etc/OpenCL/layers; a layer built for an "
                   "older loader.",
         .remedy = "Take the layer out of OPENCL_LAYERS, or rename its entry to NAME.lay.disabled."},
        {.code = Code::LayerIgnored,
         .name = "layer-ignored",
         .title = "A loader leaves a layer out",
         .severity = "warning",
         .meaning = "The layer lacks the function by which this loader starts layers. Programs run without it.",
         .causes = "Khronos loaders since May 2026 demand clInitLayerWithProperties, and the others clInitLayer.",
         .remedy = "Update the layer, or set OCL_ICD_FORCE_LEGACY_TERMINATION=1."},
        {.code = Code::DependencyMissing,
         .name = "dependency-missing",
         .title = "A driver cannot be loaded",
         .severity = "error if registered, else note; warning if only C++ programs fail",
         .meaning = "A library, symbol or symbol version that the driver needs is absent, perhaps several links down "
                    "the chain. Loaders skip the driver in silence.",
         .causes =
             "A package that does not declare the dependency; an older copy earlier on LD_LIBRARY_PATH; a container "
             "that was given only some of the driver's files; a program that has already loaded an older libstdc++.",
         .remedy = "Install the package that holds the missing library, or take the directory that shadows it off the "
                   "variable.",
         .remedy_on_windows = "Reinstall the driver, or take the folder that shadows the DLL off PATH."},
        {.code = Code::DriversConflict,
         .name = "drivers-conflict",
         .title = "Drivers work alone and fail together",
         .severity = "error",
         .meaning = "A loader puts all drivers in one process. These pass one at a time, but together they crash, hang "
                    "or hide one another. The set named is the smallest that does it.",
         .causes = "Two drivers built on different versions of LLVM or libstdc++, often one from conda and one from "
                   "the system; two copies of one driver.",
         .remedy = "Take one of them out of service, or give each program its own set with icd-doctor isolate."},
        {.code = Code::LoaderFails,
         .name = "loader-fails",
         .title = "The loader itself fails",
         .severity = "error for the default loader, else warning",
         .meaning = "The loader cannot be loaded, or it crashes or hangs, and no entry, driver or layer is to blame.",
         .causes = "A damaged file; a stub meant only for linking, found first on LD_LIBRARY_PATH; a loader built for "
                   "a newer C library.",
         .remedy = "Reinstall the loader, or take its directory off the search path so that the system's is used."},
        {.code = Code::LoaderMissesDriver,
         .name = "loader-misses-driver",
         .title = "A loader does not list a working, registered driver",
         .severity = "error for the default loader, else warning",
         .meaning = "This is why a GPU shows in clinfo but not in your program: the two use different loaders, and "
                    "those read different directories or demand different things of a driver.",
         .causes = "conda's loader reads its own prefix; a bundled or cluster loader was built with another directory; "
                   "an old OpenCL.dll does not read the adapters' keys.",
         .remedy =
             "Add an entry to that loader's directory, or set OCL_ICD_VENDORS=/etc/OpenCL/vendors/ for the program.",
         .remedy_on_windows = "Give the program a newer loader, or register the driver where that one looks."},
        {.code = Code::EnvInvalid,
         .name = "env-invalid",
         .title = "A variable is unusable as typed",
         .severity = "error if the default loader loses a device, else warning",
         .meaning =
             "Loaders differ. All take one directory in OCL_ICD_VENDORS, and NVIDIA's needs a trailing slash. Only "
             "ocl-icd takes a file there, or reads OPENCL_VENDOR_PATH. Only the others read OCL_ICD_FILENAMES, and an "
             "empty item in it hangs them. ONEAPI_DEVICE_SELECTOR takes backend:devices terms, joined by semicolons.",
         .causes = "Two directories joined by a colon; an empty value; quotes that cmd kept; an append to a variable "
                   "that was unset.",
         .remedy = "Correct the variable where it is set, or unset it."},
        {.code = Code::EnvHidesDrivers,
         .name = "env-hides-drivers",
         .title = "A variable hides working drivers or devices",
         .severity = "error if by mistake, else warning; note inside isolate or a scheduler's job",
         .meaning = "A second probe without the variable showed devices that are missing with it. OCL_ICD_VENDORS "
                    "replaces the vendors directory; it does not add to it.",
         .causes = "A conda or oneAPI activation script; CUDA_VISIBLE_DEVICES or POCL_DEVICES left in a shell profile.",
         .remedy = "Unset the variable, and remove it from the file that sets it."},
        {.code = Code::EnvBreaksDriver,
         .name = "env-breaks-driver",
         .title = "A variable makes a driver fail",
         .severity = "error if the driver is registered, else note",
         .meaning =
             "The driver crashes, hangs or cannot run a kernel. It works in the setting of a fresh login, and halving "
             "the difference left only these variables. The fault came back with them and went again without them.",
         .causes = "A build option or a debugging switch left over in a profile; a variable meant for another program, "
                   "which a library of the driver's reads too.",
         .remedy = "Unset the variable, and take it out of the file that sets it."},
        {.code = Code::DriverNoDevices,
         .name = "driver-no-devices",
         .title = "A driver has no device here",
         .severity = "note",
         .meaning = "The driver loads and finds nothing to drive, and the machine has no hardware of its kind. That "
                    "costs programs a few milliseconds and nothing else.",
         .causes = "Distributions and shared images install drivers for every maker's hardware.",
         .remedy = "None is needed. Remove the package if you want a shorter list of platforms."},
        {.code = Code::DriverDeclines,
         .name = "driver-declines",
         .title = "A driver has no device, and something failed on its way",
         .severity = "error if it needs no GPU or nothing else has a device, else warning",
         .meaning = "The driver was probed again and watched. The finding shows the likeliest of the calls and "
                    "libraries that failed, and -v shows them all. They are leads, not proof.",
         .causes = "Firmware, a data file, a library or a helper program is missing, empty or closed to this user.",
         .remedy =
             "Restore what the finding names. If the machine has none of the driver's hardware, remove the driver."},
        {.code = Code::LimitTooLow,
         .name = "limit-too-low",
         .title = "A limit on the process stops a driver",
         .severity = "error if the driver is registered",
         .meaning = "The driver ran out of address space, processes, locked memory, descriptors, data, stack or file "
                    "size. Either it works with the limit raised, or it asked for more than the limit allows.",
         .causes = "ulimit in a shell's profile, limits.conf, a batch scheduler or a service's settings. GPU drivers "
                   "reserve far more address space than they use.",
         .remedy = "Raise the limit where it is set."},
        {.code = Code::MountMissing,
         .name = "mount-missing",
         .title = "/proc or /sys is not mounted",
         .severity = "error if the driver is registered, else note",
         .meaning =
             "A driver fails, and a file system from which drivers learn about the process and the hardware is absent.",
         .causes = "A chroot or a sandbox that was set up without it.",
         .remedy = "Mount it: mount -t proc proc /proc, or mount -t sysfs sysfs /sys."},
        {.code = Code::GpuMemoryFull,
         .name = "gpu-memory-full",
         .title = "Other processes hold the GPU's memory",
         .severity = "error",
         .meaning = "verify ran short of memory on a GPU of which more than nine tenths are in use.",
         .causes = "Another job on a shared machine, or a program that did not end.",
         .remedy = "Wait for those processes or end them, or use another GPU."},
        {.code = Code::DeviceBusy,
         .name = "device-busy",
         .title = "Other processes hold a GPU",
         .severity = "note; error in verify",
         .meaning = "The GPU is listed, and could not be tested, because other processes hold its memory or hold it in "
                    "exclusive mode. It still counts for scan --require.",
         .causes = "A running job; a GPU whose compute mode admits one process at a time.",
         .remedy = "Wait for those processes, or end them."},
        {.code = Code::DriverNeedsEnv,
         .name = "driver-needs-env",
         .title = "A driver shows its device only when a variable is set",
         .severity = "error if it is a GPU or the only device, else note",
         .meaning = "The driver holds some devices back by default. A second probe with the variable set showed one.",
         .causes = "Mesa's Rusticl offers only the drivers named in RUSTICL_ENABLE; ROCm before 7 hides GPUs older "
                   "than Vega.",
         .remedy = "Set the variable in /etc/environment, or in the environment of the program that needs it.",
         .remedy_on_windows =
             "Set the variable in your account's environment variables, or in the prompt that starts the program."},
        {.code = Code::GpuNoDriver,
         .name = "gpu-no-driver",
         .title = "No OpenCL driver is installed for a GPU",
         .severity = "warning while another device works, else error",
         .meaning =
             "The kernel driver and the graphics libraries do not include OpenCL. It comes in a package of its own.",
         .causes = "The compute package was never installed; Intel's Gen8 to Gen11 need the legacy1 runtime; NVIDIA's "
                   "driver does not work with nouveau, and has no OpenCL under WSL 2; a display driver from Windows "
                   "Update may lack it.",
         .remedy = "Install the maker's OpenCL package for this distribution.",
         .remedy_on_windows = "Install the display driver from the GPU's maker. Windows' basic one has no OpenCL."},
        {.code = Code::GpuUnserved,
         .name = "gpu-unserved",
         .title = "A GPU's driver is installed but does not offer it",
         .severity = "error if that driver has no device at all, else warning",
         .meaning = "The kernel module, the device nodes, the permissions and the variables all look right. The "
                    "finding shows what failed when the driver was watched, and its own words.",
         .causes = "The GPU is too old or too new for this release of the driver; SELinux or AppArmor denies access; "
                   "the GPU needs a reset after suspend.",
         .remedy = "Compare the GPU with the driver's release notes, read the kernel log, and post the output of "
                   "icd-doctor report.",
         .remedy_on_windows = "Compare the GPU with the driver's release notes, look at the adapter in Device Manager, "
                              "and post the output of icd-doctor report."},
        {.code = Code::GpuUnsupported,
         .name = "gpu-unsupported",
         .title = "This release of the driver does not serve the GPU",
         .severity = "error if that driver has no device at all, else warning",
         .meaning = "The driver does not offer the GPU, and either the table of generations or a second probe shows "
                    "that its release is why.",
         .causes = "The GPU is newer than the distribution's driver, or its maker has dropped it.",
         .remedy = "Install a release that serves it, or Mesa's Rusticl. docs/gpus.md lists them.",
         .remedy_on_windows = "Install a release that serves it, from the GPU's maker."},
        {.code = Code::ResizableBarOff,
         .name = "resizable-bar-off",
         .title = "An Arc card is not offered, and Resizable BAR is off",
         .severity = "error if that driver has no device at all, else warning",
         .meaning = "The processor sees only 256 MiB of the card's memory, and Intel's runtime turns such a card down.",
         .causes = "The firmware's default settings, booting through CSM, or a virtual machine.",
         .remedy = "Turn on Above 4G Decoding and Resizable BAR in the firmware's set-up."},
        {.code = Code::GpuListedTwice,
         .name = "gpu-listed-twice",
         .title = "One GPU appears under two platforms",
         .severity = "note; warning for OpenCLOn12",
         .meaning = "Two drivers serve the same hardware. A program that uses every device will run two jobs on it, "
                    "and a few programs refuse to start.",
         .causes =
             "Mesa beside the maker's own driver; two versions of ROCm; Microsoft's OpenCLOn12 beside a native driver.",
         .remedy = "Choose the platform in the program, or run it under icd-doctor isolate. Remove OpenCLOn12, which "
                   "has crashed programs, by uninstalling Microsoft's OpenCL and OpenGL Compatibility Pack."},
        {.code = Code::DevicePermission,
         .name = "device-permission",
         .title = "The user cannot open the GPU's device node",
         .severity = "error",
         .meaning = "Drivers reach the GPU through files in /dev. When one cannot be opened, the driver reports no "
                    "device and gives no reason.",
         .causes = "The user is not in the group that owns the node, usually render or video; the membership awaits a "
                   "new login; a container or service was not given the device.",
         .remedy = "Add the user to the node's group with usermod -aG, then log in again."},
        {.code = Code::DeviceNodeMissing,
         .name = "device-node-missing",
         .title = "The GPU's device node does not exist",
         .severity = "error",
         .meaning = "The kernel knows the GPU, but the file in /dev through which the driver reaches it is absent.",
         .causes = "A container or sandbox that was started without the device; NVIDIA's nodes, which are made on "
                   "first use by a privileged helper.",
         .remedy = "Start the container with the runtime's flag for the device. On a host, run nvidia-modprobe -u -c "
                   "0, or udevadm trigger."},
        {.code = Code::KernelModule,
         .name = "kernel-module",
         .title = "The kernel module is absent, wrong or of another version",
         .severity = "error",
         .meaning = "The OpenCL library is half of a driver. The other half is a kernel module that must be bound to "
                    "the GPU and, for NVIDIA, have exactly the library's version.",
         .causes = "An upgrade without a restart; a module that was not built or signed for this kernel; nouveau in "
                   "place of NVIDIA's module; nvidia_uvm not loaded.",
         .remedy = "Restart after an upgrade. Otherwise load the module with modprobe, and read the kernel log if that "
                   "fails."},
        {.code = Code::AdapterStopped,
         .name = "adapter-stopped",
         .title = "Windows has not started the display adapter",
         .severity = "error; warning for a disabled one while another device works",
         .meaning =
             "Device Manager shows a code for this adapter. Its OpenCL driver is still registered, and has no device.",
         .causes =
             "Somebody disabled it (Code 22); it failed and Windows stopped it (Code 43); it lacks power or resources.",
         .remedy = "Enable it in Device Manager, or restart Windows. Its properties there explain the code."},
        {.code = Code::BridgeOutdated,
         .name = "bridge-outdated",
         .title = "Cygwin's bridge is from an older icd-doctor",
         .severity = "warning",
         .meaning = "The bridge is the small driver through which Cygwin's loader gets Windows' drivers. This release "
                    "carries a newer one.",
         .causes = "icd-doctor was updated after fix installed the bridge.",
         .remedy = "Close Cygwin's OpenCL programs, and run icd-doctor fix --write."},
        {.code = Code::CacheUnusable,
         .name = "cache-unusable",
         .title = "The driver cannot build kernels into its cache",
         .severity = "error; a warning if only some kernels fail",
         .meaning = "PoCL compiles each kernel to a library in its cache directory. If it cannot create that directory "
                    "it offers no device; if it cannot link or load the library, the first launch fails.",
         .causes = "A read-only or missing home; a ~/.cache that root created; a volume that is full or mounted "
                   "noexec; no ld on PATH.",
         .remedy = "Give the directory back to its user, or set POCL_CACHE_DIR to one that is writable and allows "
                   "execution. Install binutils for ld."},
        {.code = Code::ProgramLacksLoader,
         .name = "program-lacks-loader",
         .title = "The program finds no loader that it can use",
         .severity = "error",
         .meaning = "No library has the name that the program opens, or the one that it gets lacks a function or a "
                    "symbol version.",
         .causes = "It opens libOpenCL.so, which only the development package brings. An old loader, such as CUDA's, "
                   "comes first on its path.",
         .remedy = "Install the development package, or give the program a newer loader.",
         .remedy_on_windows =
             "Reinstall the graphics driver, which brings OpenCL.dll, or give the program a newer loader."},
        {.code = Code::WrongDll,
         .name = "wrong-dll",
         .title = "A program on Windows gets the wrong copy of a DLL",
         .severity = "error",
         .meaning = "The program gets its own copy of the loader, a driver or one of a driver's DLLs. A probe of the "
                    "copy in System32 or in the driver's package lists a device that this one loses.",
         .causes =
             "Windows looks in the program's folder first. An OpenCL.dll from before 2017 cannot find today's drivers.",
         .remedy = "Rename the program's copy, or update the package that brings it."},
        {.code = Code::DeviceSlow,
         .name = "device-slow",
         .title = "A GPU is far slower than its memory or its link allows",
         .severity = "warning",
         .meaning = "verify read at less than 60% of the limit that the memory's clock and width give. Or, with "
                    "--transfers, the PCIe link has a quarter of its lanes or fewer.",
         .causes = "Heat, a power limit or a clock setting throttles it; other processes share it; it sits in a narrow "
                   "slot or riser.",
         .remedy = "Measure it again when it is idle, and check its cooling, power cables and slot."},
        {.code = Code::DeviceTypeMissing,
         .name = "device-type-missing",
         .title = "The program asks for a type of device that is not here",
         .severity = "error",
         .meaning = "Every request that the traced program made was for a type that no usable device has.",
         .causes = "Many programs take only GPUs, and the only device is the processor.",
         .remedy = "Give the GPU a working driver, or tell the program to take another type."},
        {.code = Code::WrongPlatform,
         .name = "wrong-platform",
         .title = "The program stops at the wrong platform",
         .severity = "error; warning if it works on a processor and misses a GPU",
         .meaning = "The traced program gave up at a platform without devices, or never looked past the first.",
         .causes =
             "Drivers for absent hardware, such as Clover, still list a platform, and loaders differ in their order.",
         .remedy = "Run it under icd-doctor isolate, or disable the idle driver."},
        {.code = Code::DeviceLacksFeature,
         .name = "device-lacks-feature",
         .title = "The device lacks something that the program needs",
         .severity = "error if the program failed, else warning",
         .meaning = "A build or a call failed for want of fp64, images or a version of OpenCL C; or the program asked "
                    "about one, and left.",
         .causes = "Integrated GPUs often lack fp64, Rusticl hides it by default, and Clover has no images.",
         .remedy =
             "Set RUSTICL_FEATURES=fp64 for Rusticl, choose another device, or turn the feature off in the program.",
         .remedy_on_windows = "Choose another device, or turn the feature off in the program."},
        {.code = Code::DeviceNotUsed,
         .name = "device-not-used",
         .title = "The program saw the device, and did not use it",
         .severity = "error if it failed without a context, else warning",
         .meaning = "No call of the traced program failed, and it made no context, or failed before its first kernel.",
         .causes =
             "Its own settings, or its own list of drivers to avoid. A program that only lists devices looks the same.",
         .remedy = "Look in the program's settings and log."},
        {.code = Code::ProgramBuildFailed,
         .name = "program-build-failed",
         .title = "The program's own kernel does not build",
         .severity = "error; note if the program went on to work",
         .meaning = "The driver refused the traced program's source or options. The finding shows the log, which "
                    "programs often hide.",
         .causes = "The kernel uses another vendor's built-in functions or options.",
         .remedy = "Send the log to the program's authors, or choose another driver."},
        {.code = Code::ProgramCallFailed,
         .name = "program-call-failed",
         .title = "An OpenCL call of the program failed",
         .severity = "error; note if the program went on to work",
         .meaning = "This is the first call that failed in the traced program. Where it broke a condition of the "
                    "OpenCL specification, the finding sets its arguments beside the limit.",
         .causes = "A buffer or a work-group that is too large for the device, or a device that is busy.",
         .remedy = "Lower the size in the program's settings, or report the call to its authors. `icd-doctor explain` "
                   "takes the error's name or number too."},
        {.code = Code::ProgramForks,
         .name = "program-forks",
         .title = "The program forked after OpenCL had started",
         .severity = "error",
         .meaning = "A forked child inherits the driver's state, but neither its threads nor its hold on the GPU. The "
                    "traced child then hung, crashed or had a call fail.",
         .causes = "Python's multiprocessing forks by default before 3.14, and a program lists its devices before it "
                   "starts its workers.",
         .remedy = "Spawn the workers as new programs, or fork them before the first OpenCL call."},
        {.code = Code::ProgramSetting,
         .name = "program-setting",
         .title = "The program's own setting keeps it from a device",
         .severity = "error; warning if it has another fault or ran kernels elsewhere",
         .meaning = "A line in the traced program's settings turns OpenCL or one platform off, or it was built with "
                    "AddressSanitizer, under which a driver declines.",
         .causes = "darktable writes opencl=FALSE after any failed start, and leaves it there.",
         .remedy = "Change the line or the variable that the finding names."},
        {.code = Code::ProgramCrashes,
         .name = "program-crashes",
         .title = "The program died while it used OpenCL",
         .severity = "error",
         .meaning = "The traced program never came out of this call, or crashed once it had a context. On Windows, the "
                    "finding names the faulting module instead.",
         .causes = "A fault in the driver, a bad argument, or a kernel that writes outside its buffer.",
         .remedy = "Run verify, and try the program on another driver."},
        {.code = Code::KernelFailed,
         .name = "kernel-failed",
         .title = "A kernel does not build or launch",
         .severity = "error",
         .meaning = "The device is listed, but a small OpenCL C 1.1 program did not compile or run on it. Listing a "
                    "device uses little of a driver, so clinfo looks fine.",
         .causes = "The driver's compiler library is missing, as happens in containers; Clover has no support for this "
                   "GPU; the device's memory is used up.",
         .remedy = "Read the build log, and install the whole of the driver's package.",
         .remedy_on_windows = "Read the build log, and reinstall the driver."},
        {.code = Code::DeviceHangs,
         .name = "device-hangs",
         .title = "A device never finishes a kernel",
         .severity = "error",
         .meaning = "The device builds a kernel and accepts it, and then gives no answer before the deadline, or is "
                    "reset by its kernel module.",
         .causes = "A release of the driver that does not suit this GPU or this Linux kernel; failing hardware.",
         .remedy = "Try another release of the driver, or Mesa's Rusticl. If the device is only slow, allow more time "
                   "with --timeout.",
         .remedy_on_windows = "Update the driver, or choose Roll Back Driver in Device Manager. If the device is only "
                              "slow, allow more time with --timeout."},
        {.code = Code::WrongResults,
         .name = "wrong-results",
         .title = "A device computes wrong data",
         .severity = "error",
         .meaning = "Every call reported success, but the buffers do not hold what the kernels should have written. "
                    "Programs on this device may give wrong answers without any error. No rate is reported.",
         .causes = "A fault in the driver or its compiler; overclocked or failing memory.",
         .remedy =
             "Stop using the device. Return its clocks to their defaults, update the driver, and run a memory test."},
        {.code = Code::BandwidthLow,
         .name = "bandwidth-low",
         .title = "A device is slower than --min-bandwidth",
         .severity = "error",
         .meaning = "The results are right, but the median rate of at least one of the four kernels is below the floor "
                    "that was asked for.",
         .causes =
             "Another job is using the device; it is throttled by heat or power; the floor was set for other hardware.",
         .remedy = "Run verify again on the idle device, and check its clocks and temperature with the maker's tool."},
        {.code = Code::RequirementUnmet,
         .name = "requirement-unmet",
         .title = "Too few devices meet --require",
         .severity = "error",
         .meaning =
             "Fewer devices than the count, or than one, meet every term. For verify, only devices that passed count.",
         .causes = "A GPU or its driver was lost, or the devices lack a feature that was asked for.",
         .remedy = "Mend the cause that the finding names, or ask for less."},
        {.code = Code::DeviceLost,
         .name = "device-lost",
         .title = "A device that programs had is gone",
         .severity = "error",
         .meaning = "diff found this device under the default loader in the older snapshot, and not in the newer one.",
         .causes = "Any of the changes that diff lists: most often a driver upgraded without a restart, a removed "
                   "entry or a new variable.",
         .remedy = "Reverse the change, or follow the other findings."},
        {.code = Code::DeviceSlowed,
         .name = "device-slowed",
         .title = "A device is slower than it was",
         .severity = "error",
         .meaning = "Both snapshots were saved by verify with buffers of one size, and a rate fell by more than its "
                    "passes vary.",
         .causes = "Another job was using the device; a lower power limit or clock; a new driver.",
         .remedy =
             "Run verify --save again on the idle device. If it is still slow, reverse the changes that diff lists."},
        {.code = Code::HeadersMissing,
         .name = "headers-missing",
         .title = "The OpenCL headers are not installed",
         .severity = "error",
         .meaning = "Compilers stop with \"CL/cl.h: No such file or directory\". Drivers and loaders do not include "
                    "the headers.",
         .causes =
             "Only the run-time packages are installed; the headers are in an SDK that is not on the include path.",
         .remedy = "Install opencl-headers, or the Khronos OpenCL SDK on Windows."},
        {.code = Code::LinkLibraryMissing,
         .name = "link-library-missing",
         .title = "There is no library to link with -lOpenCL",
         .severity = "error",
         .meaning =
             "Linkers stop with \"cannot find -lOpenCL\". They look for libOpenCL.so, OpenCL.lib or libOpenCL.dll.a, "
             "and the run-time package has only libOpenCL.so.1. A few programs open the short name at run time too.",
         .causes = "The loader's development package is not installed, or only that of the other word size.",
         .remedy = "Install the loader's development package, such as ocl-icd-opencl-dev.",
         .remedy_on_windows = "Install the Khronos OpenCL SDK, or under Cygwin its libOpenCL-devel."},
        {.code = Code::BuildFailed,
         .name = "build-failed",
         .title = "A small OpenCL program does not build or start",
         .severity = "error",
         .meaning = "sdk found headers and a link library, but the compiler rejected a program that uses them, or the "
                    "program did not start. The finding shows the compiler's words.",
         .causes = "Headers from two releases mixed; a compiler without the C library's headers; a link library whose "
                   "loader is not on the run-time search path.",
         .remedy = "Install the distribution's build tools, headers and loader, and remove stale entries from CPATH "
                   "and LIBRARY_PATH.",
         .remedy_on_windows =
             "Install a compiler and one OpenCL SDK, and remove stale entries from CPATH and LIBRARY_PATH."},
        {.code = Code::RepairRefused,
         .name = "repair-refused",
         .title = "The system would not let one repair be made",
         .severity = "warning; error if --disable asked for it",
         .meaning = "fix --write made the other repairs, and left this item exactly as it was. The finding shows the "
                    "system's reason.",
         .causes = "The entry is a mount point or immutable; its owner or its extended attributes could not be given "
                   "back by undo; a read error; another program holds it open on Windows.",
         .remedy = "Remove the obstacle and run fix again, or edit the entry by hand."},
        {.code = Code::NotExamined,
         .name = "not-examined",
         .title = "Something could not be examined",
         .severity = "note",
         .meaning = "Part of the machine was left out: a search reached its limit, a mount did not answer, a read "
                    "failed, a file can be read or run only from inside Cygwin, or a service is confined in a way that "
                    "probes are not. The rest of the report holds.",
         .causes = "A very large tree or a dead network mount under /opt; Cygwin's own drivers and links, seen from "
                   "the Windows build; seccomp, SELinux or AppArmor, with --pid.",
         .remedy =
             "Name the driver's folder with --search, run Cygwin's own build of icd-doctor, or read the audit log."},
    };
    return rows;
}

std::string_view name_of(Code code) {
    const CatalogueRow* found = first_where(catalogue(), [&](const CatalogueRow& row) { return row.code == code; });
    if (!found)
        throw std::logic_error("a finding's code has no row in the catalogue");
    return found->name;
}

std::string_view name_of(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

} // namespace icd
