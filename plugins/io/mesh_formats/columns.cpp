#include "io/mesh_formats/columns.hpp"

#include <map>
#include <set>

namespace voxflow::plugins::io {
namespace {

/// Turns columns into attributes and groups of a mesh. Each column is taken once.
class ColumnTaker {
public:
    ColumnTaker(std::vector<NamedColumn> columns, Domain domain, MeshData& mesh)
        : columns_(std::move(columns)), domain_(domain), mesh_(mesh) {
        for (NamedColumn& column : columns_) left_.emplace(lower_case(column.name), &column);
    }

    /// Makes an attribute of the columns that `parts` names. Returns false if one of them is missing, or if the mesh
    /// has that attribute already.
    bool take(const std::string& name, const std::vector<std::string>& parts) {
        const auto is_left = [&](const std::string& part) { return left_.contains(lower_case(part)); };
        if (mesh_.attribute(name, domain_) != nullptr || !std::ranges::all_of(parts, is_left)) return false;
        Attribute attribute{name, domain_, int(parts.size())};
        attribute.values.resize(mesh_.count(domain_) * parts.size());
        for (std::size_t part = 0; part < parts.size(); ++part) {
            NamedColumn& column = *left_.extract(left_.lower_bound(lower_case(parts[part]))).mapped();
            const double full = name == "color" ? full_intensity(column.type) : 1;
            for (std::size_t row = 0; row < column.values.size(); ++row)
                attribute[row][part] = column.values[row] / full;
            attribute.stored_as = full == 255 ? SampleType::uint8 : column.type;
            column = {};
        }
        // Some programs write colours from 0 to 255 as real numbers.
        const auto is_above_one = [](double value) { return value > 1.5; };
        if (name == "color" && std::ranges::any_of(attribute.values, is_above_one)) {
            for (double& value : attribute.values) value /= 255;
            attribute.stored_as = SampleType::uint8;
        }
        mesh_.attributes.push_back(std::move(attribute));
        return true;
    }

    /// Takes each remaining column as a group, as a component of a wide attribute (NAME_0, NAME_1 and so on), or else
    /// as an attribute of its own.
    void take_the_rest() {
        for (NamedColumn& column : columns_) {
            const std::string name = column.name;
            if (name.empty() || take_group(column)) continue;
            std::vector<std::string> parts;
            const std::string stem = name.substr(0, name.size() - 1);
            while (name.ends_with("_0") && left_.contains(lower_case(stem) + std::to_string(parts.size())))
                parts.push_back(stem + std::to_string(parts.size()));
            if (parts.size() > 1 && take(name.substr(0, name.size() - 2), parts)) continue;
            std::string free_name = name;
            while (!take(free_name, {name})) free_name += '_';
        }
    }

private:
    /// Returns the value that stands for a colour component of 1 in a column of this type.
    static double full_intensity(SampleType type) {
        if (type == SampleType::float32 || type == SampleType::float64) return 1;
        return type == SampleType::uint16 ? 65535 : 255;
    }

    static std::string lower_case(std::string text) {
        for (char& letter : text) letter = char(std::tolower(static_cast<unsigned char>(letter)));
        return text;
    }

    /// Makes a group of a column of zeros and ones that is named `group_NAME`. Returns false for any other column.
    bool take_group(const NamedColumn& column) {
        constexpr std::string_view prefix = "group_";
        const auto is_flag = [](double value) { return value == 0 || value == 1; };
        if (!column.name.starts_with(prefix) || !std::ranges::all_of(column.values, is_flag) ||
            !group_names_.insert(column.name).second)
            return false;
        Group& group = mesh_.groups.emplace_back(Group{column.name.substr(prefix.size()), domain_});
        for (std::size_t row = 0; row < column.values.size(); ++row)
            if (column.values[row] != 0) group.members.push_back(row);
        left_.erase(left_.lower_bound(lower_case(column.name)));
        return true;
    }

    std::vector<NamedColumn> columns_;
    /// These columns have not been taken yet. The key is the name in lower case.
    std::multimap<std::string, NamedColumn*> left_;
    std::set<std::string> group_names_;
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
    ColumnTaker taker(std::move(columns), domain, mesh);
    for (const auto& [name, parts] : known) taker.take(name, parts);
    taker.take_the_rest();
}

} // namespace voxflow::plugins::io
