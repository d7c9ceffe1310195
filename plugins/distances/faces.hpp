#pragma once

#include <voxflow/volume/box.hpp>

#include <string>
#include <vector>

namespace voxflow::plugins::distances {

/// Names one of the six sides of a box.
struct Face {
    int axis = 0;
    bool is_high = false;

    /// Reads a name such as "x-".
    static Face named(const std::string& name) { return {name.at(0) - 'x', name.at(1) == '+'}; }
    std::string name() const { return {char('x' + axis), is_high ? '+' : '-'}; }

    /// Returns the box with this side moved outwards by so many voxels.
    Box moved(Box box, int voxels) const {
        if (is_high) box.max[axis] += voxels;
        else box.min[axis] -= voxels;
        return box;
    }
    /// Returns the outermost layer of a box's voxels on this side.
    Box layer_of(const Box& box) const {
        return is_high ? box.cut(axis, box.max[axis])[1] : box.cut(axis, box.min[axis] + 1)[0];
    }
    /// Returns the layer of voxels just beyond it.
    Box layer_beyond(const Box& box) const { return layer_of(moved(box, 1)); }
};

using Faces = std::vector<Face>;

inline Faces all_faces() { return {{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}; }

} // namespace voxflow::plugins::distances
