#include "vtk/image_data.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/runtime/file_choices.hpp>
#include <voxflow/storage/stretches.hpp>
#include <voxflow/volume/unused_options.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::vtk {
namespace {

bool is_readable(const DataArray& array) { return array.type && (array.components == 1 || array.components == 3); }

FileChoices choices_in(const ImageData& image) {
    FileChoices result{"grid"};
    for (const DataArray& array : image.arrays)
        result.choices.push_back(
            {array.name.empty() ? std::to_string(result.choices.size()) : array.name,
             fmt::format("{}{} on {}", array.components == 1 ? "" : fmt::format("{} x ", array.components),
                         array.type ? name_of(*array.type) : "bits or text", array.on_cells ? "cells" : "points")});
    return result;
}

/// Returns the index of the array that is read unless the user chooses.
std::size_t usual_array(const std::vector<DataArray>& arrays) {
    const auto merit = [](const DataArray& array) { return std::pair(is_readable(array), array.is_active); };
    return std::size_t(std::ranges::max_element(arrays, {}, merit) - arrays.begin());
}

/// Returns the lattice of the points, or of the centres of the cells. Its indices start at 0.
Lattice lattice_of(const ImageData& image, bool on_cells) {
    Lattice lattice{Box::of_size((on_cells ? cells_between(image.points) : image.points).size()), {}, image.space};
    Vec3 first = to_vec3(image.points.min);
    for (int axis = 0; axis < 3; ++axis) {
        const bool is_flat = image.points.size()[axis] == 1;
        const auto column = std::size_t(axis);
        lattice.map.axes[column] =
            Vec3{image.direction[column], image.direction[3 + column], image.direction[6 + column]} *
            (is_flat && image.spacing[axis] == 0 ? 1 : image.spacing[axis]);
        if (on_cells && !is_flat) first[axis] += 0.5;
    }
    lattice.map.origin = image.origin;
    lattice.map.origin = lattice.map.to_world(first);
    lattice.validate();
    return lattice;
}

/// Returns the box of the values that some voxels have, where the components of each follow one another along x.
Box values_of(const Box& voxels, int components) {
    const Index3 size = voxels.size();
    return checked_bounds({double(size.x) * components, double(size.y), double(size.z)},
                          {double(voxels.min.x) * components, double(voxels.min.y), double(voxels.min.z)});
}

bool is_covered(const Box& box, std::span<const Volume> pieces) {
    const auto piece = std::ranges::find_if(pieces, [&](const Volume& one) { return !(one.bounds() & box).empty(); });
    if (piece == pieces.end()) return false;
    const std::span later(piece + 1, pieces.end());
    const Box common = piece->bounds() & box;
    Box rest = box;
    for (int axis = 0; axis < 3; ++axis) {
        const auto [below, from_start] = rest.cut(axis, common.min[axis]);
        const auto [within, above] = from_start.cut(axis, common.max[axis] + 1);
        if ((!below.empty() && !is_covered(below, later)) || (!above.empty() && !is_covered(above, later)))
            return false;
        rest = within;
    }
    return true;
}

/// Returns all values of an array, on the box that `values_of` gives.
Volume stored_values(const File& file, const ImageData& image, const DataArray& array, const Lattice& lattice) {
    const auto components = int(array.components);
    const SampleType type = array.type.value_or(SampleType::uint8);
    const Lattice whole{values_of(lattice.bounds, components), lattice.map, lattice.space};
    if (double(whole.bounds.count()) > 0x1p58) throw Error("its size is past all limits");
    std::vector<Volume> pieces;
    for (const ArrayPiece& piece : array.pieces) {
        if (!image.points.contains(piece.points)) throw Error("the extent of a piece reaches beyond the whole");
        const Box own = array.on_cells ? cells_between(piece.points) : piece.points;
        const Box box = values_of(Box::of_size(own.size(), own.min - image.points.min), components);
        pieces.push_back(read_stretches({box, lattice.map, lattice.space}, type,
                                        piece.locate(file, std::uint64_t(box.count()) * size_of(type))));
    }
    if (pieces.size() == 1 && pieces.front().bounds() == whole.bounds) return pieces.front();
    if (!is_covered(whole.bounds, pieces))
        throw Error("its pieces do not fill its whole extent; is it one of the files of a .pvti set?");
    const auto make = [pieces, type](const Box& box) {
        Block block(box, type);
        for (const Volume& piece : pieces)
            if (const Box common = piece.bounds() & box; !common.empty()) block.paste(piece.read(common));
        return block;
    };
    return Volume::recipe(whole, Kind::scalar, type, make, options_for_rows(whole.bounds));
}

Volume as_vectors(const Volume& values, const Lattice& lattice) {
    const bool fits_floats = size_of(values.type()) <= 2 || values.type() == SampleType::float32;
    const SampleType type = fits_floats ? SampleType::float32 : SampleType::float64;
    const auto make = [values, type](const Box& box) {
        const Block triples = values.read(values_of(box, 3)).converted(type).dense();
        const auto component = [&]<class T>(T, std::size_t axis) {
            Block block(box, type);
            const auto* from = reinterpret_cast<const T*>(triples.bytes().data());
            auto* to = reinterpret_cast<T*>(block.writable_bytes().data());
            for (std::size_t voxel = 0; voxel < std::size_t(box.count()); ++voxel) to[voxel] = from[3 * voxel + axis];
            return SparseBlock(block);
        };
        const auto along = [&](std::size_t axis) {
            return type == SampleType::float32 ? component(0.0F, axis) : component(0.0, axis);
        };
        return std::array{along(0), along(1), along(2)};
    };
    const RecipeOptions options = options_for_rows(lattice.bounds);
    return vector_recipe(lattice, type, make, {options, options, options});
}

Volume read_array(const File& file, const ImageData& image, const VolumeReadOptions& options, Context& context) {
    if (image.points.empty() || image.arrays.empty()) throw Error("it holds no values on points or cells");
    for (const std::string& warning : unused_options(file.name(), options, {.grid = true})) context.warn(warning);
    const FileChoices choices = choices_in(image);
    const std::size_t index =
        chosen_index(file.name(), choices, "array", options.grid, usual_array(image.arrays), context);
    const DataArray& array = image.arrays[index];
    if (!is_readable(array))
        throw Error("the array \"{}\" has {}; only numbers of one or three components can be read",
                    choices.choices[index].value, choices.choices[index].summary);
    const Lattice lattice = lattice_of(image, array.on_cells);
    const Volume values = stored_values(file, image, array, lattice);
    return (array.components == 3 ? as_vectors(values, lattice) : values).with_unit(image.unit);
}

} // namespace

Box box_of_extent(std::span<const double, 6> extent) {
    const Vec3 first{extent[0], extent[2], extent[4]}, last{extent[1], extent[3], extent[5]};
    if (!std::ranges::all_of(extent, [](double index) { return std::abs(index) <= Lattice::max_index; }))
        throw Error("its extent is past the limit of ±{}", Lattice::max_index);
    return checked_bounds(last - first + Vec3::all(1), first);
}

Box cells_between(const Box& points) { return {points.min, highest(points.min, points.max - Index3::all(1))}; }

VolumeFormat format_read_by(ImageData (*parse)(const File&)) {
    VolumeFormat format;
    format.read = [parse](const std::filesystem::path& path, const VolumeReadOptions& options, Context& context) {
        const File file = File::open(path);
        return naming_file(path, [&] { return read_array(file, parse(file), options, context); });
    };
    format.may_be_raw = true;
    format.list_choices = [parse](const std::filesystem::path& path, Context&) {
        return std::vector{choices_in(naming_file(path, [&] { return parse(File::open(path)); }))};
    };
    return format;
}

} // namespace voxflow::plugins::vtk
