#pragma once

#include "core/arithmetic.hpp"

#include <voxflow/core/affine.hpp>
#include <voxflow/volume/block.hpp>

namespace voxflow::volume {

/// Works out one expression on blocks. The first three variables of the arithmetic are x, y and z.
struct FormulaKernel {
    core::Arithmetic arithmetic;
    Affine map;
    /// The functions below take one input for each of these variables.
    std::vector<std::size_t> variables = {};
    SampleType type = SampleType::float32;

    bool uses_position() const { return arithmetic.needed[0] || arithmetic.needed[1] || arithmetic.needed[2]; }

    /// Keeps all further results within ±limit.
    void cut_off_at(double limit);

    /// Returns the result for one value of each input. The expression must not use the position.
    double result_for(std::span<const double> values) const;
    Block make(const Box& box, std::span<const Block> inputs) const;
    /// Works out only the voxels at which a mask is on, and puts them into a block of float64 on the same box.
    void overwrite(const Block& mask, std::span<const Block> inputs, Block& result) const;

private:
    /// Returns whether the position that the expression uses changes along an axis of the lattice.
    bool moves_along(std::size_t axis) const;
    void fill(const Box& portion, std::span<const Block> inputs, Block& result) const;
};

} // namespace voxflow::volume
