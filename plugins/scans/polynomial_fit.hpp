#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::scans {

constexpr int highest_degree = 6;

/// A polynomial in the coordinates of a box, whose outer faces are at -1 and 1.
struct Polynomial {
    struct Term {
        Index3 powers;
        double factor;
    };

    Box box;
    std::vector<Term> terms;

    /// Writes the values along one row of voxels, at these x coordinates.
    void evaluate(std::span<const double> along_x, int y, int z, std::span<double> values) const;
};

struct PolynomialFit {
    /// Its box is the least that holds the voxels which were fitted. Without any, that is empty.
    Polynomial polynomial;
    double mean = 0;
    /// This says that those voxels leave terms open which the volume's bounds would fix, as a plane of voxels does.
    bool is_open = false;
};

/// Finds the polynomial with the least squared error at the finite voxels within the mask, in one pass. A term that
/// those voxels cannot tell from the ones of lower degree is left out. The lattice does not matter, since a polynomial
/// in the indices is one of the same degree in the world.
PolynomialFit fit_polynomial(const Volume& volume, const std::optional<Volume>& within, int degree);

} // namespace voxflow::plugins::scans
