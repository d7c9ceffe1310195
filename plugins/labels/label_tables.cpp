#include "labels/label_tables.hpp"

#include "labels/ellipsoid.hpp"

namespace voxflow::plugins::labels {
namespace {

struct LabelRow {
    Label label = 0;
    std::int64_t voxels = 0, euler = 0;
    Vec3 center = {};
    Box box = {};
    double area = 0, feret = 0;
    Ellipsoid ellipsoid = {};
    double mean = NAN, deviation = NAN, min_value = NAN, max_value = NAN;
};

LabelRow row_of(const LabelTally& tally, const TableOptions& options) {
    const Affine& map = options.lattice.map;
    std::vector<Vec3> corners;
    corners.reserve(tally.corners.voxels().size());
    for (const Index3 voxel : tally.corners.voxels())
        corners.push_back(Affine{map.axes, {}}.to_world(to_vec3(voxel - tally.box.min)));
    LabelRow row{.label = tally.label,
                 .voxels = tally.sums.voxels,
                 .euler = tally.euler_eighths / 8,
                 .center = map.to_world(tally.sums.mean() + to_vec3(options.lattice.bounds.min)),
                 .box = tally.box,
                 .area = double(tally.area) * options.area_unit,
                 .feret = greatest_distance(std::move(corners)),
                 .ellipsoid = ellipsoid_of(tally.sums.covariance(), map)};
    if (const ValueTally& values = tally.values; values.count > 0) {
        // Rounding must not give values that are all alike another mean, or a spread.
        row.mean = std::clamp(values.sum / double(values.count), values.min, values.max);
        row.deviation = values.min == values.max ? 0 : std::sqrt(values.squares / double(values.count));
        row.min_value = values.min;
        row.max_value = values.max;
    }
    return row;
}

bool touches_border(const Box& box, const Box& bounds) {
    for (int axis = 0; axis < 3; ++axis)
        if (bounds.size()[axis] > 1 && (box.min[axis] == bounds.min[axis] || box.max[axis] == bounds.max[axis]))
            return true;
    return false;
}

/// Returns the thickness of an image's slice, or nothing for a lattice that is no image.
std::optional<double> slice_thickness(const Lattice& lattice) {
    std::vector<Vec3> steps;
    for (int axis = 0; axis < 3; ++axis)
        if (lattice.bounds.size()[axis] > 1) steps.push_back(lattice.map.axes[std::size_t(axis)]);
    if (steps.size() != 2) return std::nullopt;
    return lattice.map.voxel_volume() / length(cross(steps[0], steps[1]));
}

/// Makes columns from a range of the rows in a spool.
template <class Row>
class ColumnMaker {
public:
    ColumnMaker(const Spool& spool, std::size_t begin, std::size_t end) : rows_(end - begin) {
        spool.read(begin * sizeof(Row), std::as_writable_bytes(std::span(rows_)));
    }

