#include "knowledge/sandboxes.h"

#include "base/ranges.h"

namespace icd {

const std::vector<Sandbox>& sandboxes() {
    static const std::vector<Sandbox> table{
        {.name = "Flatpak",
         .variables = {"FLATPAK_ID"},
         .files = {"/.flatpak-info"},
         .with_toolkit = "flatpak run --device=all",
         .with_nodes = {"flatpak run --device=all"},
         .update = "flatpak update",
         .brings_the_library = true,
         .with_variable = {"flatpak override --user --env=", " APP"}},
        {.name = "Snap",
         .profile_prefix = "snap.",
         .with_toolkit = "snap connect NAME:opengl",
         .with_nodes = {"snap connect NAME:opengl"},
         .update = "snap refresh"},
        {.name = "Apptainer",
         .variables = {"APPTAINER_CONTAINER", "SINGULARITY_CONTAINER"},
         .files = {"/.singularity.d"},
         .with_toolkit = "apptainer run --nv",
         .with_nodes = {"apptainer run --bind ", " (or --rocm)"},
         .between_nodes = ",",
         .with_variable = {"apptainer run --env "}},
        {.name = "Kubernetes",
         .variables = {"KUBERNETES_SERVICE_HOST"},
         .with_toolkit = "resources.limits: nvidia.com/gpu: 1",
         .with_nodes =
             {"resources.limits: amd.com/gpu, gpu.intel.com/i915 or gpu.intel.com/xe, from the vendor's device plugin"},
         .with_group = {"securityContext.supplementalGroups: [", "]"},
         .names_the_group = true,
         .built_from_dockerfile = true,
         .with_variable = {"ENV "}},
        {.name = "Podman",
         .settings = {{"container", "podman"}},
         .files = {"/run/.containerenv"},
         .with_toolkit = "podman run --device nvidia.com/gpu=all",
         .with_nodes = {"podman run --device "},
         .between_nodes = " --device ",
         .with_group = {"podman run --group-add keep-groups"},
         .without_filter = "podman run --security-opt seccomp=unconfined",
         .more_tasks = "podman run --pids-limit -1",
         .more_memory = "podman run --memory 4g",
         .built_from_dockerfile = true,
         .with_variable = {"ENV "}},
        {.name = "Docker",
         .files = {"/.dockerenv"},
         .with_toolkit = "docker run --gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility",
         .with_nodes = {"docker run --device "},
         .between_nodes = " --device ",
         .with_group = {"docker run --group-add "},
         .names_the_group = true,
         .without_filter = "docker run --security-opt seccomp=unconfined",
         .more_tasks = "docker run --pids-limit -1",
         .more_memory = "docker run --memory 4g",
         .loses_hosts_groups = true,
         .built_from_dockerfile = true,
         .with_variable = {"ENV "}},
        {.name = "bubblewrap",
         .ancestor = "bwrap",
         .with_toolkit = "bwrap --dev-bind /dev /dev",
         .with_nodes = {"bwrap --dev-bind "},
         .between_nodes = " --dev-bind ",
         .names_nodes_twice = true},
    };
    return table;
}

const Sandbox* find_sandbox(std::string_view name) {
    return first_where(sandboxes(), [&](const Sandbox& sandbox) { return sandbox.name == name; });
}

const Strings& scheduler_variables() {
    static const Strings names{"SLURM_JOB_ID", "SLURM_JOBID",  "PBS_JOBID",  "LSB_JOBID",
                               "SGE_TASK_ID",  "_CONDOR_SLOT", "FLUX_JOB_ID"};
    return names;
}

} // namespace icd
