#include "graph/graph_parameters.hpp"

#include "graph/convert.hpp"
#include "graph/path_names.hpp"

namespace voxflow::graph {
namespace {

/// Returns what a value counts towards `GraphParameters::max_expanded_bytes`.
std::size_t counted_bytes(const Datum& datum, std::size_t depth = 0) {
    if (depth > Document::max_depth) throw Error("values are nested deeper than the limit of {}", Document::max_depth);
    std::size_t bytes = 32;
    if (const auto* text = datum.get_if<std::string>()) bytes += text->size();
    if (const auto* list = datum.get_if<Datum::List>())
        for (const Datum& item : *list) bytes += counted_bytes(item, depth + 1);
    if (const auto* object = datum.get_if<Datum::Object>())
        for (const Member& member : *object) bytes += member.name.size() + counted_bytes(member.value, depth + 1);
    return bytes;
}

/// Gives a text from the command line its type. It becomes a number only if that number would be written the very same
/// way, and a flag only if the default is one. Otherwise it stays text.
Datum typed(const std::string& text, const Datum& fallback) {
    if (const auto number = number_in(text); number && number->text() == text) return *number;
    if (fallback.get_if<bool>() != nullptr && (text == "true" || text == "false")) return text == "true";
    return text;
}

bool has_several_numbers(const Datum& value) {
    const auto* text = value.get_if<std::string>();
    return value.get_if<Datum::List>() != nullptr || (text != nullptr && text->find(',') != std::string::npos);
}

/// Returns a key of an entry of `params`, if it has that. An object without `help` or `default` is a mere value.
const Datum* key_of(const Datum& declared, const char* key) {
    const bool is_described = declared.find("help") != nullptr || declared.find("default") != nullptr;
    return is_described ? declared.find(key) : nullptr;
}

/// Returns what `above`, `at_least` and `whole` ask of a parameter, if its entry has any of them.
std::optional<detail::ParameterSpec> limits_of(const Member& parameter) {
    const Datum *above = key_of(parameter.value, "above"), *whole = key_of(parameter.value, "whole");
    const Datum* at_least = key_of(parameter.value, "at_least");
    const Datum* least = above != nullptr ? above : at_least;
    if (least == nullptr && whole == nullptr) return std::nullopt;
    if (above != nullptr && at_least != nullptr) throw Error(R"(give "above" or "at_least", not both)");
    if (least != nullptr && !least->number()) throw Error(R"("above" and "at_least" must be numbers)");
    if (whole != nullptr && whole->get_if<bool>() == nullptr) throw Error(R"("whole" must be true or false)");
    const bool is_whole = whole != nullptr && whole->get<bool>();
    return detail::ParameterSpec{.name = parameter.name,
                                 .help = "",
                                 .type = {is_whole ? detail::BaseType::integer : detail::BaseType::number},
                                 .minimum = least != nullptr ? least->number() : std::nullopt,
                                 .minimum_excluded = above != nullptr};
}

} // namespace

GraphParameters::GraphParameters(const Document& document, const GivenParameters& given,
                                 const std::filesystem::path& folder, MeansFact means_fact, std::size_t& expanded_bytes,
                                 Faults& faults)
    : means_fact_(std::move(means_fact)), expanded_bytes_(expanded_bytes) {
    static const Datum::Object none;
    const Datum* section = document.root().find("params");
    const auto* declared = section == nullptr || section->is_null() ? &none : section->get_if<Datum::Object>();
    if (declared == nullptr) {
        faults.add(document.line({"params"}), "\"params\" must be an object of names and defaults");
        declared = &none;
    }
    for (const Member& parameter : *declared) declare(parameter, document.line({"params", parameter.name}), faults);

    const auto note_vectors = [&] {
        for (const auto& [name, entry] : entries_)
            if (has_several_numbers(entry.value)) vectors_.insert(name);
    };
    note_vectors();
    take(given, faults);
    note_vectors();
    entries_.try_emplace("graph_dir", Entry{folder.string(), Entry::State::resolved, folder.native().size()});

    for (const Member& parameter : *declared) {
        if (entries_.at(parameter.name).state != Entry::State::faulty || given.may_lack) continue;
        const Datum* help = parameter.value.find("help");
        const std::string what =
            fmt::format("parameter \"{}\"{}", parameter.name, help != nullptr ? " (" + help->text() + ")" : "");
        if (given.refuse) {
            given.refuse(parameter.name, "needs the " + what);
        } else {
            faults.add(document.line({"params", parameter.name}),
                       fmt::format("{} is required; give it with --set {}=VALUE", what, parameter.name));
        }
    }
    // Every parameter is resolved here, so that a fault in its default is reported at its own line.
    const auto settle = [&](const std::string& name, const auto& work) {
        try {
            work();
        } catch (const Error& error) {
            faults.add(document.line({"params", name}), fmt::format("parameter \"{}\": {}", name, error.what()));
        } catch (const AlreadyReported&) {
        }
    };
    // Those with choices come first, so that the defaults which use them get the declared spelling.
    for (const Member& parameter : *declared)
        if (const Datum* choices = key_of(parameter.value, "choices"))
            settle(parameter.name, [&] {
                find(parameter.name);
                choose(parameter.name, *choices);
            });
    for (const Member& parameter : *declared) settle(parameter.name, [&] { check_limits(parameter); });
}

void GraphParameters::check_limits(const Member& parameter) {
    const Datum& value = *find(parameter.name);
    const std::optional<detail::ParameterSpec> spec = limits_of(parameter);
    if (!spec || is_absent(value, spec->type) || expression_text(value) != nullptr) return;
    Entry& entry = entries_.at(parameter.name);
    entry.state = Entry::State::faulty; // It stays so if this throws.
    converted_and_checked(value, *spec);
    entry.state = Entry::State::resolved;
}

void GraphParameters::choose(const std::string& name, const Datum& choices) {
    Entry& entry = entries_.at(name);
    entry.state = Entry::State::faulty; // It stays so if this throws.
    const auto* list = choices.get_if<Datum::List>();
    const auto is_text = [](const Datum& choice) { return choice.get_if<std::string>() != nullptr; };
    if (list == nullptr || list->empty() || !std::ranges::all_of(*list, is_text))
        throw Error(R"("choices" must be a list of texts, such as ["x", "y", "z"])");
    const detail::ParameterSpec spec{.name = name, .help = "", .type = {detail::BaseType::text}, .choices = *list};
    if (!entry.value.is_null()) entry.value = converted_and_checked(entry.value, spec);
    entry.state = Entry::State::resolved;
}

void GraphParameters::take(const GivenParameters& given, Faults& faults) {
    const auto lacks = [&](const std::string& name) {
        return fmt::format("has no parameter \"{}\"{}", excerpt(name), suggestion_or_list(name, names_));
    };
    for (const Setting& setting : given.settings) {
        const auto found = entries_.find(setting.name);
        if (found == entries_.end()) {
            other_settings_.push_back(setting);
            continue;
        }
        Entry& entry = found->second;
        const bool may_be_text = entry.value.is_null() || entry.value.get_if<std::string>() != nullptr;
        if (setting.value.empty() && !may_be_text) {
            faults.add(0,
                       fmt::format("--set: \"{0}\" has no value; to leave it not given, write {0}=null", setting.name));
        } else {
            set(entry, setting);
            set_from_outside_.insert(setting.name);
        }
    }
    for (const Member& member : given.values) {
        const auto found = entries_.find(member.name);
        if (found == entries_.end()) {
            given.refuse(member.name, lacks(member.name));
        } else if (!member.value.is_null()) {
            replace(found->second, member.value);
            set_from_outside_.insert(member.name);
        }
    }
}

std::vector<PipelineParameter> GraphParameters::listed() const {
    std::vector<PipelineParameter> list;
    for (const std::string& name : names_)
        list.push_back({name, helps_.contains(name) ? helps_.at(name) : "", entries_.at(name).value,
                        set_from_outside_.contains(name)});
    for (const Setting& setting : other_settings_) list.push_back({setting.name, "", setting.value, true});
    return list;
}

void GraphParameters::set(Entry& entry, const Setting& setting) {
    replace(entry, typed(setting.value, entry.value));
    if (setting.literal) return;
    // A text without `${` is final as it stands.
    if (setting.value.find("${") != std::string::npos) entry = {as_written(setting), Entry::State::written};
}

Datum GraphParameters::as_written(const Setting& setting) const {
    const auto is_declared = [&](const std::string& name) { return std::ranges::find(names_, name) != names_.end(); };
    // Only the names of paths are put in, so that any other `${` in a user's text stays as it is.
    std::string text;
    for (std::string_view rest = setting.value; !rest.empty(); rest.remove_prefix(1)) {
        if (rest.starts_with("${")) {
            const std::size_t close = rest.find('}');
            if (close == std::string_view::npos || !PathName::parse(rest.substr(2, close - 2), is_declared))
                text += '$';
        }
        text += rest.front();
    }
    return typed(text, {});
}

void GraphParameters::replace(Entry& entry, Datum value) {
    // `replace_names` only serves to visit the names in the default. A dotted one may be the fact of a node.
    if (entry.state == Entry::State::written)
        replace_names(entry.value.json(), [&](const std::string& name) {
            if (const DottedName parts(name); !parts.tail.empty()) nodes_of_replaced_defaults_.insert(parts.head);
            return name;
        });
    const std::size_t bytes = counted_bytes(value);
    entry = {std::move(value), Entry::State::resolved, bytes};
}

void GraphParameters::declare(const Member& parameter, int line, Faults& faults) {
    names_.push_back(parameter.name);
    if (const Datum* help = parameter.value.find("help")) helps_[parameter.name] = help->text();
    Entry& entry = entries_[parameter.name];
    const Datum* fallback = parameter.value.find("default");
    if (fallback == nullptr && parameter.value.find("help") == nullptr) {
        entry.value = parameter.value;
        return;
    }
    entry = fallback != nullptr ? Entry{*fallback} : Entry{{}, Entry::State::faulty};
    const std::vector<std::string> keys{"help", "default", "choices", "above", "at_least", "whole"};
    for (const Member& member : parameter.value.get<Datum::Object>())
        if (std::ranges::find(keys, member.name) == keys.end())
            faults.add(line, fmt::format("parameter \"{}\" takes no key \"{}\"{}", parameter.name, member.name,
                                         suggestion_or_list(member.name, keys)));
}

void GraphParameters::resolve(Entry& entry) {
    if (depth_ == Document::max_depth)
        throw Error("defaults refer to each other deeper than the limit of {}", Document::max_depth);
    entry.state = Entry::State::resolving;
    ++depth_;
    try {
        entry.value = substituted(entry.value);
        entry.bytes = counted_bytes(entry.value);
    } catch (...) {
        entry.state = Entry::State::faulty;
        --depth_;
        throw;
    }
    entry.state = Entry::State::resolved;
    --depth_;
}

const Datum* GraphParameters::find(const std::string& name) {
    const auto found = entries_.find(name);
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (entry.state == Entry::State::faulty || expanded_bytes_ > max_expanded_bytes) throw AlreadyReported();
    if (entry.state == Entry::State::resolving) throw Error("the value of \"{}\" depends on itself", name);
    if (entry.state == Entry::State::written) resolve(entry);
    expanded_bytes_ += entry.bytes;
    if (expanded_bytes_ > max_expanded_bytes)
        throw Error("parameters expand past the limit of {} MiB", max_expanded_bytes >> 20);
    return &entry.value;
}

Datum GraphParameters::value_of(const std::string& name) {
    if (const Datum* value = find(name)) return *value;
    if (const auto wanted = PathName::parse(name, [&](const std::string& start) { return entries_.contains(start); })) {
        const Datum& path = *find(wanted->parameter);
        return path.is_null() ? Datum() : wanted->of(path.text());
    }
    throw Error("the pipeline has no parameter \"{}\"{}", excerpt(name), suggestion_or_list(name, names_));
}

Datum GraphParameters::substituted_text(const std::string& text, bool in_expression) {
    std::string result;
    bool absent = false;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("$${")) {
            result += "${";
            at += 3;
        } else if (rest.starts_with("${")) {
            const std::size_t close = rest.find('}');
            if (close == std::string_view::npos)
                throw Error("\"{}\" has a ${{ without a }}; write $${{ for a literal one", excerpt(text));
            Datum value = value_of(std::string(rest.substr(2, close - 2)));
            if (close + 1 == text.size()) return value;
            if (expression_text(value) != nullptr)
                throw Error("{} is an expression, which cannot be part of a text", rest.substr(0, close + 1));
            absent = absent || value.is_null();
            if (at == 0 && value.text().empty() && text[close + 1] == '/')
                throw Error("{} is empty, so \"{}\" would start at the root folder; write . for the current one",
                            rest.substr(0, close + 1), excerpt(text));
            result += in_expression && value.text().starts_with('-') ? "(" + value.text() + ")" : value.text();
            at += close + 1;
        } else {
            result += text[at];
            ++at;
        }
    }
    return absent ? Datum() : Datum(result);
}