    template <class Cell>
    void add(std::string name, const Cell& cell) {
        constexpr bool is_whole = std::is_integral_v<std::decay_t<std::invoke_result_t<Cell, const Row&>>>;
        std::conditional_t<is_whole, Column::Integers, Column::Numbers> cells;
        cells.reserve(rows_.size());
        for (const Row& row : rows_) cells.push_back(std::invoke(cell, row));
        columns_.push_back({std::move(name), std::move(cells)});
    }
    template <class Cell>
    void add_axes(const std::string& name, const Cell& cell) {
        for (int axis = 0; axis < 3; ++axis)
            add(name + '_' + "xyz"[axis], [&](const Row& row) { return std::invoke(cell, row)[axis]; });
    }
    Columns columns() && { return std::move(columns_); }

private:
    std::vector<Row> rows_;
    Columns columns_;
};

Columns label_columns(ColumnMaker<LabelRow> maker, const TableOptions& options) {
    const auto volume = [&](const LabelRow& row) { return double(row.voxels) * options.lattice.map.voxel_volume(); };
    const auto diameter = [&](const LabelRow& row) {
        return std::cbrt(6 / std::numbers::pi * double(row.voxels) * options.lattice.map.voxel_volume());
    };
    maker.add("label", &LabelRow::label);
    maker.add("voxels", &LabelRow::voxels);
    maker.add("volume", volume);
    maker.add("diameter", diameter);
    maker.add_axes("center", &LabelRow::center);
    maker.add_axes("min", [](const LabelRow& row) { return row.box.min; });
    maker.add_axes("max", [](const LabelRow& row) { return row.box.max; });
    maker.add("touches_border", [&](const LabelRow& row) { return touches_border(row.box, options.lattice.bounds); });
    maker.add("area", &LabelRow::area);
    maker.add("feret", &LabelRow::feret);
    const std::optional<double> thickness = slice_thickness(options.lattice);
    maker.add("sphericity", [&](const LabelRow& row) {
        // The least area for a volume is that of a ball, or in an image that of a disc's rim.
        const double across = diameter(row);
        const double least_area =
            thickness ? 2 * std::sqrt(std::numbers::pi * volume(row) * *thickness) : std::numbers::pi * across * across;
        return row.area > 0 ? least_area / row.area : NAN;
    });
    maker.add("length", [](const LabelRow& row) { return row.ellipsoid.axes.x; });
    maker.add("width", [](const LabelRow& row) { return row.ellipsoid.axes.y; });
    maker.add("height", [](const LabelRow& row) { return row.ellipsoid.axes.z; });
    maker.add_axes("axis", [](const LabelRow& row) { return row.ellipsoid.direction; });
    maker.add("euler", &LabelRow::euler);
    if (options.with_values) {
        maker.add("mean", &LabelRow::mean);
        maker.add("deviation", &LabelRow::deviation);
        maker.add("min_value", &LabelRow::min_value);
        maker.add("max_value", &LabelRow::max_value);
    }
    return std::move(maker).columns();
}

} // namespace

Table label_table(SortedTallies<LabelTally> tallies, const TableOptions& options) {
    const auto spool = std::make_shared<Spool>(options.most_bytes);
    std::vector<LabelTally> waiting;
    std::size_t waiting_bytes = 0;
    const auto finish_waiting = [&] {
        std::vector<LabelRow> rows(waiting.size());
        parallel_ranges(rows.size(), 1 + rows.size() / 64, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) rows[index] = row_of(waiting[index], options);
        });
        spool->append(as_text(std::as_bytes(std::span(rows))));
        waiting.clear();
        waiting_bytes = 0;
    };
    std::move(tallies).drain([&](LabelTally tally) {
        if (tally.sums.voxels == 0) return;
        waiting_bytes += serialised_size(tally);
        waiting.push_back(std::move(tally));
        if (2 * waiting_bytes > options.most_bytes) finish_waiting();
    });
    finish_waiting();
    return Table::chunked(spool->size() / sizeof(LabelRow), [spool, options](std::size_t begin, std::size_t end) {
        return label_columns({*spool, begin, end}, options);
    });
}

Table contact_table(SortedTallies<ContactTally> tallies, const TableOptions& options) {
    const auto spool = std::make_shared<Spool>(options.most_bytes);
    std::string waiting;
    std::move(tallies).drain([&](const ContactTally& tally) {
        if (tally.faces > 0) serialise(tally, waiting);
        if (waiting.size() > 1 << 16) spool->append(std::exchange(waiting, {}));
    });
    spool->append(waiting);
    return Table::chunked(spool->size() / sizeof(ContactTally), [spool, options](std::size_t begin, std::size_t end) {
        ColumnMaker<ContactTally> maker(*spool, begin, end);
        maker.add("label_a", &ContactTally::low);
        maker.add("label_b", &ContactTally::high);
        maker.add("faces", &ContactTally::faces);
        maker.add("area", [&](const ContactTally& row) { return double(row.area) * options.area_unit; });
        // Adding zero turns -0 into 0, so it does not matter which came first.
        if (options.with_values) maker.add("max_value", [](const ContactTally& row) { return row.max_value + 0.0; });
        return std::move(maker).columns();
    });
}

} // namespace voxflow::plugins::labels
