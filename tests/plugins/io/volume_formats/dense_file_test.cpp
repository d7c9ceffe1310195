#include "io/volume_formats/dense_file.hpp"
#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("any box of a file reads right") {
    const InScratchFolder here;
    Random random(1);
    const Block block =
        block_of(Box::of_size({1500, 9, 5}), SampleType::int32, [&](Index3) { return between(random, -99999, 99999); });
    for (const auto encoding : {Encoding::raw, Encoding::gzip, Encoding::zlib}) {
        File file = File::scratch();
        file.append("head");
        plugins::io::write_dense(Volume::resident(block, Kind::scalar), file, encoding);
        const Volume volume = plugins::io::read_dense(
            std::move(file), {.lattice = {block.box()}, .type = SampleType::int32, .offset = 4, .encoding = encoding});
        for (int round = 0; round < 50; ++round) {
            const Box box = random_box(random, {1700, 20, 20});
            CHECK(same_samples(volume.read(box), block.reframed(box)));
        }
    }
}

/// Checks boxes of each of three frames that take turns after each voxel, row or slice, as `axis` is 0, 1 or 2.
void check_interleaved_frames(const Box& bounds, int axis, Encoding encoding) {
    Random random(1);
    constexpr int frames = 3;
    Index3 size = bounds.size();
    size[axis] *= frames;
    const Block stored =
        block_of(Box::of_size(size), SampleType::int32, [&](Index3) { return between(random, -99999, 99999); });
    const int run = (axis > 0 ? size.x : 1) * (axis > 1 ? size.y : 1);
    for (int frame = 0; frame < frames; ++frame) {
        const Block expected = block_of(bounds, SampleType::int32, [&](Index3 voxel) {
            voxel[axis] = voxel[axis] * frames + frame;
            return stored.at(voxel);
        });
        File file = File::scratch();
        plugins::io::write_dense(Volume::resident(stored, Kind::scalar), file, encoding);
        const Volume volume = plugins::io::read_dense(std::move(file), {.lattice = {bounds},
                                                                        .type = SampleType::int32,
                                                                        .encoding = encoding,
                                                                        .frames = frames,
                                                                        .frame = std::uint64_t(frame),
                                                                        .sample_stride = frames,
                                                                        .run = std::uint64_t(run)});
        CHECK(same_samples(volume.read(bounds), expected));
        for (int round = 0; round < 20; ++round) {
            const Box box = random_box(random, {800, 50, 20});
            CHECK(same_samples(volume.read(box), expected.reframed(box)));
        }
    }
}

TEST_CASE("any box of an interleaved frame reads right") {
    const InScratchFolder here;
    // A slice is longer than the buffer through which the samples pass. The gaps between rows are long, or short.
    for (int axis = 0; axis < 3; ++axis) {
        check_interleaved_frames(Box::of_size({1500, 20, 3}), axis, Encoding::raw);
        check_interleaved_frames(Box::of_size({90, 300, 2}), axis, Encoding::gzip);
    }
}

TEST_CASE("gzip data are checked to their end, whichever frame is read") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': 64}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.raw.gz'}"));
    check_words(attempt(converter("a.raw.gz", "b.raw", ", 'size': 8, 'type': 'float32'")).error,
                {"a.raw.gz", "hold 1048576"});
    const std::string whole =
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 4 4 4 16384\nencoding: gzip\n\n" + read_file("a.raw.gz");
    write_file("a.nrrd", whole);
    check_words(run(converter("a.nrrd", "b.raw")).node("in").warnings.at(0), {"frame 0 of 16384"});
    write_file("a.nrrd", whole.substr(0, whole.size() - 99));
    check_words(attempt(converter("a.nrrd", "b.raw")).error, {"cut short"});
}

} // namespace
} // namespace voxflow::test
