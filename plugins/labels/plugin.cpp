#include "labels/measure_labels.hpp"
#include "labels/relabel.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/table/expressions.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::labels {
namespace {

Input<Volume> labels_input(Operator& op) {
    return op.input<Volume>("labels", "a volume of whole numbers; a mask or the inside of an sdf is the label 1");
}

Input<Table> rows_input(Operator& op) {
    return op.input<Table>("table", "a row for each label, with its number in the column label");
}

void declare_measure_labels(Operator& op) {
    op.help("Measure the size and shape of each label, and the contacts between labels.");
    auto labels = labels_input(op);
    auto values = op.input<std::optional<Volume>>("values", "adds their statistics; it is resampled onto the labels");
    auto zero = op.param<bool>("zero", "measure the label 0 like the others").or_default(false);
    auto outside = op.param<std::optional<std::int64_t>>(
        "outside", "a label for what is no part of the sample: it gets no row, and makes no surface");
    auto table = op.output<Table>("table", "a row for each label, in rising order");
    auto contacts = op.output<Table>("contacts", "a row for each pair of labels that share voxel faces");
    op.fact("count", "of the labels");
    op.fact("first", "the least indices of the volume, to compare the columns min_x, min_y and min_z with");
    op.fact("last", "its greatest indices");
    op.run([=](Context& context) {
        if (const auto warning = warning_if_misplaced("values", context[values], context[labels]))
            context.warn(*warning);
        const Measures found = measure_labels(
            context[labels], {context[values], context[zero], context[outside], context.wants(contacts)});
        context.fact("count", found.labels.row_count());
        context.fact("first", context[labels].bounds().min);
        context.fact("last", context[labels].bounds().max);
        context.set(table, found.labels);
        context.set(contacts, found.contacts);
    });
}

void declare_select_labels(Operator& op) {
    op.help("Keep the labels whose rows meet a condition. They keep their numbers.");
    auto labels = labels_input(op);
    auto rows = rows_input(op);
    auto where = op.param<std::string>("where", "an expression of the table's columns, such as volume > 10");
    auto kept = op.output<Volume>("labels", "those that were kept; 0 elsewhere");
    auto mask = op.output<Volume>("mask", "their voxels");
    auto table = op.output<Table>("table", "their rows");
    op.fact("count", "how many rows were kept");
    op.run([=](Context& context) {
        const Table chosen = rows_where(context[rows], context[where]);
        const Selection selection = select_labels(context[labels], chosen);
        context.fact("count", chosen.row_count());
        context.set(kept, selection.labels);
        context.set(mask, selection.mask);
        context.set(table, chosen);
    });
}

void declare_paint_labels(Operator& op) {
    op.help("Give each voxel a value from the row of its label.");
    auto labels = labels_input(op);
    auto rows = rows_input(op);
    auto expression = op.param<std::string>("expression", "of the table's columns, such as length / height");
    auto result = op.output<Volume>("volume", "a scalar, which is 0 where a label has no row");
    op.run([=](Context& context) {
        context.set(result, paint_labels(context[labels], context[rows], context[expression]));
    });
}

} // namespace

VOXFLOW_PLUGIN("labels", VOXFLOW_VERSION, operation("measure_labels", declare_measure_labels),
               operation("select_labels", declare_select_labels), operation("paint_labels", declare_paint_labels))

} // namespace voxflow::plugins::labels
