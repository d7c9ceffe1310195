#include <voxflow/core/datum.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace voxflow {
namespace {

void write_text(const std::string& text, std::string& out) {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void write(const Datum& datum, int indent, int depth, std::string& out);

template <class Items, class WriteItem>
void write_items(const Items& items, int indent, int depth, std::string& out, WriteItem&& write_item) {
    const auto new_line = [&](int level) { out += '\n' + std::string(std::size_t(indent * level), ' '); };
    for (const auto& item : items) {
        if (&item != items.data()) out += indent < 0 ? ", " : ",";
        if (indent >= 0) new_line(depth + 1);
        write_item(item);
    }
    if (indent >= 0 && !items.empty()) new_line(depth);
}

// Containers are laid out here, since nlohmann's ordered objects take quadratic time to build.
void write(const Datum& datum, int indent, int depth, std::string& out) {
    if (const auto* flag = datum.get_if<bool>()) {
        out += *flag ? "true" : "false";
    } else if (const auto* integer = datum.get_if<std::int64_t>()) {
        out += fmt::to_string(*integer);
    } else if (const auto* number = datum.get_if<double>(); number != nullptr && std::isfinite(*number)) {
        out += fmt::to_string(*number);
    } else if (const auto* text = datum.get_if<std::string>()) {
        write_text(*text, out);
    } else if (const auto* list = datum.get_if<Datum::List>()) {
        if (!list->empty() && list->front().get_if<Datum::Object>() == nullptr) indent = -1;
        out += '[';
        write_items(*list, indent, depth, out, [&](const Datum& item) { write(item, indent, depth + 1, out); });
        out += ']';
    } else if (const auto* object = datum.get_if<Datum::Object>()) {
        out += '{';
        write_items(*object, indent, depth, out, [&](const Member& member) {
            write_text(member.name, out);
            out += ": ";
            write(member.value, indent, depth + 1, out);
        });
        out += '}';
    } else {
        out += "null";
    }
}

} // namespace

Datum::Datum() = default;
Datum::Datum(const Datum& other) = default;
Datum::Datum(Datum&& other) noexcept = default;
Datum& Datum::operator=(const Datum& other) = default;
Datum& Datum::operator=(Datum&& other) noexcept = default;
Datum::~Datum() = default;

Datum::Datum(bool flag) : value_(flag) {}
Datum::Datum(std::int64_t integer) : value_(integer) {}
Datum::Datum(double number) : value_(number) {}
Datum::Datum(std::string text) : value_(std::move(text)) {}
Datum::Datum(std::string_view text) : value_(std::string(text)) {}
Datum::Datum(const char* text) : value_(std::string(text)) {}
Datum::Datum(List list) : value_(std::move(list)) {}
Datum::Datum(Object object) : value_(std::move(object)) {}
Datum::Datum(Vec3 vector) : value_(List{vector.x, vector.y, vector.z}) {}
Datum::Datum(Index3 vector) : value_(List{vector.x, vector.y, vector.z}) {}

std::optional<double> Datum::number() const {
    if (const auto* integer = get_if<std::int64_t>()) return double(*integer);
    if (const auto* real = get_if<double>()) return *real;
    return std::nullopt;
}

const Datum* Datum::find(std::string_view name) const {
    if (const auto* object = get_if<Object>())
        for (const Member& member : *object)
            if (member.name == name) return &member.value;
    return nullptr;
}

std::string Datum::json(int indent) const {
    std::string out;
    write(*this, indent, 0, out);
    return out;
}

std::string Datum::text() const {
    const auto* plain = get_if<std::string>();
    return plain != nullptr ? *plain : json();
}

} // namespace voxflow
