#include "graph/outline.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::graph {
namespace {

constexpr int format_version = 1;

void check_outermost_keys(const Document& document, Faults& faults) {
    const Datum& root = document.root();
    const Datum* version = root.find("voxflow");
    if (version == nullptr)
        faults.add(1, R"(a pipeline is an object that starts {"voxflow": 1, "nodes": {...}}; "voxflow" is missing)");
    else if (!version->number())
        faults.add(document.line({"voxflow"}), "\"voxflow\" is the format's version, and must be the number 1");
    else if (version->number() != format_version)
        faults.add(document.line({"voxflow"}),
                   fmt::format("the pipeline is of version {}, but this voxflow reads version {}",
                               excerpt(version->json()), format_version));
    faults.throw_if_any();

    const std::vector<std::string> keys{"voxflow", "help", "params", "inputs", "outputs", "nodes", "$schema"};
    for (const Member& member : root.get<Datum::Object>())
        if (std::ranges::find(keys, member.name) == keys.end())
            faults.add(document.line({member.name}), fmt::format("a pipeline has no key \"{}\"{}", excerpt(member.name),
                                                                 suggestion_or_list(member.name, keys)));
    if (const Datum* help = root.find("help"); help != nullptr && help->get_if<std::string>() == nullptr)
        faults.add(document.line({"help"}), "\"help\" must be text");
    const Datum* nodes = root.find("nodes");
    if (nodes != nullptr && nodes->get_if<Datum::Object>() != nullptr) return;
    faults.add(document.line({"nodes"}), "a pipeline needs \"nodes\", an object of names and nodes");
    faults.throw_if_any();
}

Outline::Input read_input(const Member& written) {
    if (const auto* type = written.value.get_if<std::string>()) return {written.name, *type, "a " + *type, ""};
    const auto* members = written.value.get_if<Datum::Object>();
    const std::vector<std::string> keys{"type", "help", "default"};
    if (members == nullptr || written.value.find("type") == nullptr)
        throw Error(R"(it is a type, such as "mesh", or an object of "type", "help" and "default")");
    for (const Member& member : *members)
        if (std::ranges::find(keys, member.name) == keys.end())
            throw Error("it takes no key \"{}\"{}", excerpt(member.name), suggestion_or_list(member.name, keys));
    const auto text = [&](std::string_view key) {
        const Datum* value = written.value.find(key);
        return value == nullptr || value->is_null() ? std::string() : value->text();
    };
    if (text("default").starts_with('$')) throw Error("its default must be a link to a node");
    return {written.name, text("type"), text("help"), text("default")};
}

Outline::Output read_output(const Member& written) {
    if (written.value.get_if<std::string>() == nullptr) throw Error(R"(it is a link, "node" or "node.output")");
    return {written.name, written.value.text()};
}

/// Reads the section "inputs" or "outputs", whichever `key` names.
template <class Port>
std::vector<Port> read_ports(const Document& document, const std::string& key, Port (*read)(const Member&),
                             Faults& faults) {
    const Datum* section = document.root().find(key);
    if (section == nullptr || section->is_null()) return {};
    if (section->get_if<Datum::Object>() == nullptr) {
        faults.add(document.line({key}), fmt::format("\"{}\" must be an object", key));
        return {};
    }
    const std::string singular = key.substr(0, key.size() - 1);
    std::vector<Port> ports;
    for (const Member& member : section->get<Datum::Object>()) {
        try {
            if (member.name.empty() || member.name.starts_with('$')) throw Error("its name is empty or starts with $");
            ports.push_back(read(member));
        } catch (const Error& error) {
            faults.add(document.line({key, member.name}),
                       fmt::format("{} \"{}\": {}", singular, excerpt(member.name), error.what()));
        }
    }
    return ports;
}

} // namespace

std::string Outline::help() const {
    const Datum* text = document.root().find("help");
    return text != nullptr ? text->text() : "";
}

Outline Outline::read(PipelineSource source, Faults& faults) {
    const std::string text = std::exchange(source.text, {});
    Document document = Document::parse(text, source.name);
    check_outermost_keys(document, faults);
    Outline outline{std::move(source), std::move(document)};
    outline.inputs = read_ports(outline.document, "inputs", read_input, faults);
    outline.outputs = read_ports(outline.document, "outputs", read_output, faults);
    return outline;
}

} // namespace voxflow::graph
