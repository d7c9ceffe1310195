#include "three_mf/model.hpp"

#include <voxflow/core/error.hpp>

#include <charconv>

namespace voxflow::plugins::three_mf {
namespace {

double millimetres_in(std::string_view unit) {
    const std::optional<LengthUnit> found = length_unit_named(unit);
    if (!found)
        throw Error("its unit {:?} is none of micron, millimeter, centimeter, inch, foot and meter",
                    unit.substr(0, 40));
    return conversion_factor(*found, LengthUnit::mm);
}

void check_extensions(const XmlElement& model) {
    constexpr std::array followed{"/core/", "/production/", "/material/", "/trianglesets/"};
    for (const std::string_view prefix : words_of(model.text("requiredextensions"))) {
        const std::string_view address = model.find(fmt::format("xmlns:{}", prefix)).value_or(prefix);
        const auto is_named = [&](const char* name) { return address.find(name) != std::string_view::npos; };
        if (std::ranges::none_of(followed, is_named) || is_named("/alternatives/"))
            throw Error("it needs the extension {:?}, which is not supported; export it as plain triangles",
                        address.substr(0, 200));
    }
}

/// Reads "#RRGGBB" or "#RRGGBBAA". Anything else is white.
MeshDescription::Color color_in(std::string_view text) {
    MeshDescription::Color color{1, 1, 1, 1};
    for (std::size_t part = 0; part < color.size() && text.starts_with('#') && 2 * part + 3 <= text.size(); ++part) {
        unsigned char byte = 255;
        std::from_chars(text.data() + 2 * part + 1, text.data() + 2 * part + 3, byte, 16);
        color[part] = byte / 255.0;
    }
    return color;
}

std::vector<std::uint32_t> indices_in(const XmlElement& element, std::string_view attribute) {
    std::vector<std::uint32_t> indices;
    for (const double number : element.numbers(attribute))
        indices.push_back(std::uint32_t(std::clamp<double>(number, 0, UINT32_MAX)));
    return indices;
}

bool is_wanted_in_object(std::string_view name) {
    return name == "mesh" || name == "components" || name == "metadatagroup" || name == "settings";
}

/// Takes the elements of a model part in their order. Each method returns whether the element's children are wanted.
class ModelParser {
public:
    ModelParser(const Package& package, Package::Part part) : package_(package), part_(part) {}

    bool take(const XmlElement& element) {
        if (element.parent == "vertices") add_vertex(element);
        else if (element.parent == "triangles") add_triangle(element);
        else if (element.parent.empty()) return begin_model(element);
        else if (element.parent == "model") return element.name == "resources" || element.name == "build";
        else if (element.parent == "resources") return begin_resource(element);
        else if (element.parent == "object") return is_wanted_in_object(element.name);
        else if (element.parent == "metadatagroup" || element.parent == "settings") add_setting(element);
        else if (element.parent == "mesh") return enter_mesh(element);
        else if (element.parent == "components") add_placement(element, "component", object_->components);
        else if (element.parent == "build") add_placement(element, "item", model_.build);
        else if (element.parent == "trianglesets") return begin_set(element);
        else if (element.parent == "triangleset") add_run(element);
        else add_property(element);
        return false;
    }

    Model finish() && { return std::move(model_); }

private:
    bool begin_model(const XmlElement& element) {
        if (element.name != "model") throw Error("it is no 3MF model, since it starts with <{:.40}>", element.name);
        check_extensions(element);
        scale_ = millimetres_in(element.find("unit").value_or("millimeter"));
        return true;
    }

    bool begin_resource(const XmlElement& element) {
        using enum PropertyGroup::Kind;
        if (element.name == "texture2d")
            model_.losses.insert("its textures were left out; UVs are kept, so assign them again in the program that "
                                 "opens the result");
        if (element.name == "object") begin_object(element);
        else if (element.name == "basematerials") begin_group(element, materials);
        else if (element.name == "colorgroup") begin_group(element, colors);
        else if (element.name == "texture2dgroup") begin_group(element, uvs);
        else if (element.name == "multiproperties") begin_group(element, layers);
        else return false;
        return true;
    }

    void begin_object(const XmlElement& element) {
        const auto [place, is_new] = model_.objects.try_emplace(element.index("id"));
        if (!is_new) throw Error("two objects have the id {}", place->first);
        object_ = &place->second;
        object_->name = element.text("name");
        object_->is_other = element.text("type") == "other";
        const std::uint32_t entry = element.index_or("pindex", 0);
        object_properties_ = {element.index_or("pid", TriangleProperties::no_group), {entry, entry, entry}};
    }

    /// Cura's settings are metadata with a prefix. Its older files have a list of their own, with keys.
    void add_setting(const XmlElement& element) {
        std::string_view key = element.find("key").value_or(element.text("name"));
        if (key.starts_with("cura:")) key.remove_prefix(key.find(':') + 1);
        if (key == "anti_overhang_mesh" || key == "support_mesh" || key == "infill_mesh" || key == "cutting_mesh")
            element.content = &object_->cura_roles[std::string(key)];
    }

