#pragma once

#include "volume/portions.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::volume {

/// Makes the boxes of the result of `map_bricks`.
class LocalOperator {
public:
    LocalOperator(std::vector<Volume> inputs, const MapOptions& options, BrickMap map);

    SampleType type() const { return type_; }
    Index3 margin() const { return portions_.margin(); }

    Block make(const Box& box) const;
    /// These two need a function that is independent of the position.
    std::optional<double> uniform(const Box& box) const;
    SparseBlock make_leaves(const Box& box) const;

private:
    /// Works out the result for uniform inputs from one voxel.
    double result_for(std::span<const double> values, Index3 voxel) const;
    /// Applies the function to one block for each input, on a box and its halo.
    Block apply(const Box& box, std::span<const Block> blocks) const;
    SparseBlock leaves_with_halo(const Box& box) const;

    std::vector<Volume> inputs_;
    MapOptions options_;
    SampleType type_;
    BrickMap map_;
    Portions portions_;
};

} // namespace voxflow::volume
