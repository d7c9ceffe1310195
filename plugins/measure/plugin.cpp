#include "measure/assessment.hpp"
#include "measure/facts.hpp"
#include "measure/histogram.hpp"
#include "measure/level_check.hpp"
#include "measure/message.hpp"
#include "measure/statistics/summary.hpp"
#include "measure/table_lines.hpp"

#include <voxflow/loader/plugin.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/table/expressions.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::measure {
namespace {

void declare_measure(Operator& op) {
    op.help("Measure a mesh or a volume. Prints the facts, unless an $expr uses them.");
    op.sink();
    auto subject =
        op.input<std::variant<Mesh, Volume>>("value", "what to measure; a vector counts as its length").or_vector();
    auto table = op.output<Table>("table", "the facts, as one row");
    op.fact("vertices", "of a mesh");
    op.fact("faces", "of a mesh");
    op.fact("triangles", "that a mesh's faces would make");
    op.fact("area", "of a mesh");
    op.fact("volume", "that a mesh encloses, or of the voxels that are on, in world units");
    op.fact("closed", "whether each edge of a mesh has two faces, which run along it in opposite directions");
    op.fact("components", "how many sets of faces share no vertex");
    op.fact("min", "the low corner of a mesh's bounding box, or a volume's least value");
    op.fact("max", "the high corner of a mesh's bounding box, or a volume's greatest value");
    op.fact("center", "of a mesh's bounding box");
    op.fact("kind", "of a volume: scalar, sdf, mask, labels or vector");
    op.fact("size", "a volume's voxels along each axis");
    op.fact("voxels", "how many are on: inside for an sdf, else non-zero");
    op.fact("fraction", "the share of the voxels within the bounds that are on");
    op.fact("unit", "of length, such as mm; absent if nothing has named one");
    op.run([=](Context& context) {
        const Datum::Object facts = std::visit([](const auto& value) { return facts_of(value); }, context[subject]);
        for (const Member& fact : facts) {
            context.fact(fact.name, fact.value);
            if (!context.facts_are_used())
                context.say(fmt::format("{}.{}: {}", display(context.name()), fact.name, display(fact.value)));
        }
        context.set(table, table_of(facts));
    });
}

void declare_print(Operator& op) {
    op.help("Print named values. They are also the node's facts.");
    op.sink();
    auto values = op.param<Datum::Object>("values", "names and values, which may be expressions");
    auto table = op.output<Table>("table", "the values, as one row");
    op.facts_named_by(values);
    op.run([=](Context& context) {
        for (const Member& fact : context[values]) {
            context.fact(fact.name, fact.value);
            context.say(fmt::format("{}: {}", display(fact.name), display(fact.value)));
        }
        if (context.wants(table)) context.set(table, table_of(context[values]));
    });
}

void declare_print_table(Operator& op) {
    op.help("Print the first rows of a table.");
    op.sink();
    auto table = op.input<Table>("table", "any table");
    auto columns = op.param<std::optional<std::vector<std::string>>>("columns", "those to show; by default all");
    auto rows = op.param<std::int64_t>("rows", "the most to show").at_least(0).at_most(10000).or_default(20);
    op.run([=](Context& context) {
        for (std::string& line : table_lines(context[table], {context[columns], std::size_t(context[rows])}))
            context.say(std::move(line));
    });
}

void declare_warn(Operator& op) {
    op.help("Give a warning if a condition holds. The run goes on.");
    op.sink();
    auto when = op.param<bool>("when", "the condition, which is usually an expression");
    auto message = op.param<std::string>("message", "what is wrong and what to do; {name} shows one of the values");
    auto values = op.param<std::optional<Datum::Object>>("values", "names and values, which may be expressions");
    op.run([=](Context& context) {
        if (context[when]) context.warn(with_values(context[message], context[values].value_or(Datum::Object())));
    });
}

void declare_check_level(Operator& op) {
    op.help("Hand a volume on, and warn if no sample is below a level. It stops reading at the first that is.");
    op.sink();
    auto volume = op.input<Volume>("volume", "any volume");
    auto level = op.param<std::optional<double>>("level", "without one, nothing is checked");
    auto same = op.output<Volume>("volume", "the input; linking to this spares the volume a second reader");
    op.run([=](Context& context) {
        if (const auto range = context[level] ? range_if_all_reach(context[volume], *context[level]) : std::nullopt)
            context.warn(
                fmt::format("no sample is below the level of {:.9g}, so it parts nothing; they run from {:.9g} "
                            "to {:.9g}, so give a \"level\" between those",
                            *context[level], range->min, range->max));
        context.set(same, context[volume]);
    });
}

constexpr std::int64_t most_classes = 5;

/// Returns the name of the fact for a threshold, where the lowest has index 0.
std::string name_of_level(std::size_t index) { return index == 0 ? "otsu" : fmt::format("otsu_{}", index + 1); }

void declare_histogram(Operator& op) {
    op.help("Count a volume's values, and find the levels that best part them into classes.");
    auto volume =
        op.input<Volume>("volume", "any volume; a vector counts as its length, and NaN and infinity are left out")
            .or_vector();
    auto within = op.input<std::optional<Volume>>("within", "a mask of the voxels to count");
    auto bins = op.param<std::int64_t>("bins", "of equal width, from the least value to the greatest")
                    .at_least(1)
                    .at_most(65536)
                    .or_default(256);
    auto classes = op.param<std::int64_t>("classes", "how many materials the volume shows, air included")
                       .at_least(2)
                       .at_most(most_classes)
                       .or_default(2);
    auto table = op.output<Table>("table", "low, high and voxels of each bin, and share_below, which is up to its end");
    op.fact("otsu", "the least value of the second class, ready for threshold's min; absent with under two values");
    op.fact("otsu_2", "the least value of the third class, if there is one");
    op.fact("otsu_3", "the least value of the fourth class, if there is one");
    op.fact("otsu_4", "the least value of the fifth class, if there is one");
    op.fact("voxels", "how many were counted");
    op.fact("mean", "of the values");
    op.fact("deviation", "their standard deviation");
    op.fact("median", "the least value with half of the voxels at or below it");
    op.fact("p10", "the same for a tenth of the voxels");
    op.fact("p90", "the same for nine tenths");
    op.run([=](Context& context) {
        if (const auto warning = warning_if_misplaced("within", context[within], context[volume]))
            context.warn(*warning);
        std::optional<Volume> mask = context[within];
        if (mask) mask = on_lattice(as_mask(*mask), context[volume].lattice());
        const HistogramOptions options{.bins = context.wants(table) ? std::size_t(context[bins]) : 0,
                                       .classes = std::size_t(context[classes])};
        const Volume numbers = context[volume].kind() == Kind::vector ? magnitude(context[volume]) : context[volume];
        const Histogram counted = histogram(numbers, mask, options);
        if (context.wants(table)) context.set(table, counted.table());
        context.fact("voxels", counted.count);
        if (counted.count == 0) {
            context.warn(mask ? "no voxel with a finite value lies within the mask, so there is no level to find"
                              : "no voxel has a finite value, so there is no level to find");
            return;
        }
        const std::size_t levels = counted.levels.size();
        // A node whose table is not read is there for its levels.
        const char* remedy = context.wants(table) ? "" : R"(; give the pipeline's "level" yourself)";
        if (levels == 0)
            context.warn(fmt::format("the voxels have fewer than two values, so no level parts them{}", remedy));
        else if (levels + 1 < options.classes)
            context.warn(fmt::format(R"(the values fall into only {} classes, so there is no {}; lower "classes")",
                                     levels + 1, name_of_level(levels)));
        for (std::size_t index = 0; index < levels; ++index) context.fact(name_of_level(index), counted.levels[index]);
        context.fact("mean", counted.mean);
        context.fact("deviation", counted.deviation);
        context.fact("median", counted.median);
        context.fact("p10", counted.p10);
        context.fact("p90", counted.p90);
    });
}

void declare_assess_level(Operator& op) {
    op.help("Hand a scan on, and tell from a sample of its voxels how well a level parts it.");
    auto volume = op.input<Volume>("volume", "a scan");
    auto within = op.input<std::optional<Volume>>("within", "a mask of the voxels to count");
    auto level = op.param<double>("level", "the least value that is solid; voxels below it are dark");
    auto classes = op.param<std::int64_t>("classes", "for how many the level is the lowest threshold")
                       .at_least(2)
                       .at_most(most_classes)
                       .or_default(2);
    auto step = op.param<std::optional<double>>("step", "by which the level is lowered and raised").at_least(0);
    auto has_nan =
        op.param<bool>("has_nan", "take NaN out of the region even if the sample shows none").or_default(false);
    auto same = op.output<Volume>("volume", "the input; linking to this spares the volume a second reader");
    auto region =
        op.output<Volume>("region", "the voxels to count, without those that are NaN if the fact has_nan holds");
    op.fact("level", "as it was given");
    op.fact("dark", "the share of the voxels below the level; 0 and 1 are exact");
    op.fact("overlap", "the histogram's height at the level, over its lower peak: 0 in a clear valley, 1 in none");
    op.fact("step", "by default a twentieth of the gap between the medians on either side of the level");
    op.fact("dark_at_lower", "the dark share for a level that is one step lower");
    op.fact("dark_at_higher", "the same for one step higher");
    op.fact("next_level", "the lowest of Otsu's thresholds for one class more, if that is lower");
    op.fact("next_dark", "the dark share for that level");
    op.fact("next_overlap", "the overlap at that level");
    op.fact("in_air", "whether at least six corners are dark, and much darker than the rest");
    op.fact("padded", "whether the corners are so, and all dark voxels of a grey scan have one value");
    op.fact("segmented", "whether the values are at most 32 whole numbers");
    op.fact("phases", "how many values there are, whole or not; 0 for more than 32");
    op.fact("dark_median", "the median of the dark voxels, or the level if there are none");
    op.fact("missing", "the share of the voxels that are NaN or infinite, which the other shares leave out");
    op.fact("has_nan", "whether there are such voxels, or the parameter says so");
    op.fact("dimensions", "how many axes are longer than a voxel: 2 for an image");
    op.fact("voxel_size", "the geometric mean of the spacings along those axes");
    op.fact("is_sdf", "whether the volume is a signed distance field, whose solid is what lies below the level");
    op.run([=](Context& context) {
        std::optional<Volume> mask = context[within];
        if (mask) mask = on_lattice(as_mask(*mask), context[volume].lattice());
        const Assessment found =
            assess_level(context[volume], mask, {context[level], std::size_t(context[classes]), context[step]});
        context.fact("level", found.own.level);
        context.fact("dark", found.own.dark);
        context.fact("overlap", found.own.overlap);
        context.fact("step", found.step);
        context.fact("dark_at_lower", found.dark_at_lower);
        context.fact("dark_at_higher", found.dark_at_higher);
        context.fact("next_level", found.next.level);
        context.fact("next_dark", found.next.dark);
        context.fact("next_overlap", found.next.overlap);
        context.fact("in_air", found.in_air);
        context.fact("padded", found.padded);
        context.fact("segmented", found.segmented);
        context.fact("phases", std::int64_t(found.phases));
        context.fact("dark_median", found.dark_median);
        context.fact("missing", found.missing);
        const bool leaves_nan_out = context[has_nan] || found.missing > 0;
        context.fact("has_nan", leaves_nan_out);
        const VoxelScale scale = voxel_scale_of(context[volume].lattice());
        context.fact("dimensions", std::int64_t{scale.dimensions});
        context.fact("voxel_size", scale.voxel_size);
        context.fact("is_sdf", context[volume].kind() == Kind::sdf);
        const Volume counted = mask ? *mask : all_voxels_of(context[volume]);
        context.set(region, leaves_nan_out ? without_nan(counted, context[volume]) : counted);
        context.set(same, context[volume]);
    });
}

void declare_tabulate(Operator& op) {
    op.help("Make a table from the rows of another: choose rows, and rename or work out columns.");
    auto rows = op.input<Table>("table", "any table");
    auto columns = op.param<std::optional<Datum::Object>>(
        "columns", "names, each with an expression of the input's columns as text; by default those columns");
    auto where = op.param<std::optional<std::string>>("where", "an expression that chooses rows; by default all");
    auto values = op.param<std::optional<Datum::Object>>("values", "further numbers that the expressions may name");
    auto result = op.output<Table>("table", "the chosen rows, in their order");
    op.fact("count", "of those rows");
    op.run([=](Context& context) {
        const Datum::Object constants = context[values].value_or(Datum::Object());
        Table table = context[rows];
        if (const auto condition = context[where]) table = rows_where(table, *condition, constants);
        if (const auto expressions = context[columns]) table = calculated_columns(table, *expressions, constants);
        context.fact("count", table.row_count());
        context.set(result, table);
    });
}

void declare_summarize(Operator& op) {
    op.help("Sum up a column of a table as facts.");
    auto rows = op.input<Table>("table", "any table");
    auto column = op.param<std::string>("column", "a column of numbers; rows that have NaN there are left out");
    auto weight = op.param<std::optional<std::string>>("weight", "a column of weights; by default rows weigh the same");
    auto table = op.output<Table>("table", "the facts, as one row; one that is absent is NaN");
    op.fact("count", "of the rows");
    op.fact("sum", "of the values, without weights");
    op.fact("min", "the least value; this and the following are absent without rows");
    op.fact("max", "the greatest value");
    op.fact("mean", "by weight");
    op.fact("p10", "the least value with a tenth of the weight at or below it");
    op.fact("median", "the same for half of the weight");
    op.fact("p90", "the same for nine tenths");
    op.run([=](Context& context) {
        const Summary found = summarize(context[rows], {context[column], context[weight]});
        if (found.left_out > 0)
            context.warn(fmt::format(R"({} of {} rows are left out, since they have NaN in the column "{}")",
                                     found.left_out, found.left_out + found.count, context[column]));
        if (found.count == 0) context.warn("there are no rows to sum up, so the only facts are count and sum");
        else if (std::isnan(found.median))
            context.warn(R"(all weights are 0, so there is no mean and no percentile; choose another "weight")");
        const Datum::Object facts{{"count", found.count},   {"sum", found.sum},   {"min", found.min},
                                  {"max", found.max},       {"mean", found.mean}, {"p10", found.p10},
                                  {"median", found.median}, {"p90", found.p90}};
        for (const Member& fact : facts)
            if (!std::isnan(fact.value.number().value_or(0))) context.fact(fact.name, fact.value);
        context.set(table, table_of(facts));
    });
}

} // namespace

VOXFLOW_PLUGIN("measure", VOXFLOW_VERSION, operation("measure", declare_measure), operation("print", declare_print),
               operation("print_table", declare_print_table), operation("warn", declare_warn),
               operation("check_level", declare_check_level), operation("histogram", declare_histogram),
               operation("assess_level", declare_assess_level), operation("summarize", declare_summarize),
               operation("tabulate", declare_tabulate))

} // namespace voxflow::plugins::measure
