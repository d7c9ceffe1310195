#include "distributed/ranks.hpp"

#include "loader/locations.hpp"

#include <voxflow/core/error.hpp>

#include <dlfcn.h>

namespace voxflow::distributed {

std::unique_ptr<Ranks> Ranks::join() {
    // mpirun sets the first of these variables, and `srun --mpi=pmix` the second.
    const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
    if (size != nullptr ? std::string_view(size) == "1" : std::getenv("PMIX_RANK") == nullptr) return nullptr;
    const std::filesystem::path path = loader::own_library().parent_path() / "libvoxflow_mpi.so";
    if (!std::filesystem::exists(path))
        throw Error(
            "this voxflow was built without MPI; run it without mpirun, or install Open MPI and build it again");
    // The library is loaded globally, since Open MPI's own plugins need its symbols.
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (library == nullptr) throw Error("MPI cannot be loaded: {}", dlerror());
    return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(dlsym(library, "voxflow_join_ranks"))());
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
