#include "labels/cell_tables.hpp"
#include "labels/measure_labels.hpp"
#include "system/mpirun.hpp"

#include <voxflow/volume/resample.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::labels;
using Row = std::map<std::string, double>;

std::vector<Row> rows_of(const Table& table) {
    std::vector<Row> rows(table.row_count());
    for (const Column& column : table.whole())
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const auto* whole = std::get_if<Column::Integers>(&column.values);
            rows[row][column.name] = whole != nullptr ? double((*whole)[row]) : std::get<1>(column.values)[row];
        }
    return rows;
}

/// Measures a block voxel by voxel, by the definitions.
struct SlowMeasures {
    std::map<double, Row> labels;
    std::map<std::pair<double, double>, Row> contacts;

    SlowMeasures(const Block& block, const Block& values, const Affine& map, const MeasureOptions& options) {
        std::map<double, std::vector<Index3>> voxels;
        for_each_voxel(block.box(), [&](Index3 voxel) { voxels[block.at(voxel)].push_back(voxel); });
        if (!options.zero) voxels.erase(0);
        if (options.outside) voxels.erase(double(*options.outside));
        for (const auto& [label, own] : voxels) labels[label] = row_of(own, values, map);
        add_pairs(block, values, map, options);
        std::erase_if(contacts, [](const auto& contact) { return !contact.second.contains("faces"); });
    }

    static Row row_of(const std::vector<Index3>& voxels, const Block& values, const Affine& map) {
        const auto count = double(voxels.size());
        Row row{{"voxels", count}, {"area", 0}, {"min_value", INFINITY}, {"max_value", -INFINITY}};
        // The corners, edges, faces and cubes of the voxels are named by twice their middles.
        std::set<std::array<int, 3>> pieces;
        Vec3 center;
        Box box;
        double longest = 0, squares = 0;
        for (const Index3 voxel : voxels) {
            box = box | Box{voxel, voxel};
            center += map.to_world(to_vec3(voxel)) / count;
            for_each_voxel(Box{voxel * 2, voxel * 2}.grown(1), [&](Index3 at) { pieces.insert({at.x, at.y, at.z}); });
            for (const Index3 other : voxels)
                longest = std::max(longest, length(map.to_world(to_vec3(voxel - other)) - map.origin));
            row["mean"] += values.at(voxel) / count;
            row["min_value"] = std::min(row["min_value"], values.at(voxel));
            row["max_value"] = std::max(row["max_value"], values.at(voxel));
        }
        for (const Index3 voxel : voxels) squares += std::pow(values.at(voxel) - row["mean"], 2);
        for (const auto& [x, y, z] : pieces) row["euler"] += (x + y + z) % 2 == 0 ? -1 : 1;
        row["deviation"] = std::sqrt(squares / count);
        row["feret"] = longest;
        for (int axis = 0; axis < 3; ++axis) {
            row[std::string("center_") + "xyz"[axis]] = center[axis];
            row[std::string("min_") + "xyz"[axis]] = box.min[axis];
            row[std::string("max_") + "xyz"[axis]] = box.max[axis];
        }
        return row;
    }

