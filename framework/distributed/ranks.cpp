#include "distributed/ranks.hpp"

#include "loader/locations.hpp"

#include <voxflow/core/error.hpp>

#include <dlfcn.h>

namespace voxflow::detail {

std::unique_ptr<Ranks> Ranks::join() {
    // mpirun sets the first, and `srun --mpi=pmix` the second.
    const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
    if (size != nullptr ? std::string_view(size) == "1" : std::getenv("PMIX_RANK") == nullptr) return nullptr;
    const std::filesystem::path path = own_library().parent_path() / "libvoxflow_mpi.so";
    if (!std::filesystem::exists(path))
        throw Error(
            "this voxflow was built without MPI; run it without mpirun, or install Open MPI and build it again");
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL); // Open MPI's own plugins need its symbols
    if (library == nullptr) throw Error("MPI cannot be loaded: {}", dlerror());
    return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(dlsym(library, "voxflow_join_ranks"))());
}

} // namespace voxflow::detail
