#include "labels/relabel.hpp"

#include "labels/codes.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/table/expressions.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::labels {
namespace {

std::vector<Label> labels_in(const Columns& columns) {
    const auto column = std::ranges::find(columns, "label", &Column::name);
    if (column == columns.end() || std::holds_alternative<Column::Texts>(column->values))
        throw Error(R"(the table has no column "label" of numbers; link that of measure_labels or components)");
    if (const auto* whole = std::get_if<Column::Integers>(&column->values)) return *whole;
    std::vector<Label> labels;
    for (const double number : std::get<Column::Numbers>(column->values)) labels.push_back(label_from(number));
    return labels;
}

/// Holds a value for each label that has a row.
class LabelValues {
public:
    LabelValues(const Table& rows, const std::string& expression) {
        const TableExpression value(expression, rows.layout());
        labels_in(rows.layout());
        entries_.reserve(rows.row_count());
        in_order(
            rows.chunk_count(),
            [&](std::size_t index) {
                const Columns chunk = rows.chunk(index);
                return std::pair(labels_in(chunk), value.of(chunk));
            },
            [&](const std::pair<std::vector<Label>, Column::Numbers>& chunk) {
                for (std::size_t row = 0; row < chunk.first.size(); ++row)
                    entries_.push_back({chunk.first[row], chunk.second[row]});
            });
        std::ranges::sort(entries_, {}, &Entry::label);
        if (const auto twice = std::ranges::adjacent_find(entries_, {}, &Entry::label); twice != entries_.end())
            throw Error("the table has several rows for the label {}; it must have one at most", twice->label);
    }

    /// Returns 0 for a label without a row.
    double of(Label label) const {
        if (entries_.empty() || label < entries_.front().label || label > entries_.back().label) return 0;
        // Labels mostly count up without gaps.
        const std::uint64_t guess = std::uint64_t(label) - std::uint64_t(entries_.front().label);
        if (guess < entries_.size() && entries_[guess].label == label) return entries_[guess].value;
        const auto found = std::ranges::lower_bound(entries_, label, {}, &Entry::label);
        return found->label == label ? found->value : 0;
    }

    bool fit_float32() const {
        return std::ranges::all_of(entries_, [](const Entry& entry) {
            return std::abs(entry.value) <= 0x1p24 || !std::isfinite(entry.value);
        });
    }

private:
    struct Entry {
        Label label;
        double value;
    };
    std::vector<Entry> entries_;
};

/// Returns the block that has `sample_of(label)` at each voxel. That is called once for each run of a label.
template <class T, class SampleOf>
Block relabelled(const Block& labels, const SampleOf& sample_of) {
    const Codes codes(labels);
    Block result(labels.box(), sample_type_of<T>());
    const T of_zero = sample_of(0);
    T sample = of_zero;
    std::uint32_t last = 0;
    for_each_row(labels.box(), [&](int y, int z) {
        T* target = result.writable_row<T>(y, z).data();
        for (const std::uint32_t code : codes.block().row<std::uint32_t>(y, z)) {
            if (code != last) sample = code == 0 ? of_zero : sample_of(codes.label_of(code));
            last = code;
            *target++ = sample;
        }
    });
    return result;
}

Volume painted(const Volume& labels, const std::shared_ptr<const LabelValues>& values, Kind kind, SampleType type) {
    const MapOptions options{
        kind, type, {}, kind == Kind::mask ? 0 : values->of(label_from(labels.background())), true};
    return map_bricks({labels}, options, [values, type](const Box&, std::span<const Block> in) {
        const auto value_of = [&](Label label) { return values->of(label); };
        if (type == SampleType::bit) return relabelled<std::uint8_t>(in[0], value_of).converted(type);
        return type == SampleType::float32 ? relabelled<float>(in[0], value_of) : relabelled<double>(in[0], value_of);
    });
}

} // namespace

Selection select_labels(const Volume& labels, const Table& rows) {
    const Volume source = as_labels(labels);
    const auto chosen = std::make_shared<const LabelValues>(rows, "1");
    const SampleType type = source.type() == SampleType::bit ? SampleType::uint8 : source.type();
    const auto keep = [chosen, type](const Box&, std::span<const Block> in) {
        return with_sample_type(type, [&]<class T>(T) {
            return relabelled<T>(in[0], [&](Label label) { return T(chosen->of(label) != 0 ? label : 0); });
        });
    };
    return {map_bricks({source}, {.kind = Kind::labels, .type = type, .position_independent = true}, keep),
            painted(source, chosen, Kind::mask, SampleType::bit)};
}

Volume paint_labels(const Volume& labels, const Table& rows, const std::string& expression) {
    const auto values = std::make_shared<const LabelValues>(rows, expression);
    return painted(as_labels(labels), values, Kind::scalar,
                   values->fit_float32() ? SampleType::float32 : SampleType::float64);
}

} // namespace voxflow::plugins::labels
