#include "support/support.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

Volume row_of(const std::vector<double>& values, Kind kind, double background) {
    const Block block = block_of(Box::of_size({int(values.size()), 1, 1}), SampleType::float32,
                                 [&](Index3 voxel) { return values[std::size_t(voxel.x)]; });
    return Volume::recipe({block.box()}, kind, block.type(), [block](const Box& box) { return block.reframed(box); },
                          {.background = background});
}

Word active_bits(const Volume& volume) { return *active_voxels(volume).read(volume.bounds()).bits(0, 0); }

TEST_CASE("active voxels follow from the values, unless the description states them") {
    const std::vector<double> values{-3, -1, 0, 3, std::nan("")};
    CHECK(active_bits(row_of(values, Kind::scalar, 0)) == 0b11011);
    CHECK(active_bits(row_of(values, Kind::scalar, 3)) == 0b10111);
    CHECK(active_bits(row_of(values, Kind::sdf, 3)) == 0b10110);
    CHECK(active_bits(row_of(values, Kind::sdf, 0)) == 0b11111);
    const Volume stated = as_mask(row_of({0, 0, 1, 0, 0}, Kind::scalar, 0));
    CHECK(active_bits(row_of(values, Kind::scalar, 0).described({.active = stated})) == 0b00100);
    const Volume none = row_of({0, 0, 0}, Kind::scalar, 0);
    CHECK(active_bits(Volume::of_components(
              {row_of({1, 0, 0}, Kind::scalar, 0), none, row_of({0, 0, 2}, Kind::scalar, 0)})) == 0b101);
}

TEST_CASE("a result inherits a name and metadata, but nothing that holds only for the samples") {
    const Volume plain = row_of({1, 2}, Kind::scalar, 0);
    const Volume source = plain.described({.name = "smoke",
                                           .metadata = {{"shot", "string", "harbour"}},
                                           .grid_class = GridClass::fog,
                                           .active = as_mask(plain),
                                           .half_floats = true,
                                           .is_as_stored = true});
    const VolumeDescription same_kind = inheriting(plain, source).description();
    CHECK(same_kind.name == "smoke");
    CHECK(same_kind.metadata == source.description().metadata);
    CHECK(same_kind.grid_class == GridClass::fog);
    CHECK(!(same_kind.active || same_kind.half_floats || same_kind.is_as_stored));
    CHECK(!inheriting(as_mask(plain), source).description().grid_class);
    CHECK(inheriting(plain.described({.name = "own"}), source).description().name == "own");
}

TEST_CASE("the components of a vector recipe are made once for a box") {
    std::atomic<int> made = 0;
    const Box box = Box::of_size({9, 9, 9});
    const Volume vectors = vector_recipe({box}, SampleType::float32,
                                         [&](const Box& part) {
                                             ++made;
                                             const auto filled = [&](double value) {
                                                 return SparseBlock(part, SampleType::float32, value);
                                             };
                                             return std::array{filled(0), filled(1), filled(2)};
                                         },
                                         {});
    for (int axis = 0; axis < 3; ++axis) CHECK(vectors.component(axis).read(box).uniform() == axis);
    CHECK(made == 1);
    check_words(error_of([&] { vectors.read(box); }), {"vector"});
}

} // namespace
} // namespace voxflow::test
