#include "io/volume_formats/vector_samples.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::io {
namespace {

/// Makes a box of the interleaved samples, whose x counts from 0 at the first voxel of a row.
Block interleaved_block(const Volume& vectors, const Box& box) {
    const int start = vectors.bounds().min.x;
    Box voxels = box, samples = box;
    voxels.min.x = start + box.min.x / 3;
    voxels.max.x = start + box.max.x / 3;
    samples.min.x = box.min.x / 3 * 3;
    samples.max.x = box.max.x / 3 * 3 + 2;
    Block result(samples, vectors.type());
    for (int axis = 0; axis < 3; ++axis) {
        const Block component = vectors.component(axis).read(voxels);
        with_sample_type(result.type(), [&]<class T>(T) {
            for_each_row(box, [&](int y, int z) {
                const std::span<const T> row = component.row<T>(y, z);
                T* target = result.writable_row<T>(y, z).data() + axis;
                for (std::size_t x = 0; x < row.size(); ++x) target[3 * x] = row[x];
            });
        });
    }
    return result.reframed(box);
}

} // namespace

Volume interleaved_samples(const Volume& volume, const std::filesystem::path& path, Context& context) {
    if (volume.kind() != Kind::vector) return volume;
    if (is_staggered(volume))
        context.warn(fmt::format("{}: the format has no staggered grids, so the components are averaged to the voxels' "
                                 "centres; a VDB file keeps them",
                                 path.string()));
    const Volume vectors = at_centres(volume);
    Box bounds = volume.bounds();
    if (bounds.size().x > Lattice::max_size / 3)
        throw Error("{}: a row of vectors can have at most {} voxels; VDB has no such limit", path.string(),
                    Lattice::max_size / 3);
    bounds.max.x = 3 * bounds.size().x - 1;
    bounds.min.x = 0;
    return Volume::recipe({bounds}, Kind::scalar, vectors.type(), std::bind_front(interleaved_block, vectors));
}

} // namespace voxflow::plugins::io
