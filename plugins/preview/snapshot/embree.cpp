#include "preview/snapshot/embree.hpp"

#include <voxflow/core/error.hpp>

#include <dlfcn.h>

namespace voxflow::plugins::preview {
namespace {

/// Returns what `dlopen` or `dlsym` gave, or throws with the loader's reason if that is null.
void* required(void* found) {
    if (found != nullptr) return found;
    const char* reason = dlerror();
    throw Error("a picture of meshes needs Embree's library {}, which cannot be loaded ({}); install the Debian "
                "package libembree3-3, or add the library's folder to LD_LIBRARY_PATH",
                VOXFLOW_EMBREE_SONAME, reason != nullptr ? reason : "no reason is given");
}

} // namespace

Embree::Embree() : library_(required(dlopen(VOXFLOW_EMBREE_SONAME, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE))) {}

void* Embree::address_of(const char* function) const { return required(dlsym(library_, function)); }

const Embree& Embree::loaded() {
    static const Embree functions;
    return functions;
}

} // namespace voxflow::plugins::preview
