#include "preview/report/declaration.hpp"

#include "preview/report/report.hpp"

#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::preview {

void declare_write_report(Operator& op) {
    op.help("Write one HTML page to mail or print: what the pipeline printed, its warnings, pictures, charts and "
            "tables, and how they were made.");
    op.runs_last();
    auto values = op.input<std::vector<ReportValue>>(
                        "values", "a mask or labels after a scalar volume are tinted over it; meshes in a row share a "
                                  "picture")
                      .or_vector();
    auto path = op.param<OutputPath>("path", "the page, whose name ends in .html");
    auto title = op.param<std::optional<std::string>>("title", "by default the pipeline's name");
    auto notes = op.param<std::optional<std::string>>("notes", "text that stands under the title");
    auto captions = op.param<std::optional<std::vector<std::string>>>(
        "captions", "one for each link; by default, or if it is empty, the link's name");
    auto rows = op.param<std::int64_t>("rows", "the most to show of a table")
                    .or_default(std::int64_t(ReportOptions().rows))
                    .at_least(0)
                    .at_most(10'000);
    auto color =
        op.param<std::string>("color", "of meshes, as for snapshot; it may be a column of the table that follows them")
            .or_default(SceneOptions().color);
    auto window = op.param<std::optional<std::vector<double>>>(
        "window", "the values at the ends of the meshes' ramp of colours; by default they follow the values");
    auto view = op.param<std::optional<Vec3>>("view", "the direction from meshes to the eye");
    auto up = op.param<Vec3>("up", "the direction that is up for meshes").or_default(SceneOptions().up);
    const auto options_of = [=](const Arguments& arguments) {
        return ReportOptions{.title = arguments[title].value_or(""),
                             .notes = arguments[notes].value_or(""),
                             .rows = std::size_t(arguments[rows]),
                             .scene = {.view = arguments[view],
                                       .up = arguments[up],
                                       .color = arguments[color],
                                       .window = window_from(arguments[window])}};
    };
    op.check([=](const Arguments& arguments) {
        if (!has_suffix(arguments[path], ".html") && !has_suffix(arguments[path], ".htm"))
            throw Error("{}: a report is a web page, so its name must end in .html; a browser can print it as PDF",
                        arguments[path].string());
        bearing_of(options_of(arguments).scene); // This throws for a wrong "view", "up" or "window".
        if (const auto texts = arguments[captions]; texts && texts->size() != arguments.link_count(values))
            throw Error("there are {} captions for {} links; give one for each", texts->size(),
                        arguments.link_count(values));
    });
    op.run([=](Context& context) {
        const std::vector<std::string>& links = context.link_names(values);
        const std::vector<std::string> texts = context[captions].value_or(std::vector<std::string>(links.size()));
        if (texts.size() != links.size())
            throw Error("a linked node is switched off, so {} captions are left for {} links", texts.size(),
                        links.size());
        std::vector<ReportEntry> entries;
        for (const ReportValue& value : context[values])
            entries.push_back({value, links[entries.size()], texts[entries.size()]});
        context.create(context[path]).append(report_page(entries, context.history(), options_of(context)));
    });
}

} // namespace voxflow::plugins::preview
