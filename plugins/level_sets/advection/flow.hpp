#pragma once

#include "level_sets/held_volume.hpp"

namespace voxflow::plugins::level_sets {

/// Holds a steady velocity, and follows it through the voxels of a lattice, which need not be its own. The velocity
/// falls to 0 within one voxel beyond its bounds. Nothing moves along a flat axis of the lattice.
class Flow {
public:
    /// A path may take this many steps, each of which passes up to two voxels of the velocity.
    static constexpr int most_steps = 4096;

    /// Reads the whole velocity, which must be a vector volume.
    Flow(const Volume& velocity, const Lattice& lattice);

    /// Serves one thread. The flow must outlive it.
    class Tracer {
    public:
        explicit Tracer(const Flow& flow);

        /// Returns where a place is after a time, which may be negative. Both places are in the lattice's indices.
        /// Throws if the path meets a velocity that is not finite, or takes too many steps.
        Vec3 moved(Vec3 place, double time);

    private:
        Vec3 rate_at(Vec3 place);

        const Flow* flow_;
        std::array<HeldVolume::Sampler, 3> samplers_;
    };

private:
    std::array<HeldVolume, 3> components_;
    bool is_staggered_;
    /// These map the lattice's indices to the world and to the velocity's indices.
    Affine to_world_, to_velocity_;
    /// This turns a velocity into the rate at which the lattice's indices change.
    Affine to_rate_;
};

} // namespace voxflow::plugins::level_sets