    void begin_group(const XmlElement& element, PropertyGroup::Kind kind) {
        group_ = &model_.property_groups[element.index("id")];
        *group_ = {.kind = kind, .layer_groups = indices_in(element, "pids")};
        // No valid group has more layers than a material, a colour and some textures.
        constexpr std::size_t most_layers = 16;
        if (group_->layer_groups.size() > most_layers) group_->layer_groups.resize(most_layers);
    }

    void add_property(const XmlElement& element) {
        if (element.name == "base") {
            group_->values.push_back(color_in(element.text("displaycolor")));
            group_->names.emplace_back(element.text("name"));
        }
        if (element.name == "color") group_->values.push_back(color_in(element.text("color")));
        if (element.name == "tex2coord") group_->values.push_back({element.number("u"), element.number("v")});
        if (element.name == "multi") group_->layer_entries.push_back(indices_in(element, "pindices"));
    }

    bool enter_mesh(const XmlElement& element) {
        if (element.name == "beamlattice")
            model_.losses.insert("its lattices of beams were left out; export them as triangles");
        return element.name == "vertices" || element.name == "triangles" || element.name == "trianglesets";
    }

    void add_vertex(const XmlElement& element) {
        if (element.name == "vertex")
            object_->mesh.points.push_back(Vec3{element.number("x"), element.number("y"), element.number("z")} *
                                           scale_);
    }

    void add_triangle(const XmlElement& element) {
        if (element.name != "triangle") return;
        MeshData& mesh = object_->mesh;
        for (const std::string_view corner : {"v1", "v2", "v3"}) {
            mesh.corners.push_back(element.index(corner));
            if (mesh.corners.back() >= mesh.points.size())
                throw Error("a triangle uses vertex {}, but its object has {}", mesh.corners.back(),
                            mesh.points.size());
        }
        constexpr std::size_t after_three_attributes = 6;
        const TriangleProperties properties =
            element.attributes[after_three_attributes] == nullptr ? object_properties_ : properties_of(element);
        if (properties.group == TriangleProperties::no_group) return;
        object_->properties.resize(mesh.face_count());
        object_->properties.back() = properties;
    }

    TriangleProperties properties_of(const XmlElement& triangle) {
        if (!is_painted_ && (triangle.find("paint_color") || triangle.find_prefixed("mmu_segmentation"))) {
            model_.losses.insert("the filaments that a slicer has painted on it were left out");
            is_painted_ = true;
        }
        if (!triangle.find("p1")) return object_properties_;
        const std::uint32_t first = triangle.index("p1");
        return {triangle.index_or("pid", object_properties_.group),
                {first, triangle.index_or("p2", first), triangle.index_or("p3", first)}};
    }

    bool begin_set(const XmlElement& element) {
        if (element.name != "triangleset") return false;
        object_->sets.push_back({std::string(element.text("name"))});
        return true;
    }

    void add_run(const XmlElement& element) {
        auto& runs = object_->sets.back().runs;
        if (element.name == "ref") runs.push_back({element.index("index"), element.index("index")});
        if (element.name == "refrange") runs.push_back({element.index("startindex"), element.index("endindex")});
    }

    void add_placement(const XmlElement& element, std::string_view name, std::vector<Placement>& list) {
        if (element.name != name) return;
        const std::string_view path = element.find_prefixed("path").value_or("");
        Placement placement{{path.empty() ? part_ : package_.require(path), element.index("objectid")}, {}};
        // The numbers are the images of the three axes, and then the shift.
        if (const std::vector<double> numbers = element.numbers("transform"); !numbers.empty()) {
            if (numbers.size() != 12) throw Error("a transform has {} numbers, but needs 12", numbers.size());
            const auto row = [&](std::size_t first) {
                return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]};
            };
            placement.map = {{row(0), row(3), row(6)}, row(9) * scale_};
        }
        list.push_back(placement);
        if (element.text("printable") == "0")
            model_.losses.insert("objects that a slicer has marked as not printable were read like the others; delete "
                                 "them in the slicer, or leave them out with select");
    }

    const Package& package_;
    Package::Part part_;
    Model model_;
    double scale_ = 1;
    /// These are the object and the property group that began last.
    ModelObject* object_ = nullptr;
    PropertyGroup* group_ = nullptr;
    TriangleProperties object_properties_;
    bool is_painted_ = false;
};

} // namespace

bool ModelObject::is_printed() const {
    const auto is_on = [](const auto& role) {
        const std::vector<std::string_view> words = words_of(role.second);
        return words.size() == 1 && (words[0] == "True" || words[0] == "true" || words[0] == "1");
    };
    return !is_other && std::ranges::none_of(cura_roles, is_on);
}

Model parse_model(Package& package, Package::Part part) {
    ModelParser parser(package, part);
    package.parse(part, [&](const XmlElement& element) { return parser.take(element); });
    return std::move(parser).finish();
}

} // namespace voxflow::plugins::three_mf
