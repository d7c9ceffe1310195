#include "graph/expression.hpp"

#include "graph/convert.hpp"
#include "graph/faults.hpp"

#include <muParser.h>

#include <map>
#include <numbers>

namespace voxflow::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool starts_name(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0; }
bool continues_name(char c) { return starts_name(c) || is_digit(c) || c == '.'; }

/// muparser would take a lone = as an assignment, which always succeeds.
bool has_assignment(std::string_view text) {
    for (std::size_t at = text.find('='); at != std::string_view::npos; at = text.find('=', at + 1)) {
        if (text.substr(at).starts_with("==")) ++at;
        else if (at == 0 || std::string_view("<>!").find(text[at - 1]) == std::string_view::npos) return true;
    }
    return false;
}

double evaluate(const std::string& text, const std::function<double(const std::string&)>& value_of) {
    if (has_assignment(text)) throw Error("the expression \"{}\" has a lone =; write == to compare", excerpt(text));
    std::map<std::string, double> variables;
    const std::string plain = replace_names(text, [&](const std::string& name) {
        // Keeps the length, so that the positions in muparser's messages hold.
        std::string variable =
            fmt::format("{:_<{}}", fmt::format("v{}", variables.size()), std::min<std::size_t>(name.size(), 99));
        variables[variable] = name == "pi" ? std::numbers::pi : value_of(name);
        return variable;
    });
    try {
        mu::Parser parser;
        parser.EnableOptimizer(false); // it reorders floating-point arithmetic
        parser.DefineFun(
            "floor", +[](double x) { return std::floor(x); });
        parser.DefineFun(
            "ceil", +[](double x) { return std::ceil(x); });
        parser.DefineFun(
            "round", +[](double x) { return std::round(x); });
        for (auto& [name, value] : variables) parser.DefineVar(name, &value);
        parser.SetExpr(plain);
        const double result = parser.Eval();
        if (parser.GetNumResults() != 1)
            throw Error("the expression \"{}\" has a comma outside a function; write decimals with a point",
                        excerpt(text));
        return result;
    } catch (const mu::ParserError& error) {
        throw Error("the expression \"{}\" is not valid: {}", excerpt(text), excerpt(error.GetMsg()));
    }
}

} // namespace

const std::string* expression_text(const Datum& datum) {
    const Datum* expression = datum.find("$expr");
    if (expression == nullptr) return nullptr;
    if (expression->get_if<std::string>() == nullptr || datum.get<Datum::Object>().size() != 1)
        throw Error("an expression is written {{\"$expr\": \"text\"}}, with no other key");
    return expression->get_if<std::string>();
}

std::string replace_names(std::string_view text, const std::function<std::string(const std::string&)>& replace) {
    std::string result;
    for (std::size_t begin = 0; begin < text.size();) {
        std::size_t end = begin + 1;
        if (continues_name(text[begin]))
            while (end < text.size() && continues_name(text[end])) ++end;
        const std::string token(text.substr(begin, end - begin));
        const std::size_t next = starts_name(token[0]) ? text.find_first_not_of(" \t\r\n", end) : end;
        const bool call = starts_name(token[0]) && next != std::string_view::npos && text[next] == '(';
        result += starts_name(token[0]) && !call ? replace(token) : token;
        begin = call ? next : end; // muparser wants the bracket right after a function's name
    }
    return result;
}

Datum evaluated(const Datum& datum, const std::function<double(const std::string&)>& value_of) {
    if (const std::string* text = expression_text(datum)) {
        const double value = evaluate(*text, value_of);
        return std::abs(value) < 0x1p53 && value == std::trunc(value) ? Datum(std::int64_t(value)) : Datum(value);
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

double numeric_value(const Datum& datum, std::string_view axis) {
    if (!axis.empty()) {
        if (axis != "x" && axis != "y" && axis != "z") throw Error("has no part \"{}\"; a vector has x, y and z", axis);
        return *converted(datum, {.base = BaseType::vector}).get<Datum::List>()[std::size_t(axis[0] - 'x')].number();
    }
    if (const auto number = datum.number()) return *number;
    if (datum.get_if<Datum::List>() != nullptr) throw Error("is a vector; add .x, .y or .z");
    if (const auto flag = flag_in(datum)) return *flag ? 1 : 0;
    return converted(datum, {.base = BaseType::number}).get<double>();
}

} // namespace voxflow::detail
