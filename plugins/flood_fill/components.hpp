#pragma once

#include "flood_fill/segmentation.hpp"

#include <voxflow/table/table.hpp>

namespace voxflow::plugins::flood_fill {

struct ComponentOptions {
    Connectivity connectivity = Connectivity::faces;
    std::int64_t min_voxels = 1;
    std::optional<std::int64_t> keep_largest = {};
};

/// The connected parts of a mask's on voxels, numbered from 1 by falling size, ties by first voxel in z, y, x order.
class Components {
public:
    Components(const Volume& mask, const ComponentOptions& options);

    std::size_t count() const;
    /// 32-bit, or 64-bit from 2^31 components on.
    Volume labels() const;
    /// The voxels of the components that were kept.
    Volume mask() const;
    Table table() const;

private:
    struct Found;
    template <class T>
    Volume painted() const;

    Segmentation parts_;
    std::shared_ptr<const Found> found_;
};

} // namespace voxflow::plugins::flood_fill
