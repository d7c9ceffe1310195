#include "io/mesh_formats/stl.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/weld_seams.hpp"

#include <cstring>
#include <map>
#include <numeric>

namespace voxflow::plugins::io {
namespace {

constexpr std::size_t header_bytes = 84, facet_bytes = 50;

std::size_t promised_facets(std::string_view bytes) {
    std::uint32_t count = 0;
    if (bytes.size() >= header_bytes) std::memcpy(&count, &bytes[header_bytes - sizeof count], sizeof count);
    return count;
}

/// Tells a text file from a binary one, which may start with "solid" too. Below 150 million facets, the count in a
/// binary header always has a byte that no text has.
bool is_text(std::string_view bytes) {
    if (bytes.size() == header_bytes + facet_bytes * promised_facets(bytes)) return false;
    return std::ranges::none_of(bytes.substr(0, header_bytes), [](unsigned char byte) { return byte < '\t'; });
}

void read_binary(std::string_view bytes, const MeshSource& source, MeshData& soup) {
    const std::size_t count = promised_facets(bytes), needed = header_bytes + facet_bytes * count;
    if (bytes.size() < needed || bytes.size() >= needed + facet_bytes)
        throw Error("{}: the header promises {} triangles, which end at byte {}, but the file holds {} bytes",
                    source.file.name(), count, needed, bytes.size());
    soup.points.reserve(3 * count);
    for (std::size_t offset = header_bytes; offset < needed; offset += facet_bytes) {
        std::array<Vector3<float>, 4> facet;
        std::memcpy(facet.data(), &bytes[offset], sizeof facet);
        for (const auto& corner : std::span(facet).last(3)) {
            soup.points.push_back({corner.x, corner.y, corner.z});
            if (!is_finite(soup.points.back()))
                throw Error("{}: the triangle at byte {} has a coordinate that is not finite", source.file.name(),
                            offset);
        }
    }
}

void read_text(std::string_view bytes, const MeshSource& source, MeshData& soup) {
    TextReader text(bytes, source.file.name(), {.comments = false});
    const auto require = [&](std::string_view keyword, std::string_view found) {
        if (!same_word(found, keyword)) text.expected('"' + std::string(keyword) + '"', found);
    };
    std::map<std::string, std::vector<std::size_t>> solids;
    if (!text.next_line()) text.fail("the file is empty");
    do {
        require("solid", text.word());
        auto& members = solids[std::string(text.rest())];
        for (std::string_view word = text.any_word(); !same_word(word, "endsolid"); word = text.any_word()) {
            // Some CAD programs add a line with a colour.
            if (same_word(word, "color")) {
                text.rest();
                continue;
            }
            require("facet", word);
            // The normal is skipped, since the order of the corners implies it.
            for (int left = 4; left >= 0 && !same_word(word, "outer"); --left) word = text.any_word();
            require("outer", word);
            require("loop", text.any_word());
            for (int corner = 0; corner < 3; ++corner) {
                require("vertex", text.any_word());
                soup.points.push_back(text.point());
            }
            require("endloop", text.any_word());
            require("endfacet", text.any_word());
            members.push_back(soup.points.size() / 3 - 1);
        }
    } while (text.next_line());
    if (solids.size() == 1) return;
    for (auto& [name, members] : solids)
        if (!name.empty()) soup.groups.push_back({name, Domain::face, std::move(members)});
}

} // namespace

MeshData read_stl(const MeshSource& source) {
    MeshData soup;
    {
        const std::string bytes = read_bytes(source.file);
        if (is_text(bytes)) read_text(bytes, source, soup);
        else read_binary(bytes, source, soup);
    }
    soup.corners.resize(soup.points.size());
    std::iota(soup.corners.begin(), soup.corners.end(), 0U);
    soup.validate();
    return welded(std::move(soup));
}

} // namespace voxflow::plugins::io
