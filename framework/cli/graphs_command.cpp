#include "cli/commands.hpp"
#include "graph/outline.hpp"

namespace voxflow::cli {
namespace {

using graph::Outline;

/// Describes each parameter by its `name`, its `help`, whether it is `required`, and its `default`, `choices` and
/// limits if it has them.
Datum::List parameters_of(const Outline& outline) {
    Datum::List list;
    const Datum* section = outline.document.root().find("params");
    if (section == nullptr || section->get_if<Datum::Object>() == nullptr) return list;
    for (const Member& parameter : section->get<Datum::Object>()) {
        const Datum* help = parameter.value.find("help");
        const Datum* fallback = parameter.value.find("default");
        const bool is_described = help != nullptr || fallback != nullptr;
        if (!is_described) fallback = &parameter.value;
        Datum::Object entry{
            {"name", parameter.name}, {"help", help != nullptr ? help->text() : ""}, {"required", fallback == nullptr}};
        if (fallback != nullptr) entry.push_back({"default", *fallback});
        for (const char* key : {"choices", "whole", "above", "at_least"})
            if (const Datum* value = parameter.value.find(key); is_described && value != nullptr)
                entry.push_back({key, *value});
        list.emplace_back(std::move(entry));
    }
    return list;
}

Datum graph_datum(const std::string& name, const Outline& outline) {
    Datum::List inputs, outputs;
    for (const auto& input : outline.inputs)
        inputs.emplace_back(Datum::Object{{"name", input.name}, {"type", input.type}, {"help", input.help}});
    for (const auto& output : outline.outputs) outputs.emplace_back(Datum::Object{{"name", output.name}});
    return Datum::Object{{"name", name},           {"file", outline.source.file.string()},
                         {"help", outline.help()}, {"params", parameters_of(outline)},
                         {"inputs", inputs},       {"outputs", outputs}};
}

/// Returns what follows a parameter's help, such as " [one of x y z, default z]".
std::string note_on(const Datum& parameter) {
    std::string text;
    if (const Datum* choices = parameter.find("choices");
        choices != nullptr && choices->get_if<Datum::List>() != nullptr) {
        text += ", one of";
        for (const Datum& choice : choices->get<Datum::List>()) text += " " + choice.text();
    }
    if (const Datum* whole = parameter.find("whole"); whole != nullptr && whole->text() == "true") text += ", integer";
    if (const Datum* least = parameter.find("above")) text += ", above " + least->text();
    if (const Datum* least = parameter.find("at_least")) text += ", at least " + least->text();
    if (const Datum* fallback = parameter.find("default"); fallback == nullptr) {
        text += ", required";
    } else if (!fallback->is_null() && !fallback->text().empty()) {
        const Datum* expression = fallback->find("$expr");
        text += ", default " + (expression != nullptr ? expression : fallback)->text();
    }
    return text.empty() ? text : " [" + text.substr(2) + "]";
}

void explain_graph(const Outline& outline) {
    fmt::print("{}\n  {}\n\nParameters\n", outline.source.file.string(), outline.help());
    for (const Datum& parameter : parameters_of(outline))
        fmt::print("  {:<16} {}{}\n", parameter.find("name")->text(), parameter.find("help")->text(),
                   note_on(parameter));
    fmt::print("\nA parameter of one of its nodes is given as --set NODE.NAME=VALUE.\n");
    if (!outline.inputs.empty() || !outline.outputs.empty()) fmt::print("\nAs a node\n");
    for (const auto& input : outline.inputs) fmt::print("  input  {:<9} {} [{}]\n", input.name, input.help, input.type);
    for (const auto& output : outline.outputs) fmt::print("  output {}\n", output.name);
}

} // namespace

void graphs_command(const CommandLine& line) {
    Datum::List list;
    for (const std::string& name : line.subject ? std::vector{*line.subject} : graph::shipped_graphs()) {
        const graph::PipelineSource source =
            line.subject ? graph::read_pipeline(name) : graph::read_shipped_graph(name);
        graph::Faults faults(source.name);
        const auto outline = Outline::read(source, faults);
        faults.throw_if_any();
        if (line.json) {
            list.push_back(graph_datum(name, outline));
        } else if (line.subject) {
            explain_graph(outline);
        } else {
            std::string names;
            for (const Datum& parameter : parameters_of(outline))
                names += (names.empty() ? "" : ", ") + parameter.find("name")->text();
            fmt::print("{:<12} {}\n{:<12} ({})\n", name, outline.help(), "", names);
        }
    }
    if (line.json) fmt::print("{}\n", Datum(list).json(2));
}

} // namespace voxflow::cli
