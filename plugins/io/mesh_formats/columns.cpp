#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/mesh_readers.hpp"

#include <map>

namespace voxflow::plugins::io {
namespace {

class Columns {
public:
    Columns(std::vector<NamedColumn> columns, Domain domain, MeshData& mesh)
        : columns_(std::move(columns)), domain_(domain), mesh_(mesh) {
        for (NamedColumn& column : columns_) left_.emplace(lower_case(column.name), &column);
    }

    /// Makes an attribute of these columns, if all are there.
    bool take(const std::string& name, const std::vector<std::string>& parts) {
        const auto is_left = [&](const std::string& part) { return left_.contains(lower_case(part)); };
        if (mesh_.attribute(name, domain_) != nullptr || !std::ranges::all_of(parts, is_left)) return false;
        Attribute attribute{name, domain_, int(parts.size())};
        attribute.values.resize(mesh_.count(domain_) * parts.size());
        for (std::size_t part = 0; part < parts.size(); ++part) {
            NamedColumn& column = *left_.extract(left_.lower_bound(lower_case(parts[part]))).mapped();
            const double full = name != "color"                     ? 1
                                : column.type == SampleType::uint16 ? 65535
                                : is_real(column.type)              ? 1
                                                                    : 255;
            for (std::size_t row = 0; row < column.values.size(); ++row)
                attribute[row][part] = column.values[row] / full;
            attribute.stored_as = full == 255 ? SampleType::uint8 : column.type;
            column = {};
        }
        if (name == "color" && std::ranges::any_of(attribute.values, [](double value) {
                return value > 1.5;
            })) { // bytes, written as reals
            for (double& value : attribute.values) value /= 255;
            attribute.stored_as = SampleType::uint8;
        }
        mesh_.attributes.push_back(std::move(attribute));
        return true;
    }

    void take_the_rest() {
        for (NamedColumn& column : columns_) {
            const std::string name = column.name;
            if (name.empty() || take_group(column)) continue;
            std::vector<std::string> parts;
            const std::string stem = name.substr(0, name.size() - 1);
            while (name.ends_with("_0") && left_.contains(lower_case(stem) + std::to_string(parts.size())))
                parts.push_back(stem + std::to_string(parts.size()));
            if (parts.size() > 1 && take(name.substr(0, name.size() - 2), parts)) continue;
            for (std::string free = name; !take(free, {name});) free += '_';
        }
    }

private:
    static bool is_real(SampleType type) { return type == SampleType::float32 || type == SampleType::float64; }

    static std::string lower_case(std::string text) {
        for (char& letter : text) letter = char(std::tolower(static_cast<unsigned char>(letter)));
        return text;
    }

    bool take_group(const NamedColumn& column) {
        constexpr std::string_view prefix = "group_";
        const bool flags = std::ranges::all_of(column.values, [](double value) { return value == 0 || value == 1; });
        if (!column.name.starts_with(prefix) || !flags ||
            mesh_.group(column.name.substr(prefix.size()), domain_) != nullptr)
            return false;
        Group& group = mesh_.ensure_group(column.name.substr(prefix.size()), domain_);
        for (std::size_t row = 0; row < column.values.size(); ++row)
            if (column.values[row] != 0) group.members.push_back(row);
        left_.erase(left_.lower_bound(lower_case(column.name)));
        return true;
    }

    std::vector<NamedColumn> columns_;
    std::multimap<std::string, NamedColumn*> left_;
    Domain domain_;
    MeshData& mesh_;
};

} // namespace

void add_columns(std::vector<NamedColumn> columns, Domain domain, MeshData& mesh) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> known{
        {"normal", {"nx", "ny", "nz"}},
        {"normal", {"normal_x", "normal_y", "normal_z"}},
        {"color", {"red", "green", "blue", "alpha"}},
        {"color", {"red", "green", "blue"}},
        {"color", {"diffuse_red", "diffuse_green", "diffuse_blue"}},
        {"color", {"r", "g", "b", "a"}},
        {"color", {"r", "g", "b"}},
        {"uv", {"s", "t"}},
        {"uv", {"u", "v"}},
        {"uv", {"texture_u", "texture_v"}},
        {"uv", {"texture_s", "texture_t"}}};
    Columns left(std::move(columns), domain, mesh);
    for (const auto& [name, parts] : known) left.take(name, parts);
    left.take_the_rest();
}

} // namespace voxflow::plugins::io
