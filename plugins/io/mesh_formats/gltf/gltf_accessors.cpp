#include "io/mesh_formats/gltf/gltf_accessors.hpp"

#include <voxflow/core/work.hpp>

#include <cstring>

namespace voxflow::plugins::io {
namespace {

SampleType type_of(int component) {
    switch (component) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return SampleType::int8;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return SampleType::uint8;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return SampleType::int16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return SampleType::uint16;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return SampleType::uint32;
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return SampleType::float32;
    default: throw Error("it has numbers of the unknown type {}", component);
    }
}

} // namespace

GltfAccessors::GltfAccessors(const tinygltf::Model& model) : model_(model) {
    for (const auto& buffer : model.buffers) stored_bytes_ += buffer.data.size();
}

/// Decodes `count` items of `width` numbers each, from `offset` on in a buffer view.
std::vector<double> GltfAccessors::numbers_in(int view_index, std::size_t offset, std::size_t count, std::size_t width,
                                              int component, bool normalised) const {
    const tinygltf::BufferView& view = item(model_.bufferViews, view_index, "buffer view");
    const auto& bytes = item(model_.buffers, view.buffer, "buffer").data;
    const std::size_t size = width * size_of(type_of(component)), stride = std::max(view.byteStride, size);
    if (double(view.byteOffset) + double(view.byteLength) > double(bytes.size()) ||
        (count > 0 && double(offset) + double(count - 1) * double(stride) + double(size) > double(view.byteLength)))
        throw Error("{} items at byte {} of buffer view {} run past its end", count, offset, view_index);
    std::vector<double> numbers(count * width);
    with_sample_type(type_of(component), [&]<class T>(T value) {
        const bool scaled = normalised && std::is_integral_v<T>;
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            std::memcpy(&value,
                        &bytes[view.byteOffset + offset + index / width * stride + index % width * sizeof value],
                        sizeof value);
            numbers[index] =
                scaled ? std::max(double(value) / double(std::numeric_limits<T>::max()), -1.0) : double(value);
        }
    });
    return numbers;
}

Attribute GltfAccessors::read(int index, int least_width, bool fractions) const {
    const tinygltf::Accessor& accessor = item(model_.accessors, index, "accessor");
    Attribute result{"", Domain::vertex, tinygltf::GetNumComponentsInType(std::uint32_t(accessor.type)),
                     type_of(accessor.componentType)};
    if (result.width < least_width) throw Error("accessor {} has fewer than {} numbers an item", index, least_width);
    // An accessor without a buffer view starts as zeros, which take no room in the file.
    constexpr std::size_t most_zeros = 1 << 20;
    if (accessor.count > stored_bytes_ + most_zeros)
        throw Error("accessor {} promises {} items, which the file is too short for", index, accessor.count);
    const auto width = std::size_t(result.width);
    const bool normalised = accessor.normalized || fractions;
    require_memory(double(accessor.count * width * sizeof(double)), "an accessor");
    if (accessor.bufferView < 0) result.values.resize(accessor.count * width);
    else
        result.values = numbers_in(accessor.bufferView, accessor.byteOffset, accessor.count, width,
                                   accessor.componentType, normalised);
    if (!accessor.sparse.isSparse) return result;
    const auto& sparse = accessor.sparse;
    const auto count = std::size_t(sparse.count);
    const auto places = numbers_in(sparse.indices.bufferView, std::size_t(sparse.indices.byteOffset), count, 1,
                                   sparse.indices.componentType, false);
    const auto values = numbers_in(sparse.values.bufferView, std::size_t(sparse.values.byteOffset), count, width,
                                   accessor.componentType, normalised);
    for (std::size_t change = 0; change < count; ++change) {
        if (!(places[change] >= 0 && places[change] < double(accessor.count)))
            throw Error("accessor {} changes an item that it does not have", index);
        std::copy_n(&values[change * width], width, result[std::size_t(places[change])].begin());
    }
    return result;
}

} // namespace voxflow::plugins::io
