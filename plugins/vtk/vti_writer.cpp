#include "vtk/vti_writer.hpp"

#include "vtk/xml_types.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/volume/description.hpp>

#include <zlib.h>

namespace voxflow::plugins::vtk {
namespace {

std::string escaped_for_xml(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (static_cast<unsigned char>(letter) < ' ') result += ' ';
        else if (std::string_view("<>&\"").find(letter) == std::string_view::npos) result += letter;
        else result += fmt::format("&#{};", int(letter));
    }
    return result;
}

/// Returns all that comes before the appended data.
std::string head_of(const Volume& volume, const std::string& name, bool compress) {
    const Lattice& lattice = volume.lattice();
    const auto text = [](Vec3 vector) { return fmt::format("{} {} {}", vector.x, vector.y, vector.z); };
    const auto& [x, y, z] = lattice.map.axes;
    const Vec3 spacing{length(x), length(y), length(z)};
    const auto row = [&](int axis) {
        const auto& axes = lattice.map.axes;
        return text({axes[0][axis] / spacing.x, axes[1][axis] / spacing.y, axes[2][axis] / spacing.z});
    };
    std::string own;
    if (volume.unit() != LengthUnit::none) own += fmt::format(R"( voxflow_unit="{}")", name_of(volume.unit()));
    if (lattice.space != Space::none)
        own += fmt::format(R"( voxflow_space="{}")", lattice.space == Space::lps ? "lps" : "ras");
    const Index3 last = lattice.bounds.size() - Index3::all(1);
    const bool is_vector = volume.kind() == Kind::vector;
    return fmt::format(
        R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64"{0}>
  <ImageData WholeExtent="{1}" Origin="{2}" Spacing="{3}" Direction="{4} {5} {6}"{7}>
    <Piece Extent="{1}">
      <PointData {8}="{9}">
        <DataArray type="{10}" Name="{9}" NumberOfComponents="{11}" format="appended" offset="0"/>
      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
    _)",
        compress ? R"( compressor="vtkZLibDataCompressor")" : "", fmt::format("0 {} 0 {} 0 {}", last.x, last.y, last.z),
        text(lattice.map.to_world(to_vec3(lattice.bounds.min))), text(spacing), row(0), row(1), row(2), own,
        is_vector ? "Vectors" : "Scalars", escaped_for_xml(name), xml_type_names.at(std::size_t(dense_type(volume))),
        is_vector ? 3 : 1);
}

/// Returns a volume three times as wide, in which the components of each vector follow one another.
Volume interleaved(const Volume& vectors) {
    const Box bounds = vectors.bounds();
    const Box wide = checked_bounds({3.0 * bounds.size().x, double(bounds.size().y), double(bounds.size().z)},
                                    {0, double(bounds.min.y), double(bounds.min.z)});
    const auto make = [vectors, first = bounds.min.x](const Box& box) {
        const Box voxels{{first + box.min.x / 3, box.min.y, box.min.z}, {first + box.max.x / 3, box.max.y, box.max.z}};
        Block triples({{box.min.x / 3 * 3, box.min.y, box.min.z}, {box.max.x / 3 * 3 + 2, box.max.y, box.max.z}},
                      vectors.type());
        for (int axis = 0; axis < 3; ++axis) {
            const Block component = vectors.component(axis).read(voxels).dense();
            with_sample_type(vectors.type(), [&]<class T>(T) {
                const auto* from = reinterpret_cast<const T*>(component.bytes().data());
                auto* to = reinterpret_cast<T*>(triples.writable_bytes().data()) + axis;
                for (std::int64_t voxel = 0; voxel < voxels.count(); ++voxel) to[3 * voxel] = from[voxel];
            });
        }
        return triples.reframed(box);
    };
    return Volume::recipe({wide}, Kind::scalar, vectors.type(), make, {.margin = vectors.margin()});
}

std::string_view bytes_of_words(const std::vector<std::uint64_t>& words) {
    return as_text(std::as_bytes(std::span(words)));
}

std::string zlib_block(std::span<const std::byte> bytes) {
    constexpr int level = 4;
    uLongf size = compressBound(bytes.size());
    std::string block(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(block.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                  bytes.size(), level) != Z_OK)
        throw std::bad_alloc();
    return block.substr(0, size);
}

/// Writes the header and the blocks from `offset` on, and returns where they end. All blocks must be of one size, so
/// each is a slice, or a row if slices are large.
std::uint64_t write_blocks(const Volume& values, const File& file, std::uint64_t offset) {
    const SlabOptions slabs;
    const Index3 size = values.bounds().size();
    const std::uint64_t row = std::uint64_t(size.x) * size_of(values.type()), slice = row * std::uint64_t(size.y);
    const std::uint64_t block = slice <= std::uint64_t(slabs.slab_bytes) ? slice : row;
    const std::uint64_t blocks = slice / block * std::uint64_t(size.z);
    std::vector<std::uint64_t> header{blocks, block, 0};
    std::uint64_t end = offset + (header.size() + blocks) * sizeof(std::uint64_t);
    const auto encode = [&](const Block& slab) {
        std::vector<std::string> packed;
        for (std::size_t first = 0; first < slab.bytes().size(); first += block)
            packed.push_back(zlib_block(slab.bytes().subspan(first, block)));
        return packed;
    };
    const auto take = [&](const std::vector<std::string>& packed) {
        for (const std::string& one : packed) {
            file.write_at(end, one);
            end += one.size();
            header.push_back(one.size());
        }
    };
    encode_slabs(values, file.name(), encode, take, slabs);
    file.write_at(offset, bytes_of_words(header));
    return end;
}

std::uint64_t write_plain(const Volume& values, const File& file, std::uint64_t offset) {
    const std::uint64_t size = std::uint64_t(values.bounds().count()) * size_of(values.type());
    file.write_at(offset, bytes_of_words({size}));
    write_samples(values, file, offset + sizeof size);
    return offset + sizeof size + size;
}

} // namespace

void write_vti(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context) {
    if (volume.bounds().empty()) throw Error("{}: VTI cannot hold a volume without voxels; VDB can", path.string());
    const std::string name = options.grid.value_or(volume.description().name.value_or(""));
    const std::string head = head_of(volume, name.empty() ? "values" : name, options.compress);
    const Volume values = volume.kind() == Kind::vector ? interleaved(volume) : volume;
    const File& file = context.create(path);
    file.write_at(0, head);
    const std::uint64_t end = (options.compress ? write_blocks : write_plain)(values, file, head.size());
    file.write_at(end, "\n  </AppendedData>\n</VTKFile>\n");
}

} // namespace voxflow::plugins::vtk
