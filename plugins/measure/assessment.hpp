#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::measure {

struct AssessmentOptions {
    /// This is the least value that is solid. Voxels below it are *dark*.
    double level = 0;
    /// The level is taken to be the lowest between so many classes.
    std::size_t classes = 2;
    /// This takes the place of the step that the contrast gives.
    std::optional<double> step = {};
    /// A volume of no more voxels is read whole. Of a larger one, 128 patches of single slices are read.
    std::int64_t few_voxels = 1 << 22;
};

/// Describes how a level parts the values.
struct Parting {
    double level = 0;
    /// This is the share of the voxels below the level. It is 0 or 1 only if that holds for the whole volume.
    double dark = 0;
    /// This is the height of the histogram at the level, over the lower of its peaks on either side. It is near 0 in a
    /// clear valley, and near 1 on a peak or a slope.
    double overlap = 0;
};

struct Assessment {
    Parting own = {};
    /// This is the lowest of Otsu's thresholds for one class more, if that is below the level, and else the level.
    /// Its overlap is with the values below the level alone.
    Parting next = {};
    /// This is a twentieth of the contrast, which is the gap between the medians on either side of the level.
    double step = 0;
    /// These are the dark shares for a level that is one step lower and higher. The steps start midway between the
    /// values next to the level, since any level between those gives the same voxels.
    double dark_at_lower = 0, dark_at_higher = 0;
    /// At least six corners of the volume are dark, and much darker than the rest.
    bool in_air = false;
    /// Those corners are dark, and all dark voxels have one value, as the padding round a reconstruction has.
    bool padded = false;
    /// The values are a few whole numbers.
    bool segmented = false;
    /// There are so many values, whole or not. This is 0 if they are more than a few.
    std::size_t phases = 0;
    /// This is the median of the dark voxels, or the level if there are none.
    double dark_median = 0;
    /// This is the share of the voxels that are NaN or infinite. The other shares leave them out.
    double missing = 0;
};

/// Tells how well a level parts a scan, from a sample of its voxels within an optional mask on the same lattice. The
/// sample depends on the volume alone. If it lies on one side of the level, the whole volume is read to make sure.
Assessment assess_level(const Volume& volume, const std::optional<Volume>& within, const AssessmentOptions& options);

/// Returns a mask on a volume's lattice without the voxels at which the volume is NaN.
Volume without_nan(const Volume& mask, const Volume& volume);

/// Returns a mask that is on all over a volume's lattice.
Volume all_voxels_of(const Volume& volume);

/// Describes a lattice by the axes that are longer than a voxel, so that an image is taken in its plane.
struct VoxelScale {
    int dimensions = 0;
    /// This is the geometric mean of the spacings along those axes.
    double voxel_size = 1;
};

VoxelScale voxel_scale_of(const Lattice& lattice);

} // namespace voxflow::plugins::measure