bool GraphParameters::is_fact(const DottedName& name, std::string_view node) const {
    if (name.tail.empty()) return false;
    // After the name of a parameter only an axis may follow.
    const bool is_axis = name.tail == "x" || name.tail == "y" || name.tail == "z";
    if (!is_axis || !entries_.contains(name.head)) return true;
    return name.head != node && means_fact_(name, vectors_.contains(name.head));
}

Datum GraphParameters::substituted_expression(const std::string& text, std::string_view node) {
    const auto given = [&](const std::string& name) { return is_absent(value_of(name), {}) ? " 0 " : " 1 "; };
    const auto by_default = [&](const std::string& name) {
        if (!entries_.contains(name)) value_of(name); // This throws for a name that means nothing.
        return set_from_outside_.contains(name) ? " 0 " : " 1 ";
    };
    Datum inner = substituted_text(replace_calls(replace_calls(text, "given", given), "by_default", by_default), true);
    if (inner.is_null() || expression_text(inner) != nullptr) return inner;
    bool absent = false;
    const std::string result = replace_names(inner.text(), [&](const std::string& name) -> std::string {
        const DottedName parts(name);
        const Datum* value = is_fact(parts, node) ? nullptr : find(parts.head);
        if (value == nullptr && (name == "true" || name == "false")) return name == "true" ? "1" : "0";
        if (value == nullptr && (!parts.tail.empty() || is_constant(name))) return name;
        if (value == nullptr)
            throw Error("the pipeline has no parameter \"{}\" (a fact is written node.fact){}", name,
                        suggestion(name, names_));
        const auto* list = value->get_if<Datum::List>();
        const bool indexed = list != nullptr && list->size() == 3 && !parts.tail.empty();
        const Datum& part = indexed ? (*list)[std::size_t(parts.tail[0] - 'x') % 3] : *value;
        if (const std::string* nested = expression_text(part)) return "(" + *nested + ")";
        absent = absent || is_absent(part, {});
        try {
            return absent ? name : fmt::format("({})", numeric_value(part, indexed ? "" : parts.tail));
        } catch (const Error& error) {
            throw Error("\"{}\" {}", parts.head, error.what());
        }
    });
    return absent ? Datum() : Datum(Datum::Object{{"$expr", result}});
}

Datum GraphParameters::substituted(const Datum& datum, std::string_view node) {
    if (const auto* text = datum.get_if<std::string>()) return substituted_text(*text);
    if (const auto* text = expression_text(datum)) return substituted_expression(*text, node);
    Datum result = datum;
    if (auto* list = result.get_if<Datum::List>())
        for (Datum& item : *list) item = substituted(item, node);
    if (auto* object = result.get_if<Datum::Object>())
        for (Member& member : *object) member.value = substituted(member.value, node);
    return result;
}

} // namespace voxflow::graph
