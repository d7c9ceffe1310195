#include "distributed/ranks.hpp"

#include "loader/locations.hpp"

#include <voxflow/core/error.hpp>

#include <dlfcn.h>

#include <array>

namespace voxflow::distributed {
namespace {

/// Returns the number in a variable of the environment, or 0 if it has none.
long number_in_variable(const char* name) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

/// Throws if a launcher has started several processes, which would each run the whole job.
void refuse_other_launchers() {
    struct Sign {
        const char* variable;
        long least; ///< From this value on, the variable shows that there are several processes.
        bool of_slurm = false;
    };
    // MPICH, Intel MPI, MVAPICH and Cray's PALS set the first of these. A Slurm allocation of several tasks is no sign,
    // since its script runs once; a step of several tasks is.
    constexpr std::array signs{Sign{"PMI_SIZE", 2},          Sign{"PMI_RANK", 1},
                               Sign{"MPI_LOCALNRANKS", 2},   Sign{"MV2_COMM_WORLD_SIZE", 2},
                               Sign{"PALS_RANKID", 1},       Sign{"SLURM_STEP_NUM_TASKS", 2, true},
                               Sign{"SLURM_PROCID", 1, true}};
    // Only the first task of `srun --pty` runs the user's shell.
    if (std::getenv("SLURM_PTY_PORT") != nullptr && number_in_variable("SLURM_PROCID") == 0 &&
        std::getenv("MPI_LOCALNRANKS") == nullptr)
        return;
    for (const Sign& sign : signs)
        if (const long value = number_in_variable(sign.variable); value >= sign.least)
            throw Error(
                "{} has started several processes ({}={}) that voxflow cannot join, so each would run the whole "
                "job; start it with Open MPI's mpirun or with srun --mpi=pmix, or give --alone if each process "
                "has a job of its own",
                sign.of_slurm ? "srun without PMIx" : "the launcher of another MPI", sign.variable, value);
}

std::unique_ptr<Ranks> join_with_mpi() {
    const std::filesystem::path path = loader::own_library().parent_path() / "libvoxflow_mpi.so";
    if (!std::filesystem::exists(path))
        throw Error(
            "this voxflow was built without MPI; run it without mpirun, or install Open MPI and build it again");
    // The library is loaded globally, since Open MPI's own plugins need its symbols.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) throw Error("MPI cannot be loaded: {}", dlerror());
    return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(dlsym(library, "voxflow_join_ranks"))());
}

} // namespace

std::unique_ptr<Ranks> Ranks::join() {
    if (number_in_variable("VOXFLOW_ALONE") != 0) return nullptr;
    // mpirun sets this variable, and `srun --mpi=pmix` the next.
    if (const long size = number_in_variable("OMPI_COMM_WORLD_SIZE"); size > 0)
        return size > 1 ? join_with_mpi() : nullptr;
    std::unique_ptr<Ranks> ranks = std::getenv("PMIX_RANK") != nullptr ? join_with_mpi() : nullptr;
    // Open MPI takes a process for the only one if it does not understand the launcher.
    if (!ranks || ranks->count() == 1) refuse_other_launchers();
    return ranks;
}

std::vector<std::string> exchange_texts(Ranks& ranks, const std::string& own) {
    std::vector<std::string> texts;
    for (const std::int64_t size : ranks.exchange(std::int64_t(own.size()))) {
        const int sender = int(texts.size());
        ranks.broadcast(texts.emplace_back(sender == ranks.own() ? own : std::string(std::size_t(size), 0)), sender);
    }
    return texts;
}

} // namespace voxflow::distributed
