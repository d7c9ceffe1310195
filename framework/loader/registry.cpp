#include "loader/registry.hpp"

#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::detail {
namespace {

// A library that was compiled against SDK 1.0 makes its formats with only these members.
struct VolumeFormatOfSdk10 {
    decltype(VolumeFormat::read) read;
    decltype(VolumeFormat::write) write;
    decltype(VolumeFormat::locate) locate;
};
struct MeshFormatOfSdk10 {
    decltype(MeshFormat::read) read;
    decltype(MeshFormat::write) write;
};

/// Copies a format of SDK 1.0 into one whose later members have their defaults.
std::shared_ptr<const void> from_sdk_10(std::string_view kind, std::shared_ptr<const void> format) {
    if (kind == VolumeFormat::kind) {
        const auto& old = *static_cast<const VolumeFormatOfSdk10*>(format.get());
        return std::make_shared<VolumeFormat>(VolumeFormat{old.read, old.write, old.locate});
    }
    if (kind == MeshFormat::kind) {
        const auto& old = *static_cast<const MeshFormatOfSdk10*>(format.get());
        return std::make_shared<MeshFormat>(MeshFormat{old.read, old.write});
    }
    return format;
}

} // namespace

void add_operator(Registry& registry, std::string_view name, void (*declare)(Operator&)) {
    const auto [place, is_new] = registry.operators.try_emplace(std::string(name));
    try {
        if (!is_new) throw Error("it is registered twice");
        if (name.empty() || name.find_first_of(":. \n") != std::string_view::npos)
            throw Error("its name is empty or holds a colon, a dot or a space");
        place->second.name = name;
        Operator op(place->second);
        declare(op);
        if (!place->second.run) throw Error("its declaration never calls run");
    } catch (const std::exception& error) {
        throw Error("operator \"{}\": {}", name, error.what());
    }
}

void add_format(Registry& registry, std::string_view kind, std::string_view suffix,
                std::shared_ptr<const void> format) {
    if (registry.sdk_minor == 0) format = from_sdk_10(kind, std::move(format));
    registry.formats[{std::string(kind), std::string(suffix)}] = std::move(format);
}

} // namespace voxflow::detail
