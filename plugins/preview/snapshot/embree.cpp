#include "preview/snapshot/embree.hpp"

namespace voxflow::plugins::preview {

Embree::Embree()
    : library_(VOXFLOW_EMBREE_LIBRARY, boost::dll::load_mode::type(boost::dll::load_mode::rtld_now | RTLD_NODELETE)) {}

const Embree& Embree::loaded() {
    static const Embree functions;
    return functions;
}

} // namespace voxflow::plugins::preview
