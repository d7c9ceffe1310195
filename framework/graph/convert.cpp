#include "graph/convert.hpp"

#include "graph/document.hpp"
#include "graph/faults.hpp"

#include <voxflow/volume/lattice.hpp>

#include <fmt/format.h>

#include <strings.h>

#include <charconv>

namespace voxflow::graph {
namespace {

using detail::BaseType;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool same_word(std::string_view a, std::string_view b) {
    return a.size() == b.size() && strncasecmp(a.data(), b.data(), a.size()) == 0;
}

[[noreturn]] void refuse(const Datum& datum, std::string_view wanted) {
    throw Error("must be {}, not {}", wanted, excerpt(datum.json()));
}

/// Returns the list or object that a text holds as JSON, or else the list of its items between commas. Any other text
/// is only trimmed, and other data stay as they are.
Datum structured(const Datum& datum) {
    const auto* text = datum.get_if<std::string>();
    if (text == nullptr) return datum;
    std::string_view rest = trimmed(*text);
    if (rest.starts_with('[') || rest.starts_with('{')) {
        try {
            return Document::parse(rest, "").root();
        } catch (const GraphError&) {
            refuse(datum, "valid JSON if it starts with a bracket");
        }
    }
    if (rest.find(',') == std::string_view::npos) return rest;
    Datum::List items;
    for (std::size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1)) {
        comma = rest.find(',');
        items.emplace_back(trimmed(rest.substr(0, comma)));
    }
    return items;
}

/// Turns a text into the number that it spells, or into null. Other data stay as they are.
Datum parsed_number(const Datum& datum) {
    const auto* text = datum.get_if<std::string>();
    return text != nullptr ? number_in(*text).value_or(Datum()) : datum;
}

double to_number(const Datum& datum) {
    const auto number = parsed_number(datum).number();
    if (number && !std::isfinite(*number)) throw Error("must be a finite number, not {}", *number);
    if (!number)
        refuse(datum,
               datum.text().find(',') == std::string::npos ? "a number" : "one number, with a point for decimals");
    return *number;
}

std::int64_t to_integer(const Datum& datum) {
    const Datum parsed = parsed_number(datum);
    if (const auto* integer = parsed.get_if<std::int64_t>()) return *integer;
    const double number = parsed.number().value_or(NAN);
    const double whole = std::round(number);
    if (!(std::abs(number - whole) <= 1e-9 && std::abs(whole) < 0x1p63)) refuse(datum, "a whole number");
    return std::int64_t(whole);
}

Datum to_vector(const Datum& datum, bool indices) {
    const Datum given = structured(datum);
    const auto* list = given.get_if<Datum::List>();
    Datum::List items = list != nullptr ? *list : Datum::List(3, given);
    if (items.size() != 3) refuse(datum, "three numbers, or one for all axes");
    for (Datum& item : items) {
        item = indices ? Datum(to_integer(item)) : Datum(to_number(item));
        if (indices && std::abs(*item.number()) > Lattice::max_index)
            throw Error("must be within ±{}, not {}", Lattice::max_index, item.json());
    }
    return items;
}

Datum to_text(const Datum& datum, std::string_view wanted) {
    if (datum.get_if<std::string>() == nullptr && !datum.number()) refuse(datum, wanted);
    std::string text = datum.text();
    if (text.find('\0') != std::string::npos) refuse(datum, "free of zero bytes");
    return text;
}

/// Converts a value that is no list, or one item of a list.
Datum to_single(const Datum& datum, BaseType base) {
    switch (base) {
    case BaseType::flag:
        if (const auto flag = flag_in(datum)) return *flag;
        if (const auto number = parsed_number(datum).number(); number && !std::isnan(*number)) return *number != 0;
        refuse(datum, "true or false");
    case BaseType::integer: return to_integer(datum);
    case BaseType::number: return to_number(datum);
    case BaseType::vector: return to_vector(datum, false);
    case BaseType::index_vector: return to_vector(datum, true);
    case BaseType::text: return to_text(datum, "text");
    case BaseType::input_path:
    case BaseType::output_path: return to_text(datum, "a path");
    case BaseType::values: break;
    }
    Datum object = structured(datum);
    if (object.get_if<Datum::Object>() == nullptr) refuse(datum, "an object of names and values");
    return object;
}

/// Throws for a value outside the parameter's limits or choices. A chosen text gets the spelling that was declared.
void check_limits(Datum& value, const detail::ParameterSpec& spec) {
    if (auto* items = value.get_if<Datum::List>()) {
        for (Datum& item : *items) check_limits(item, spec);
        return;
    }
    if (const auto number = value.number()) {
        if (spec.minimum && (spec.minimum_excluded ? *number <= *spec.minimum : *number < *spec.minimum))
            refuse(value, fmt::format("{} {}", spec.minimum_excluded ? "above" : "at least", *spec.minimum));
        if (spec.maximum && *number > *spec.maximum) refuse(value, fmt::format("at most {}", *spec.maximum));
    }
    if (spec.choices.empty()) return;
    std::vector<std::string> names;
    for (const Datum& choice : spec.choices) {
        names.push_back(choice.text());
        if (!same_word(names.back(), trimmed(value.text()))) continue;
        if (!value.number()) value = choice;
        return;
    }
    throw Error("must be one of {}, not {}{}", fmt::join(names, ", "), excerpt(value.json()),
                value.number() ? "" : suggestion(value.text(), names));
}

} // namespace

std::optional<Datum> number_in(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const auto parse = [&](auto& value) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return error == std::errc() && end == text.data() + text.size();
    };
    if (std::int64_t integer = 0; parse(integer)) return integer;
    if (double number = 0; parse(number)) return number;
    return std::nullopt;
}

std::optional<bool> flag_in(const Datum& datum) {
    if (const auto* flag = datum.get_if<bool>()) return *flag;
    const auto* text = datum.get_if<std::string>();
    const auto is = [&](std::string_view word) { return text != nullptr && same_word(trimmed(*text), word); };
    if (is("true") || is("yes") || is("on")) return true;
    if (is("false") || is("no") || is("off")) return false;
    return std::nullopt;
}

bool is_absent(const Datum& datum, const detail::ParameterType& type) {
    const auto* text = datum.get_if<std::string>();
    const bool plain_text = type.base == BaseType::text && !type.list;
    return datum.is_null() || (text != nullptr && !plain_text && (text->empty() || *text == "null"));
}

Datum converted(const Datum& datum, const detail::ParameterType& type) {
    if (!type.list) return to_single(datum, type.base);
    const Datum given = structured(datum);
    const auto* list = given.get_if<Datum::List>();
    Datum::List items = list != nullptr ? *list : Datum::List{given};
    const bool of_vectors = type.base == BaseType::vector || type.base == BaseType::index_vector;
    const auto is_number = [](const Datum& item) { return parsed_number(item).number().has_value(); };
    // Three bare numbers are one vector, not a list of three vectors.
    if (of_vectors && list != nullptr && !items.empty() && std::ranges::all_of(items, is_number)) {
        if (items.size() != 3) refuse(datum, "one vector or a list of them, such as [[1, 2, 3], [4, 5, 6]]");
        items = Datum::List{given};
    }
    for (Datum& item : items) item = to_single(item, type.base);
    return items;
}

Datum converted_and_checked(const Datum& datum, const detail::ParameterSpec& spec) {
    Datum value = converted(datum, spec.type);
    check_limits(value, spec);
    return value;
}

} // namespace voxflow::graph
