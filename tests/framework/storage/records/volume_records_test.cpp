#include "storage/records/volume_records.hpp"

#include "support/support.hpp"

#include <voxflow/volume/description.hpp>

namespace voxflow::test {
namespace {

/// Returns a volume after its way through records, and adds up their bytes.
Volume through_records(const Volume& volume, std::size_t& bytes) {
    const storage::RecordMaker maker = storage::volume_records(volume);
    storage::RecordReader reader{maker.head, {}, {0}, nullptr};
    std::vector<std::string> segments;
    for (std::size_t index = 0; index < maker.steps.count; ++index) {
        const storage::Record record = maker.make(index);
        reader.notes.push_back(record.note);
        for (const std::string& segment : record.segments) bytes += segments.emplace_back(segment).size();
        reader.first_segment.push_back(segments.size());
    }
    reader.segment = [segments](std::size_t index) { return segments[index]; };
    return storage::volume_from(reader);
}

TEST_CASE("records keep the components, the active voxels and the description of a volume, and only its leaves") {
    Random random(4);
    const Box box = Box::of_size({200, 100, 70}, {-5, -9, 3});
    const auto patches = [&](SampleType type) { return leaves_of(random_patches(random, box, type), {128, 64, 64}); };
    const Volume volume = Volume::of_components({patches(SampleType::float32), patches(SampleType::float32),
                                                 patches(SampleType::float32)})
                              .with_unit(LengthUnit::mm)
                              .described({.name = "",
                                          .metadata = {{"a", "b", "c"}},
                                          .grid_class = GridClass::staggered,
                                          .active = patches(SampleType::bit),
                                          .half_floats = true});
    std::size_t bytes = 0;
    const Volume back = through_records(volume, bytes);
    CHECK(bytes < std::size_t(box.count()));
    for (int axis = 0; axis < 3; ++axis) {
        CHECK(back.component(axis).has_leaves());
        CHECK(same_samples(back.component(axis).read(box), volume.component(axis).read(box)));
    }
    CHECK(same_samples(active_voxels(back).read(box), active_voxels(volume).read(box)));
    CHECK(back.unit() == LengthUnit::mm);
    CHECK(back.description().name == "");
    CHECK(back.description().metadata == volume.description().metadata);
    CHECK(back.description().grid_class == GridClass::staggered);
    CHECK(back.description().half_floats);
}

} // namespace
} // namespace voxflow::test
