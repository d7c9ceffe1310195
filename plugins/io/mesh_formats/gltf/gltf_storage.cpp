#include "io/mesh_formats/gltf/gltf_storage.hpp"

#include "io/codecs/text_reader.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/storage/base64.hpp>

#include <charconv>

namespace fs = std::filesystem;

namespace voxflow::plugins::io {
namespace {

template <class Bytes>
Bytes read_stretch(const File& file, std::uint64_t offset, std::uint64_t length) {
    require_memory(double(length), "its data");
    Bytes bytes(length, 0);
    file.read_at(offset, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::uint32_t glb_number_at(const File& file, std::uint64_t offset) {
    std::uint32_t number = 0;
    file.read_at(offset, std::as_writable_bytes(std::span(&number, 1)));
    return number;
}

/// Turns each %XX of a URI into its byte. Any other percent sign stays, and so does %00, which no name can hold.
std::string percent_decoded(std::string_view uri) {
    std::string text;
    while (!uri.empty()) {
        unsigned char byte = 0;
        const bool escaped = uri[0] == '%' && uri.size() >= 3 &&
                             std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3 &&
                             byte != 0;
        text += escaped ? char(byte) : uri[0];
        uri.remove_prefix(escaped ? 3 : 1);
    }
    return text;
}

std::vector<unsigned char> embedded_bytes(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos || !uri.substr(0, comma).ends_with(";base64"))
        throw Error("its embedded data is not base64");
    const std::string_view text = uri.substr(comma + 1);
    return text.find('%') == std::string_view::npos ? from_base64(text) : from_base64(percent_decoded(text));
}

} // namespace

GltfStorage::GltfStorage(const MeshSource& source) : source_(source), json_{0, source.file.size()} {
    if (source.file.size() > UINT32_MAX) throw Error("it is larger than the limit of 4 GiB");
    if (source.file.size() >= 4 && read_stretch<std::string>(source.file, 0, 4) == "glTF") find_chunks();
}

/// A GLB file has a header of 12 bytes, and then chunks that each start with their length and their type.
void GltfStorage::find_chunks() {
    constexpr std::uint64_t header_bytes = 12, chunk_header_bytes = 8;
    const File& file = source_.file;
    if (file.size() < header_bytes + chunk_header_bytes) throw Error("it ends within its header");
    if (const std::uint32_t version = glb_number_at(file, 4); version != 2)
        throw Error("it is GLB of version {}, but only version 2 is read", version);
    const std::uint64_t end = glb_number_at(file, 8);
    if (end > file.size()) throw Error("the header promises {} bytes, but the file holds {}", end, file.size());
    const auto chunk_at = [&](std::uint64_t offset, std::string_view type) -> std::optional<Stretch> {
        if (offset + chunk_header_bytes > end || read_stretch<std::string>(file, offset + 4, 4) != type) return {};
        const Stretch chunk{offset + chunk_header_bytes, glb_number_at(file, offset)};
        if (chunk.offset + chunk.length > end) throw Error("the chunk at byte {} runs past the file's end", offset);
        return chunk;
    };
    const std::optional<Stretch> json = chunk_at(header_bytes, "JSON");
    if (!json) throw Error("its first chunk is not JSON");
    json_ = *json;
    binary_ = chunk_at(json_.offset + json_.length, {"BIN\0", 4});
}

std::string GltfStorage::json() const { return read_stretch<std::string>(source_.file, json_.offset, json_.length); }

fs::path GltfStorage::file_named(std::string_view uri) const {
    const fs::path folder = fs::absolute(source_.file.name()).parent_path();
    // Some exporters do not escape a name, and some write a blank as a plus sign.
    std::string with_blanks(uri);
    std::ranges::replace(with_blanks, '+', ' ');
    for (const std::string& name : {percent_decoded(uri), std::string(uri), percent_decoded(with_blanks)}) {
        std::error_code ignored;
        if (fs::path path = folder / fs::path(name).relative_path(); fs::is_regular_file(path, ignored)) return path;
    }
    throw Error("its buffer \"{:.300}\" is not in {}; put that file there", percent_decoded(uri), folder.string());
}

std::vector<unsigned char> GltfStorage::buffer(std::size_t index, std::string_view uri, std::uint64_t length) const {
    using Bytes = std::vector<unsigned char>;
    const auto require_length = [&](std::uint64_t found, std::string_view holder) {
        if (found < length) throw Error("buffer {} promises {} bytes, but {} holds {}", index, length, holder, found);
    };
    if (uri.empty()) {
        if (index != 0 || !binary_) throw Error("buffer {} has neither a URI nor a binary chunk", index);
        require_length(binary_->length, "the binary chunk");
        return read_stretch<Bytes>(source_.file, binary_->offset, length);
    }
    if (same_word(uri.substr(0, 5), "data:")) {
        Bytes bytes = embedded_bytes(uri);
        require_length(bytes.size(), "its URI");
        bytes.resize(length);
        return bytes;
    }
    const fs::path path = file_named(uri);
    source_.depends_on(path);
    const File file = File::open(path);
    require_length(file.size(), file.name());
    return read_stretch<Bytes>(file, 0, length);
}

} // namespace voxflow::plugins::io