    void add_pairs(const Block& block, const Block& values, const Affine& map, const MeasureOptions& options) {
        const Box bounds = block.box();
        const Block extended = block.extended(bounds.grown(2));
        const auto shares = direction_shares({bounds, map});
        const int dimension = (bounds.size().x > 1) + (bounds.size().y > 1) + (bounds.size().z > 1);
        const double factor = dimension == 3 ? 2 : dimension == 2 ? std::numbers::pi / 2 : 1;
        for (std::size_t direction = 0; direction < shares.size(); ++direction) {
            const Index3 step = neighbour_steps()[direction];
            const double unit = factor * map.voxel_volume() / length(map.to_world(to_vec3(step)) - map.origin);
            for_each_voxel(bounds.grown(1), [&](Index3 one) {
                const Index3 other = one + step;
                const double a = extended.at(one), b = extended.at(other);
                if (a == b || a == options.outside || b == options.outside) return;
                double area = shares[direction] * unit;
                for (int axis = 0; axis < 3; ++axis) {
                    const auto half = [&](int at) {
                        return at >= bounds.min[axis] && at <= bounds.max[axis] ? 0.5 : 0;
                    };
                    area *= half(one[axis]) + half(other[axis]);
                }
                for (const double label : {a, b})
                    if (labels.contains(label)) labels[label]["area"] += area;
                if (!labels.contains(a) || !labels.contains(b)) return;
                Row& contact = contacts[std::minmax(a, b)];
                contact["area"] += area;
                if (direction >= 3 || !bounds.contains(one) || !bounds.contains(other)) return;
                const double higher = std::max(values.at(one), values.at(other));
                contact["max_value"] = contact["faces"]++ == 0 ? higher : std::max(contact["max_value"], higher);
            });
        }
    }
};

void check_row(const Row& found, const Row& expected) {
    for (const auto& cell : expected)
        CHECK_MESSAGE(found.at(cell.first) == Approx(cell.second).epsilon(1e-9), cell.first);
}

void check_against_slow(const Volume& labels, const Block& values, MeasureOptions options) {
    const Affine& map = labels.lattice().map;
    const SlowMeasures slow(labels.read(labels.bounds()), values, map, options);
    options.values = volume_of(values, Index3::all(16), true, map);
    const Measures found = measure_labels(labels, options);
    REQUIRE(found.labels.row_count() == slow.labels.size());
    REQUIRE(found.contacts.row_count() == slow.contacts.size());
    auto label = slow.labels.begin();
    for (const Row& row : rows_of(found.labels)) {
        CHECK(row.at("label") == label->first);
        check_row(row, label++->second);
    }
    auto contact = slow.contacts.begin();
    for (const Row& row : rows_of(found.contacts)) {
        CHECK(std::pair(row.at("label_a"), row.at("label_b")) == contact->first);
        check_row(row, contact++->second);
    }
}

Affine random_map(Random& random) {
    Affine map = Affine::scaled({1, -0.5, 2}, random_vector(random));
    for (Vec3& axis : map.axes) axis += random_vector(random) * 0.2;
    return map;
}

/// Returns boxes of a few labels, with single voxels strewn over them.
Block random_labels(Random& random, const Box& box, SampleType type, int least, int most) {
    Block block = Block::filled(box, type, 0).dense();
    for (int patch = 0; patch < 40; ++patch) {
        Index3 first, size;
        for (int axis = 0; axis < 3; ++axis) {
            first[axis] = between(random, box.min[axis] - 2, box.max[axis]);
            size[axis] = patch < 10 ? between(random, 1, 3 + box.size()[axis] / 2) : 1;
        }
        block.fill(Box::of_size(size, first), between(random, least, most));
    }
    return block;
}

Block random_values(Random& random, const Box& box) {
    return block_of(box, SampleType::float32, [&](Index3) { return 1000 + random.uniform(); });
}

TEST_CASE("labels measure as they do voxel by voxel") {
    on_each_simd_path([] {
        Random random(1);
        const std::array types{SampleType::uint32, SampleType::int16, SampleType::bit, SampleType::float32,
                               SampleType::int64};
        const std::array<Index3, 4> largest{{{150, 3, 3}, {5, 40, 4}, {4, 4, 40}, {20, 20, 1}}};
        for (std::size_t round = 0; round < 20; ++round) {
            const Box box = random_box(random, largest[round % largest.size()]);
            const SampleType type = types[round % types.size()];
            const Block block = random_labels(random, box, type, type == SampleType::uint32 ? 0 : -2, 4);
            const Affine map = random_map(random);
            MeasureOptions options{.zero = round % 3 == 0};
            if (round % 7 == 3) options.outside = round % 2 * 2;
            const Volume labels = round % 3 == 1 ? leaves_of(block, Index3::all(32), map)
                                                 : volume_of(block, Index3::all(16), round % 3 == 2, map);
            check_against_slow(labels, random_values(random, box), options);
        }
    });
}

