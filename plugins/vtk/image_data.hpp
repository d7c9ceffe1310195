#pragma once

#include <voxflow/volume/volume_format.hpp>

/// Both of VTK's formats for image data are parsed into these types, from which volumes are made.
namespace voxflow::plugins::vtk {

/// Holds the values of an array for one box of points.
struct ArrayPiece {
    Box points;
    /// Finds so many bytes of values. It throws if the file has another number.
    std::function<std::vector<Stretch>(const File&, std::uint64_t size)> locate;
};

struct DataArray {
    std::string name;
    bool on_cells = false;
    /// This is unset for bits and strings, which cannot be read.
    std::optional<SampleType> type = {};
    std::int64_t components = 1;
    /// Says that the file marks this array as the one to show.
    bool is_active = false;
    std::vector<ArrayPiece> pieces = {};
};

struct ImageData {
    Box points;
    Vec3 origin = {}, spacing = Vec3::all(1);
    /// The rows of this matrix follow one another. Its columns are the directions of the axes.
    std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};
    LengthUnit unit = LengthUnit::none;
    Space space = Space::none;
    std::vector<DataArray> arrays = {};
};

/// Returns the box of an extent, which has the first and the last index along each axis in turn.
Box box_of_extent(std::span<const double, 6> extent);
/// Returns the cells between some points. An axis with one point has one cell.
Box cells_between(const Box& points);

/// Returns the format whose files `parse` reads. The errors of `parse` get the file's name in front.
VolumeFormat format_read_by(ImageData (*parse)(const File&));

} // namespace voxflow::plugins::vtk
