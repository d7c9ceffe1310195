#include "labels/relabel.hpp"
#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::labels;

Table three_rows() { return Table({{"size", Column::Numbers{0.5, 3, 40}}, {"label", Column::Integers{100, 2, 1}}}); }

TEST_CASE("labels are kept and painted by their rows, in any type") {
    Random random(6);
    const std::map<double, double> sizes{{100, 0.5}, {2, 3}, {1, 40}};
    for (const SampleType type : {SampleType::bit, SampleType::int8, SampleType::uint32, SampleType::float64}) {
        const Box box = random_box(random, {70, 20, 20});
        const Block patches = random_patches(random, box, SampleType::uint8);
        const Block block = block_of(box, type, [&](Index3 voxel) {
            return std::array{0, 1, 2, 7, 100}[std::size_t(patches.at(voxel)) % 5];
        });
        const auto expected = [&](SampleType as, const std::function<double(double)>& value) {
            return block_of(box, as, [&](Index3 at) { return sizes.contains(block.at(at)) ? value(block.at(at)) : 0; });
        };
        for (const Volume& labels : {volume_of(block, Index3::all(16)), leaves_of(block)}) {
            const Selection kept = select_labels(labels, three_rows());
            CHECK(kept.labels.kind() == Kind::labels);
            CHECK(kept.labels.has_leaves() == labels.has_leaves());
            CHECK(same_samples(kept.labels.read(box), expected(type == SampleType::bit ? SampleType::uint8 : type,
                                                               [](double label) { return label; })));
            CHECK(same_samples(kept.mask.read(box), expected(SampleType::bit, [](double) { return 1; })));
            CHECK(
                same_samples(paint_labels(labels, three_rows(), "2 * size + label").read(box),
                             expected(SampleType::float32, [&](double label) { return 2 * sizes.at(label) + label; })));
        }
    }
}

TEST_CASE("a row for 0 is painted, and large whole numbers stay exact") {
    const Volume zeros = Volume::resident(Block::filled(Box::of_size({2, 2, 2}), SampleType::uint8, 0), Kind::labels);
    const Table row({{"label", Column::Integers{0}}, {"voxels", Column::Integers{16'777'217}}});
    CHECK(paint_labels(zeros, row, "voxels").read(zeros.bounds()).at({}) == 16'777'217);
    CHECK(select_labels(zeros, row).mask.read(zeros.bounds()).at({}) == 1);

    check_words(error_of([&] { paint_labels(zeros, row, "voxles"); }), {"voxles", "label, voxels"});
    check_words(error_of([&] { select_labels(zeros, Table({{"a", Column::Integers{}}})); }), {"no column \"label\""});
    check_words(error_of([&] { select_labels(zeros, Table({{"label", Column::Integers{4, 4}}})); }), {"several", "4"});
}

TEST_CASE("select_labels takes the table of components") {
    const auto report = run(
        graph("'rock': {'op': 'noise', 'size': 40, 'period': 5}, 'on': {'op': 'threshold', 'in': 'rock', 'min': 0.3},"
              "'all': {'op': 'components', 'in': 'on'}, 'large': {'op': 'components', 'in': 'on', 'min_voxels': 20},"
              "'it': {'op': 'select_labels', 'in': {'labels': 'all', 'table': 'all.table'}, 'where': 'voxels >= 20'},"
              "'a': {'op': 'measure', 'in': 'it.mask'}, 'b': {'op': 'measure', 'in': 'large.mask'}"));
    CHECK(number(report, "it.count") == number(report, "large.count"));
    CHECK(number(report, "it.count") < number(report, "all.count"));
    CHECK(number(report, "a.voxels") == number(report, "b.voxels"));
}

} // namespace
} // namespace voxflow::test
