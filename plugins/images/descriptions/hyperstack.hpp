#pragma once

#include <string_view>
#include <vector>

namespace voxflow::plugins::images {

/// Says what changes along an axis of a hyperstack.
enum class Role { channel, slice, frame };

/// Names one image of a hyperstack. Sizes and indices are doubles, because a file may claim any number.
struct StackPlace {
    double channel = 0, slice = 0, frame = 0;

    double& operator[](Role role) { return role == Role::channel ? channel : role == Role::slice ? slice : frame; }
};

/// A hyperstack numbers its images by their channel, slice and frame.
struct Hyperstack {
    struct Axis {
        Role role;
        double size; ///< This is whole and at least 1.
    };

    static Hyperstack of_slices(double count) { return {{{Role::slice, count}}}; }
    /// Returns a hyperstack whose axes run in an order such as "ZCT", the fastest first.
    static Hyperstack in_order(std::string_view order, StackPlace sizes);
    /// Returns whether the text has each of the letters C, Z and T once.
    static bool is_order(std::string_view order);

    double images() const;
    double count(Role role) const;
    double image_at(StackPlace place) const;
    StackPlace place_of(double image) const;
    /// Gives another role to the axes that have this one.
    void reassign(Role from, Role to);

    /// The fastest axis comes first. Axes with the same role count as one, like the digits of a number.
    std::vector<Axis> axes = {};
};

} // namespace voxflow::plugins::images