TEST_CASE("crowded bricks and tallies that go to disk measure the same") {
    Random random(2);
    const Box box = Box::of_size({70, 18, 3}, {-5, -9, 15});
    const Block block = block_of(box, SampleType::uint16, [&](Index3) { return between(random, 0, 400); });
    check_against_slow(volume_of(block, {64, 32, 16}), random_values(random, box), {.most_bytes = 20000});
}

TEST_CASE("tiles and leaves of one label measure as their voxels do") {
    const Box box = Box::of_size({100, 70, 60}, {-3, 5, -20});
    Block block = Block::filled(box, SampleType::uint8, 3).dense();
    block.fill({{70, 60, 30}, {80, 62, 33}}, 0);
    block.fill({{-3, 5, -20}, {0, 7, -19}}, 9);
    for (const bool with_values : {false, true}) {
        MeasureOptions options{.zero = true};
        if (with_values) options.values = Volume::resident(Block::filled(box, SampleType::float32, 0.1), Kind::scalar);
        const auto dense = rows_of(measure_labels(volume_of(block, Index3::all(64)), options).labels);
        CHECK(dense.at(1).at("euler") == 2);
        CHECK(rows_of(measure_labels(volume_of(block, Index3::all(16), true), options).labels) == dense);
        CHECK(rows_of(measure_labels(leaves_of(block), options).labels) == dense);
    }
}

TEST_CASE("a turned ellipsoid on an uneven lattice has its axes and a ball its area") {
    const Affine map = Affine::scaled({-1, 0.8, 1.5}, {0.3, 0.1, 0.2});
    const Vec3 along = normalized({3, -2, 1}), across = normalized(cross(along, {0, 0, 1}));
    const auto shape = [&](Vec3 radii) {
        const auto inside = [&](Index3 voxel) {
            const Vec3 at = map.to_world(to_vec3(voxel));
            return length({dot(at, along) / radii.x, dot(at, across) / radii.y,
                           dot(at, cross(along, across)) / radii.z}) <= 1;
        };
        const Block block = block_of(Box{{}, {}}.grown({31, 31, 20}), SampleType::bit, inside);
        return rows_of(measure_labels(volume_of(block, Index3::all(32), false, map)).labels).at(0);
    };
    const Row row = shape({30, 18, 12});
    CHECK(length(Vec3{row.at("length"), row.at("width"), row.at("height")} - Vec3{60, 36, 24}) < 0.2);
    CHECK(length(Vec3{row.at("axis_x"), row.at("axis_y"), row.at("axis_z")} - along) < 0.01);
    const Row ball = shape(Vec3::all(20));
    CHECK(ball.at("area") == Approx(1600 * std::numbers::pi).epsilon(0.005));
    CHECK(ball.at("sphericity") == Approx(1).epsilon(0.005));
}

TEST_CASE("the area of a disc in an image is its perimeter times the thickness") {
    const Block disc = block_of({{-40, -40, 0}, {40, 40, 0}}, SampleType::bit,
                                [](Index3 voxel) { return length(to_vec3(voxel)) < 30.3; });
    const Row row = rows_of(measure_labels(Volume::resident(disc, Kind::mask, Affine::scaled({1, 1, 3}))).labels).at(0);
    CHECK(row.at("area") == Approx(3 * 60.6 * std::numbers::pi).epsilon(0.01));
    CHECK(row.at("sphericity") == Approx(1).epsilon(0.01));
    check_row(row, {{"euler", 1}, {"height", 0}, {"touches_border", 0}});
}

