#include "io/mesh_formats/stl.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/weld_seams.hpp"

#include <cstring>
#include <map>
#include <numeric>

namespace voxflow::plugins::io {
namespace {

constexpr std::size_t header_bytes = 84, facet_bytes = 50;
/// A program that cannot go back to the header leaves a count of zero there, or this one.
constexpr std::size_t unknown_count = UINT32_MAX;

/// A stored facet holds its normal and then its three corners.
using StoredFacet = std::array<Vector3<float>, 4>;

StoredFacet facet_at(std::string_view bytes, std::size_t offset) {
    StoredFacet facet;
    std::memcpy(facet.data(), &bytes[offset], sizeof facet);
    return facet;
}

/// Returns the unit that a header or a solid's name gives as "UNITS=mm", or else `none`.
LengthUnit unit_in_title(std::string_view title) {
    constexpr std::string_view key = "UNITS=", word_ends{" \t\r\n,;\0", 7};
    for (; title.size() > key.size(); title.remove_prefix(1))
        if (same_word(title.substr(0, key.size()), key)) {
            title.remove_prefix(key.size());
            return length_unit_named(title.substr(0, title.find_first_of(word_ends))).value_or(LengthUnit::none);
        }
    return LengthUnit::none;
}

std::size_t promised_facets(std::string_view bytes) {
    std::uint32_t count = 0;
    if (bytes.size() >= header_bytes) std::memcpy(&count, &bytes[header_bytes - sizeof count], sizeof count);
    return count;
}

/// Tells a text file from a binary one, which may start with "solid" too. Below 150 million facets, the count in a
/// binary header always has a byte that no text has.
bool is_text(std::string_view bytes) {
    if (bytes.size() == header_bytes + facet_bytes * promised_facets(bytes)) return false;
    if (promised_facets(bytes) == unknown_count) return false;
    return std::ranges::none_of(bytes.substr(0, header_bytes), [](unsigned char byte) { return byte < '\t'; });
}

/// Tells facets from other bytes by their normals, which have length one or are left undefined.
bool looks_like_facets(std::string_view bytes) {
    for (std::size_t offset = 0; offset < bytes.size(); offset += facet_bytes) {
        const Vector3<float> normal = facet_at(bytes, offset)[0];
        const double size = length(Vec3{normal.x, normal.y, normal.z});
        if (size > 0 && std::abs(size - 1) > 0.01) return false;
    }
    return true;
}

/// Returns how many facets a binary file has. That is its count, unless the count is too small or was never filled in,
/// and the file ends with a whole facet. A count that is too large may be that of a file that was cut short.
std::size_t facets_in(std::string_view bytes, const MeshSource& source) {
    const std::size_t count = promised_facets(bytes), needed = header_bytes + facet_bytes * count;
    if (bytes.size() >= needed && bytes.size() < needed + facet_bytes) return count;
    const std::string_view surplus = bytes.substr(std::min(needed, bytes.size()));
    const bool is_padding = !surplus.empty() && surplus.find_first_not_of('\0') == std::string_view::npos;
    if (is_padding && count > 0) return count;
    const bool is_whole = bytes.size() >= header_bytes && (bytes.size() - header_bytes) % facet_bytes == 0;
    const bool is_unknown = count == 0 || count == unknown_count;
    if (!is_whole || is_padding || !(is_unknown || (!surplus.empty() && looks_like_facets(surplus))))
        throw Error("{}: the header promises {} triangles, which end at byte {}, but the file holds {} bytes",
                    source.file.name(), count, needed, bytes.size());
    const std::size_t found = (bytes.size() - header_bytes) / facet_bytes;
    source.warn(fmt::format("{}: the header counts {} triangles, but the file holds {}, which were all read; check "
                            "that the mesh is complete",
                            source.file.name(), count, found));
    return found;
}

void read_binary(std::string_view bytes, const MeshSource& source, MeshData& soup) {
    const std::size_t count = facets_in(bytes, source);
    source.set_unit(unit_in_title(bytes.substr(0, header_bytes - sizeof(std::uint32_t))));
    soup.points.reserve(3 * count);
    for (std::size_t offset = header_bytes; offset < header_bytes + facet_bytes * count; offset += facet_bytes) {
        const StoredFacet facet = facet_at(bytes, offset);
        for (const auto& corner : std::span(facet).last(3)) {
            soup.points.push_back({corner.x, corner.y, corner.z});
            if (!is_finite(soup.points.back()))
                throw Error("{}: the triangle at byte {} has a coordinate that is not finite", source.file.name(),
                            offset);
        }
    }
}

/// Tells whether a word, with the next one if need be, spells a keyword of two parts. Programs write "endloop",
/// "end loop" and "end_loop".
bool spells(std::string_view word, std::string_view first, std::string_view second, TextReader& text) {
    if (!same_word(word.substr(0, first.size()), first)) return false;
    word.remove_prefix(first.size());
    if (word.starts_with('_') || word.starts_with('-')) word.remove_prefix(1);
    if (!word.empty()) return same_word(word, second);
    if (const std::string_view next = text.any_word(); !same_word(next, second))
        text.expected(fmt::format("\"{}\" after \"{}\"", second, first), next);
    return true;
}

void require_keyword(std::string_view keyword, std::string_view found, const TextReader& text) {
    if (!same_word(found, keyword)) text.expected(fmt::format("\"{}\"", keyword), found);
}

/// Reads a facet, of which `word` is the first word.
void read_facet(std::string_view word, TextReader& text, MeshData& soup) {
    require_keyword("facet", word.substr(0, 5), text);
    // The normal is skipped, since the order of the corners implies it.
    for (int left = 5; !spells(word, "outer", "loop", text); --left) {
        if (left == 0) text.expected("\"outer loop\"", word);
        word = text.any_word();
    }
    for (int corner = 0; corner < 3; ++corner) {
        require_keyword("vertex", text.any_word(), text);
        soup.points.push_back(text.point());
    }
    for (const std::string_view part : {"loop", "facet"})
        if (word = text.any_word(); !spells(word, "end", part, text))
            text.expected(fmt::format("\"end{}\"", part), word);
}

void read_text(std::string_view bytes, const MeshSource& source, MeshData& soup) {
    // Some files are filled up with zeros, or end with the mark that DOS has for the end of a text.
    bytes = bytes.substr(0, bytes.find_last_not_of(std::string_view("\0\x1a", 2)) + 1);
    TextReader text(bytes, source.file.name(), {.comments = false});
    std::map<std::string, std::vector<std::size_t>> solids;
    if (!text.next_line()) text.fail("the file is empty");
    do {
        require_keyword("solid", text.word(), text);
        const std::string_view name = text.rest();
        if (solids.empty()) source.set_unit(unit_in_title(name));
        auto& members = solids[std::string(name)];
        for (std::string_view word = text.any_word(); !spells(word, "end", "solid", text); word = text.any_word()) {
            // Some CAD programs add a line with a colour.
            if (same_word(word, "color")) {
                text.rest();
                continue;
            }
            read_facet(word, text, soup);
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

std::optional<MeshHeader> read_stl_header(const File& file) {
    std::string bytes(std::min<std::uint64_t>(header_bytes, file.size()), '\0');
    file.read_at(0, std::as_writable_bytes(std::span(bytes)));
    if (file.size() != header_bytes + facet_bytes * promised_facets(bytes)) return std::nullopt;
    return MeshHeader{std::nullopt, promised_facets(bytes),
                      unit_in_title(std::string_view(bytes).substr(0, header_bytes - sizeof(std::uint32_t)))};
}

} // namespace voxflow::plugins::io
