#include "measure/facts.hpp"

#include "measure/measure.hpp"

#include <fmt/core.h>

namespace voxflow::plugins::measure {
namespace {

Column column_of(std::string name, const Datum& value) {
    if (const auto* flag = value.get_if<bool>()) return {std::move(name), Column::Integers{*flag ? 1 : 0}};
    if (const auto* integer = value.get_if<std::int64_t>()) return {std::move(name), Column::Integers{*integer}};
    if (const auto* number = value.get_if<double>()) return {std::move(name), Column::Numbers{*number}};
    return {std::move(name), Column::Texts{value.is_null() ? "" : value.text()}};
}

/// The unit comes last, so that the other facts have the same columns with and without one.
Datum::Object with_unit(Datum::Object facts, LengthUnit unit) {
    if (unit != LengthUnit::none) facts.push_back({"unit", name_of(unit)});
    return facts;
}

} // namespace

Datum::Object facts_of(const Mesh& mesh) {
    const MeshMeasures measures = measure(mesh);
    const MeshCounts& counts = mesh.counts();
    const Extent extent = mesh.extent().empty() ? Extent{{}, {}} : mesh.extent();
    Datum::Object facts{{"vertices", counts.vertices},
                        {"faces", counts.faces},
                        {"triangles", counts.triangles()},
                        {"area", measures.area},
                        {"volume", measures.volume},
                        {"closed", measures.closed},
                        {"components", measures.components},
                        {"min", extent.min},
                        {"max", extent.max},
                        {"center", extent.center()}};
    return with_unit(std::move(facts), mesh.unit());
}

Datum::Object facts_of(const Volume& volume) {
    const VolumeMeasures measures = measure(volume);
    const auto on = double(measures.voxels);
    const ValueRange values = measures.values.empty() ? ValueRange{NAN, NAN} : measures.values;
    Datum::Object facts{{"kind", name_of(volume.kind())},
                        {"size", volume.bounds().size()},
                        {"voxels", measures.voxels},
                        {"fraction", on > 0 ? on / double(volume.bounds().count()) : 0.0},
                        {"volume", on * volume.lattice().map.voxel_volume()},
                        {"min", values.min},
                        {"max", values.max}};
    return with_unit(std::move(facts), volume.unit());
}

Table table_of(const Datum::Object& facts) {
    Columns columns;
    for (const Member& fact : facts) {
        const auto* list = fact.value.get_if<Datum::List>();
        const bool is_vector = list != nullptr && list->size() == 3 &&
                               std::ranges::all_of(*list, [](const Datum& item) { return item.number().has_value(); });
        if (is_vector) {
            for (std::size_t axis = 0; axis < 3; ++axis)
                columns.push_back(column_of(fact.name + '_' + "xyz"[axis], (*list)[axis]));
        } else {
            columns.push_back(column_of(fact.name, fact.value));
        }
    }
    return Table(std::move(columns));
}

std::string display(const Datum& value, int digits) {
    if (const auto* number = value.get_if<double>())
        return std::isnan(*number) ? "nan" : fmt::format("{:.{}g}", *number, digits);
    if (const auto* list = value.get_if<Datum::List>()) {
        std::string items;
        for (const Datum& item : *list) items += (items.empty() ? "" : ", ") + display(item, digits);
        return "[" + items + "]";
    }
    const std::string text = value.text();
    return std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; }) ? value.json() : text;
}

} // namespace voxflow::plugins::measure
