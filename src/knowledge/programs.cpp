#include "knowledge/programs.h"

#include "base/paths.h"
#include "base/ranges.h"

namespace icd {

// clang-format off
const std::vector<KnownProgram>& known_programs() {
    // Above each row is where its switches were confirmed.
    static const std::vector<KnownProgram> table{
        // pyopencl/__init__.py, choose_devices.
        {.name = "pyopencl",
         .files = {"_cl.cpython-*", "_cl.abi3.*", "_cl.cp*.pyd"},
         .variables = {"PYOPENCL_CTX"},
         .to_choose = ProgramSwitch{"PYOPENCL_CTX", "{}", "for code that calls create_some_context"}},
        // ffmpeg(1), -init_hw_device. It comes before OpenCV, which some builds link.
        {.name = "ffmpeg",
         .files = {"ffmpeg", "ffmpeg.exe"},
         .to_choose = ProgramSwitch{.words = "ffmpeg takes a platform's and a device's number, as in -init_hw_device opencl=ocl:0.0; "
                                             "`icd-doctor devices` shows them."},
         .passes_empty_platforms = true},
        // src/common/opencl.c, dt_opencl_init.
        {.name = "darktable",
         .files = {"darktable*", "libdarktable*"},
         .to_take_a_cpu = ProgramSwitch{.words = "By default darktable uses no CPU device, since its own code is faster there."},
         .to_choose = ProgramSwitch{.words = "darktable skips each platform whose clplatform_ line in darktablerc is false; "
                                             "clplatform_rusticl and clplatform_other are among them.",
                                    .mark = "clplatform_"},
         .settings = SettingsFile{"darktable/darktablerc", "--configdir", "FALSE", "opencl",
                                  {{"clplatform_rusticl", "rusticl"}, {"clplatform_nvidiacuda", "NVIDIA CUDA"},
                                   {"clplatform_amdacceleratedparallelprocessing", "AMD Accelerated Parallel Processing"},
                                   {"clplatform_intelropenclhdgraphics", "Intel(R) OpenCL HD Graphics"}}},
         .passes_empty_platforms = true},
        // hashcat --help.
        {.name = "hashcat",
         .files = {"hashcat*", "libhashcat*"},
         .to_take_a_cpu = ProgramSwitch{.words = "hashcat takes a CPU device with -D 1."},
         .to_choose = ProgramSwitch{.words = "hashcat chooses device types with -D (1 is CPU, 2 is GPU) and devices with -d. "
                                             "It skips drivers that it distrusts, unless given --force."},
         .other_back_ends = {"libnvrtc.so*", "libhiprtc.so*", "nvrtc64_*.dll"},
         .passes_empty_platforms = true},
        // modules/core/src/ocl.cpp and opencl/runtime/opencl_core.cpp.
        {.name = "OpenCV",
         .files = {"cv2.*", "libopencv_core*", "opencv_core*.dll", "opencv_world*.dll"},
         .variables = {"OPENCV_OPENCL_DEVICE", "OPENCV_OPENCL_RUNTIME"},
         .off_switches = {{"OPENCV_OPENCL_DEVICE", "disabled"}, {"OPENCV_OPENCL_RUNTIME", "disabled"}},
         .to_take_a_cpu = ProgramSwitch{"OPENCV_OPENCL_DEVICE", ":CPU:", "makes OpenCV take the CPU"},
         .to_choose = ProgramSwitch{"OPENCV_OPENCL_DEVICE", "{}:ALL:", "makes OpenCV take that platform"},
         .to_name_the_loader = ProgramSwitch{"OPENCV_OPENCL_RUNTIME", "{}", "tells OpenCV which loader to open"}},
        {.name = "clinfo", .files = {"clinfo", "clinfo.exe"}, .passes_empty_platforms = true, .only_lists = true},
    };
    return table;
}
// clang-format on

const KnownProgram& known_program(std::string_view name) {
    static const KnownProgram unknown;
    const KnownProgram* found =
        first_where(known_programs(), [&](const KnownProgram& program) { return program.name == name; });
    return found ? *found : unknown;
}

std::string identify_program(const Strings& files) {
    for (const KnownProgram& program : known_programs())
        for (const std::string& pattern : program.files)
            if (any_of(files, [&](const std::string& file) { return matches(file_name(file), pattern); }))
                return std::string(program.name);
    return {};
}

} // namespace icd
