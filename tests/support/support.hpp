#pragma once

#include <voxflow/core/random.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/volume.hpp>

#include <doctest/doctest.h>

#include <filesystem>
#include <string>

namespace voxflow::test {

using doctest::Approx;

/// Makes a new, empty folder the current one for as long as it lives.
class InScratchFolder {
public:
    InScratchFolder();
    InScratchFolder(const InScratchFolder&) = delete;
    InScratchFolder& operator=(const InScratchFolder&) = delete;
    ~InScratchFolder();

private:
    std::filesystem::path before_, folder_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);
/// Returns the names in the current folder, sorted, with spaces between.
std::string listing();

/// Fails unless the text holds each of the words.
void check_words(const std::string& text, std::initializer_list<std::string_view> words);
/// Returns the message of what `work` throws, or an empty text if it does not throw.
std::string error_of(const std::function<void()>& work);

/// Runs a test once for each SIMD path that is built and that this processor has.
void on_each_simd_path(const std::function<void()>& test);

inline int between(Random& random, int low, int high) {
    return low + int(random.bits() % std::uint64_t(high - low + 1));
}
/// Returns a box near the origin, which is often at negative indices.
Box random_box(Random& random, Index3 largest);
Block block_of(const Box& box, SampleType type, const std::function<double(Index3)>& value);
/// Returns noise, with a few boxes that are all on or all off.
Block random_mask(Random& random, const Box& box, double density);
bool same_samples(const Block& a, const Block& b);

/// Returns the block as a volume with bricks of this shape. With `sparse`, it reports each uniform box.
Volume volume_of(const Block& block, Index3 brick_shape, bool sparse = false, const Affine& map = {});
/// Returns samples that are 0 but for a few boxes, some of noise and some of one value.
Block random_patches(Random& random, const Box& box, SampleType type);
/// Returns the block as a volume that has leaves, and stores only those with more than one value.
Volume leaves_of(const Block& block, Index3 brick_shape = Index3::all(32), const Affine& map = {});
/// Returns a mask that is on in some boxes, and knows it without making voxels.
Volume boxes_in(const Box& bounds, const std::vector<Box>& boxes);

/// Returns a random closed mesh, whose sort changes with the round: convex or not, with cavities, islands and handles,
/// of triangles or polygons.
MeshData random_solid(Random& random, int round);
/// Returns the faces of a mask's voxels that border no other, as quads. Voxels that touch only along an edge share it.
MeshData voxel_faces(const Block& mask);
MeshData joined(MeshData a, const MeshData& b);
MeshData inside_out(MeshData mesh);
double area_of(const MeshData& mesh);
inline Vec3 random_vector(Random& random) {
    return Vec3{random.uniform(), random.uniform(), random.uniform()} * 2 - Vec3::all(1);
}

/// Does what `is_closed` does, in a slow and obvious way.
bool pairs_up(const MeshData& mesh);
double volume_in(const MeshData& mesh);

} // namespace voxflow::test
