#include "graph/expression.hpp"

#include "core/arithmetic.hpp"
#include "graph/convert.hpp"

#include <charconv>

namespace voxflow::graph {
namespace {

/// The text of a `FactName` starts with this byte, which no UTF-8 text holds.
constexpr char resolved_mark = '\xff';

bool starts_name(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return std::isalpha(byte) != 0 || letter == '_' || byte >= 0x80;
}

/// Tells whether a character can be part of a name or of a number.
bool is_in_word(char letter) { return starts_name(letter) || (letter >= '0' && letter <= '9') || letter == '.'; }

double evaluate(const std::string& text, const std::function<double(const std::string&)>& value_of) {
    core::Vocabulary vocabulary;
    const std::string plain = replace_names(text, [&](const std::string& name) {
        auto& known = vocabulary.variables;
        if (!is_constant(name) && std::ranges::find(known, name) == known.end()) known.push_back(name);
        return name;
    });
    const core::Arithmetic arithmetic(plain, vocabulary);
    core::RowCalculator calculator(arithmetic, 1);
    for (std::size_t index = 0; index < vocabulary.variables.size(); ++index)
        calculator.set(index, value_of(vocabulary.variables[index]));
    return calculator.result()[0];
}

} // namespace

const std::string* expression_text(const Datum& datum) {
    const Datum* expression = datum.find("$expr");
    if (expression == nullptr) return nullptr;
    if (expression->get_if<std::string>() == nullptr || datum.get<Datum::Object>().size() != 1)
        throw Error("an expression is written {{\"$expr\": \"text\"}}, with no other key");
    return expression->get_if<std::string>();
}

bool is_constant(std::string_view name) { return name == "pi" || name == "_pi" || name == "_e"; }

std::string replace_calls(std::string_view text, std::string_view function,
                          const std::function<std::string(const std::string&)>& replace) {
    constexpr std::string_view blanks = " \t\r\n";
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = text.find(function); at != std::string_view::npos;
         at = text.find(function, std::max(at + 1, copied))) {
        if (at > 0 && is_in_word(text[at - 1])) continue;
        const std::size_t open = text.find_first_not_of(blanks, at + function.size());
        if (open == std::string_view::npos || text[open] != '(') continue;
        const std::size_t close = text.find(')', open);
        if (close == std::string_view::npos) break;
        const std::size_t first = text.find_first_not_of(blanks, open + 1);
        const std::size_t end = std::max(first, text.find_last_not_of(blanks, close - 1) + 1);
        result += text.substr(copied, at - copied);
        result += replace(std::string(text.substr(first, end - first)));
        copied = close + 1;
    }
    return result.append(text.substr(copied));
}

std::string replace_names(std::string_view text, const std::function<std::string(const std::string&)>& replace) {
    std::string result;
    for (std::size_t begin = 0; begin < text.size();) {
        std::size_t end = begin + 1;
        if (is_in_word(text[begin]))
            while (end < text.size() && is_in_word(text[end])) ++end;
        const std::string token(text.substr(begin, end - begin));
        begin = end;
        if (!starts_name(token[0])) {
            result += token;
            continue;
        }
        const std::size_t next = text.find_first_not_of(" \t\r\n", end);
        const bool is_function = next != std::string_view::npos && text[next] == '(';
        result += is_function ? token : replace(token);
        if (is_function) begin = next; // muparser wants the bracket right after a function's name.
    }
    return result;
}

Datum evaluated(const Datum& datum, const std::function<double(const std::string&)>& value_of) {
    if (const std::string* text = expression_text(datum)) {
        const double value = evaluate(*text, value_of);
        const bool is_exact_integer = std::abs(value) < 0x1p53 && value == std::trunc(value);
        return is_exact_integer ? Datum(std::int64_t(value)) : Datum(value);
    }
    Datum result = datum;
    if (auto* list = result.get_if<Datum::List>())
        for (Datum& item : *list) item = evaluated(item, value_of);
    if (auto* object = result.get_if<Datum::Object>())
        for (Member& member : *object) member.value = evaluated(member.value, value_of);
    return result;
}

DottedName::DottedName(std::string_view name) : head(name.substr(0, name.find('.'))) {
    if (head.size() < name.size()) tail = name.substr(head.size() + 1);
}

std::string FactName::text() const { return resolved_mark + fmt::format("{}.{}", node, fact); }

std::optional<FactName> FactName::parse(std::string_view name) {
    if (!name.starts_with(resolved_mark)) return std::nullopt;
    FactName found{0, DottedName(name).tail};
    std::from_chars(name.data() + 1, name.data() + name.size(), found.node);
    return found;
}

Datum with_names_replaced(Datum datum, const std::function<std::string(const std::string&)>& replace) {
    if (const std::string* text = expression_text(datum))
        return Datum::Object{{"$expr", replace_names(*text, replace)}};
    if (auto* list = datum.get_if<Datum::List>())
        for (Datum& item : *list) item = with_names_replaced(std::move(item), replace);
    if (auto* object = datum.get_if<Datum::Object>())
        for (Member& member : *object) member.value = with_names_replaced(std::move(member.value), replace);
    return datum;
}

double numeric_value(const Datum& datum, std::string_view axis) {
    if (!axis.empty()) {
        if (axis != "x" && axis != "y" && axis != "z") throw Error("has no part \"{}\"; a vector has x, y and z", axis);
        const Datum vector = converted(datum, {.base = detail::BaseType::vector});
        return *vector.get<Datum::List>()[std::size_t(axis[0] - 'x')].number();
    }
    if (const auto number = datum.number()) return *number;
    if (datum.get_if<Datum::List>() != nullptr) throw Error("is a vector; add .x, .y or .z");
    if (const auto flag = flag_in(datum)) return *flag ? 1 : 0;
    return converted(datum, {.base = detail::BaseType::number}).get<double>();
}

} // namespace voxflow::graph