TEST_CASE("a huge sparse volume costs only its content") {
    const Box bounds = Box::of_size(Index3::all(1'000'000), Index3::all(-500'000));
    const Volume mask = boxes_in(bounds, {Box::of_size(Index3::all(5), bounds.min), Box{bounds.max, bounds.max}});
    const auto rows = rows_of(measure_labels(mask, {.zero = true}).labels);
    check_row(rows.at(0), {{"voxels", 1e18}, {"euler", 1}, {"length", std::sqrt(20 / 12.0) * 1e6}});
    check_row(rows.at(1), {{"voxels", 126}, {"euler", 2}, {"feret", 999'999 * std::sqrt(3)}});
}

TEST_CASE("labels may be huge, NaN is no label and no value, and fractions are refused") {
    const Box box = Box::of_size({3, 1, 1});
    Block huge(box, SampleType::int64);
    std::ranges::copy(std::array<std::int64_t, 3>{INT64_MAX, INT64_MIN, INT64_MAX - 1},
                      huge.writable_row<std::int64_t>(0, 0).begin());
    const Table table = measure_labels(Volume::resident(huge, Kind::labels)).labels;
    CHECK(std::get<Column::Integers>(table.whole()[0].values) == Column::Integers{INT64_MIN, INT64_MAX - 1, INT64_MAX});

    const auto line = [&](std::array<double, 3> samples) {
        const auto sample = [&](Index3 voxel) { return samples[std::size_t(voxel.x)]; };
        return Volume::resident(block_of(box, SampleType::float32, sample), Kind::scalar);
    };
    const auto rows = rows_of(measure_labels(line({NAN, 2, 2}), {.values = line({1, NAN, 5})}).labels);
    REQUIRE(rows.size() == 1);
    check_row(rows[0], {{"voxels", 2}, {"mean", 5}, {"deviation", 0}});
    check_words(error_of([&] { measure_labels(line({0, 0.5, 1})); }), {"whole numbers", "0.5", "components"});
    CHECK(measure_labels(rebounded(line({1, 1, 1}), {}, 0)).labels.row_count() == 0);
}

TEST_CASE("the first columns are those of components, on any threads") {
    const InScratchFolder here;
    const std::string text = graph(
        "'rock': {'op': 'noise', 'size': [90, 80, 70], 'period': 5}, 'on': {'op': 'threshold', 'in': 'rock', 'min': "
        "0.3},"
        "'parts': {'op': 'components', 'in': 'on'}, 'a': {'op': 'write_table', 'in': 'parts.table', 'path': 'a.csv'},"
        "'it': {'op': 'measure_labels', 'in': {'labels': 'parts', 'values': 'rock'}},"
        "'b': {'op': 'write_table', 'in': 'it', 'path': 'b.csv'}");
    CHECK(number(run(text, {}, 1), "it.count") > 100);
    const std::string first = read_file("b.csv");
    run(text, {}, 5);
    CHECK(read_file("b.csv") == first);
    CHECK(shell("cut -d, -f1-14 b.csv").out == read_file("a.csv"));
}

TEST_CASE("ranks write the same tables of crowded labels" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    write_file("g.json", graph("'many': {'op': 'formula', 'expression': 'mod(x + 37 * y + 911 * z, 9000)', 'min': 0, "
                               "'max': [40, 30, 12], 'voxel_size': 1},"
                               "'grey': {'op': 'calculate', 'in': 'many', 'expression': 'sin(x * y + z)'},"
                               "'it': {'op': 'measure_labels', 'in': {'labels': 'many', 'values': 'grey'}},"
                               "'a': {'op': 'write_table', 'in': 'it', 'path': 'a.csv'}, 'b': {'op': 'write_table', "
                               "'in': 'it.contacts', 'path': 'b.csv'}"));
    const std::string job = " voxflow run -q g.json && cat a.csv b.csv && rm a.csv b.csv";
    const Outcome alone = shell(job), shared = shell(mpirun(2) + job);
    CHECK(alone.out.size() > 1'000'000);
    CHECK_MESSAGE((shared.out == alone.out), shared.err);
}

} // namespace
} // namespace voxflow::test
