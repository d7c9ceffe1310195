#include "support/support.hpp"

#include <voxflow/storage/field.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

Field field_of(const Block& samples, Index3 shape, FieldOptions options = {}) {
    options.type = samples.type();
    return Field::of(volume_of(samples, {16, 16, 16}), BrickPlan(samples.box(), shape), options);
}

/// Returns the samples with their halo, as a step must get them.
Block with_halo(const Block& samples, const Box& box, const FieldOptions& options) {
    const Box wanted = box.grown(options.halo.voxels);
    if (options.halo.edge == EdgeRule::background) return samples.reframed(wanted, options.background);
    return samples.extended(samples.box() | wanted).reframed(wanted);
}

TEST_CASE("a step gets its neighbours as they were before the pass, whichever of them the pass changes") {
    Random random(1);
    for (int round = 0; round < 40; ++round) {
        CAPTURE(round);
        const SampleType type = std::array{SampleType::bit, SampleType::uint16, SampleType::float64}[round % 3];
        const Box box = random_box(random, {80, 20, 20});
        const Index3 widths{between(random, 0, 3), between(random, 0, 5), between(random, 0, 2)};
        const FieldOptions options{
            type, {widths, round % 2 == 0 ? EdgeRule::repeat : EdgeRule::background}, round % 4 < 2 ? 0.0 : 1.0};
        Block samples = random_patches(random, box, type);
        Field field = field_of(samples, {between(random, 9, 70), 4, 8}, options);
        for (std::size_t pass = 0; pass < 3; ++pass) {
            const Block next = random_patches(random, box, type);
            const auto is_chosen = [&](const Brick& brick) { return (brick.index + pass) % 3 != 0; };
            const auto is_wrong = [&](const Brick& brick, const Block& block) {
                return same_samples(block, with_halo(samples, brick.box, options)) ? 0 : 1;
            };
            CHECK(visit_pieces(field.plan(), [&](const Brick& brick) { return is_wrong(brick, field.piece(brick)); }) ==
                  0);
            const auto step = [&](const Brick& brick, Block& block) {
                const int wrong = is_wrong(brick, block);
                block = block.dense();
                block.fill(block.box(), 1);
                block.paste(next.reframed(brick.box));
                return wrong;
            };
            CHECK(field.update(step, is_chosen) == 0);
            for (std::size_t index = 0; index < field.plan().size(); ++index)
                if (is_chosen(field.plan()[index])) samples.paste(next.reframed(field.plan()[index].box));
            CHECK(same_samples(field.read(box.grown(2)), samples.reframed(box.grown(2), options.background)));
        }
    }
}

TEST_CASE("a pass along an axis gets each run from one tile or bound to the next") {
    const Box box = Box::of_size({40, 40, 40}, Index3::all(-16)), tile = Box::of_size({8, 8, 8});
    const BrickPlan plan(box, {8, 8, 8}, [&](const Box& part) { return tile.contains(part); });
    Field field({box}, plan, {.type = SampleType::uint32});
    const int runs = field.update_along({0, 1, 2}, [](int axis, std::span<Block> run) {
        // Each pass appends a digit: the number of the piece in its run.
        for (std::size_t index = 0; index < run.size(); ++index) {
            const Box own = run[index].box();
            const bool follows = index == 0 || own.min[axis] == run[index - 1].box().max[axis] + 1;
            run[index] =
                Block::filled(own, SampleType::uint32, follows ? 10 * run[index].at(own.min) + double(index + 1) : 0);
        }
        return 1;
    });
    CHECK(runs == 3 * 26);
    const Block samples = field.read(box);
    CHECK(samples.at({-16, -8, 23}) == 125);
    CHECK(samples.at({16, 0, 0}) == 233);
    CHECK(samples.at({0, 0, 8}) == 331);
    CHECK(samples.at({0, 0, 0}) == 0);
}

TEST_CASE("what steps return is added up in the order of the pieces") {
    const BrickPlan plan(Box::of_size({64, 64, 64}), {8, 8, 8});
    const auto term = [](const Brick& brick) { return std::pow(-1.1, double(brick.index % 300)); };
    double expected = 0;
    for (std::size_t index = 0; index < plan.size(); ++index) expected += term(plan[index]);
    CHECK(visit_pieces(plan, term) == expected);
    const auto all = visit_pieces(plan, [](const Brick& brick) { return Gathered<std::size_t>{{brick.index}}; });
    CHECK(all.items.size() == plan.size());
    CHECK(std::ranges::is_sorted(all.items));
}

TEST_CASE("fields of several types change together, and a step reads one of another resolution") {
    Random random(2);
    const Box fine = Box::of_size({32, 16, 16}), coarse = Box::of_size({16, 8, 8});
    const Block samples = random_patches(random, coarse, SampleType::uint8);
    const Field source = field_of(samples, {4, 4, 4});
    const BrickPlan plan(fine, {16, 8, 8});
    const Field values({fine}, plan, {.type = SampleType::uint32}), marks({fine}, plan, {.type = SampleType::bit});
    update_fields({values, marks}, [&](const Brick& brick, std::span<Block> blocks) {
        const Block part = source.read({brick.box.min / 2, brick.box.max / 2});
        blocks[0] = block_of(brick.box, SampleType::uint8, [&](Index3 voxel) { return part.at(voxel / 2); });
        blocks[1] = nonzero(blocks[0]);
    });
    const Block expected = block_of(fine, SampleType::uint32, [&](Index3 voxel) { return samples.at(voxel / 2); });
    CHECK(same_samples(values.volume().read(fine), expected));
    CHECK(same_samples(marks.volume(Kind::mask).read(fine), nonzero(expected)));
}

TEST_CASE("tiles and pieces of one value are not stored") {
    const Box bounds{{0, 0, 0}, Index3::all(1'000'000)}, part{Index3::all(500), Index3::all(599)};
    const Volume mask = boxes_in(bounds, {part});
    const BrickPlan plan = plan_pieces(bounds, [&](const Box& box) { return mask.uniform(box) == 0.0; });
    const Field field = Field::of(mask, plan);
    const auto stored_voxels = [&](const Brick& brick) { return field.piece(brick).uniform() ? 0 : brick.box.count(); };
    CHECK(visit_pieces(plan, stored_voxels) < 2 * part.count());
    CHECK(field.volume().uniform(part.grown(-32)) == 1.0);
    CHECK(count_on(nonzero(field.read(part.grown(9)))) == part.count());
}

TEST_CASE("a field refuses what would make its samples depend on the threads") {
    const Box box = Box::of_size({8, 8, 8});
    const auto fresh = [&](int halo = 0, int side = 4) {
        return Field({box}, BrickPlan(box, Index3::all(side)), {.halo = halo});
    };
    const auto nothing = [](const auto&, const auto&) {};
    Field read = fresh(), frozen = fresh();
    check_words(error_of([&] { read.update([&](const Brick&, Block&) { read.read(box); }); }),
                {"while a pass changes it"});
    frozen.volume();
    check_words(error_of([&] { frozen.update(nothing); }), {"made a volume"});
    check_words(error_of([&] { update_fields({fresh(), fresh(0, 8)}, nothing); }), {"one plan"});
    check_words(error_of([&] { fresh(1).update_along({0}, nothing); }), {"without a halo"});
    check_words(error_of([&] { Field({box.grown(1)}, read.plan()); }), {"bounds"});
}

} // namespace
} // namespace voxflow::test
