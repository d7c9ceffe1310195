#include "io/mesh_formats/ply/ply_groups.hpp"

#include "io/codecs/text.hpp"
#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/ply/ply_header.hpp"

#include <set>
#include <unordered_map>

namespace voxflow::plugins::io {
namespace {

constexpr std::string_view group_prefix = "group_";

std::string_view element_name(Domain domain) { return domain == Domain::vertex ? "vertex" : "face"; }

/// Maps the number of each set to its groups, as positions in `mesh.groups`.
using GroupsOfSets = std::unordered_map<double, std::vector<std::size_t>>;

/// Adds the groups that the comments name to the mesh, without members.
GroupsOfSets read_group_comments(const std::vector<std::string>& comments, Domain domain, MeshData& mesh) {
    std::map<std::string, std::size_t> places;
    for (std::size_t group = 0; group < mesh.groups.size(); ++group)
        if (mesh.groups[group].domain == domain) places[mesh.groups[group].name] = group;
    GroupsOfSets groups_of;
    for (const std::string& comment : comments) {
        TextReader words(comment, "", {.comments = false});
        if (words.word() != element_name(domain)) continue;
        const std::string_view name = words.word();
        if (!name.starts_with(group_prefix)) continue;
        const auto [place, is_new] =
            places.try_emplace(std::string(name.substr(group_prefix.size())), mesh.groups.size());
        if (is_new) mesh.groups.push_back({place->first, domain});
        while (const auto set = parse_integer(words.word())) groups_of[double(*set)].push_back(place->second);
    }
    return groups_of;
}

} // namespace

std::optional<NumberedSets> NumberedSets::of(const Mesh& mesh, Domain domain) {
    constexpr std::size_t most_properties = 64, bytes_per_mention = 8;
    const auto groups = std::size_t(std::ranges::count(mesh.layout().groups, domain, &Group::domain));
    if (groups <= most_properties) return std::nullopt;
    // Groups that overlap in ever new ways make about as many sets as there are elements.
    const double room = std::min(double(groups - sizeof(std::int32_t)) * double(mesh.counts()[domain]),
                                 double(PlyHeader::max_bytes) / 2);
    NumberedSets sets(domain);
    sets.numbers_[{}] = 0;
    double needed = 0;
    in_order(
        mesh.chunk_count(), [&](std::size_t index) { return sets_in(mesh.chunk(index), domain).sets; },
        [&](const std::vector<GroupSet>& found) {
            for (const GroupSet& set : found)
                if (needed <= room && sets.numbers_.try_emplace(set, std::int32_t(sets.numbers_.size())).second)
                    needed += double(set.size() * bytes_per_mention);
        });
    if (needed > room) return std::nullopt;
    sets.write_comments(mesh.layout());
    return sets;
}

void NumberedSets::write_comments(const MeshData& layout) {
    // Some readers take no line of over 1024 characters.
    constexpr std::size_t numbers_per_line = 64;
    std::vector<std::vector<std::int32_t>> sets_of(layout.groups.size());
    for (const auto& [set, number] : numbers_)
        for (const std::size_t group : set) sets_of[group].push_back(number);
    std::set<std::string> names;
    for (std::size_t group = 0; group < layout.groups.size(); ++group) {
        if (layout.groups[group].domain != domain_) continue;
        std::string name = as_word(layout.groups[group].name);
        while (!names.insert(name).second) name += '_';
        std::span<const std::int32_t> left = sets_of[group];
        do {
            comments_ += fmt::format("comment {} {}{}", element_name(domain_), group_prefix, name);
            const std::size_t count = std::min(left.size(), numbers_per_line);
            for (const std::int32_t number : left.first(count)) comments_ += fmt::format(" {}", number);
            comments_ += '\n';
            left = left.subspan(count);
        } while (!left.empty());
    }
}

std::vector<std::int32_t> NumberedSets::numbers_in(const MeshChunk& chunk) const {
    const ChunkSets found = sets_in(chunk, domain_);
    std::vector<std::int32_t> of_set, of_element;
    for (const GroupSet& set : found.sets) of_set.push_back(numbers_.at(set));
    for (const std::uint32_t set : found.of_element) of_element.push_back(of_set[set]);
    return of_element;
}

void restore_groups(const std::vector<std::string>& comments, Domain domain, MeshData& mesh) {
    const Attribute* numbers = mesh.attribute(set_property, domain);
    if (numbers == nullptr || numbers->width != 1) return;
    const std::size_t groups_before = mesh.groups.size();
    const GroupsOfSets groups_of = read_group_comments(comments, domain, mesh);
    if (mesh.groups.size() == groups_before) return;
    const auto groups_at = [&](std::size_t element) {
        const auto found = groups_of.find(numbers->values[element]);
        return found == groups_of.end() ? std::span<const std::size_t>() : std::span(found->second);
    };
    double members = 0;
    for (std::size_t element = 0; element < mesh.count(domain); ++element) members += double(groups_at(element).size());
    require_memory(members * sizeof(std::size_t), "the groups of a PLY file");
    for (std::size_t element = 0; element < mesh.count(domain); ++element)
        for (const std::size_t group : groups_at(element)) {
            std::vector<std::size_t>& list = mesh.groups[group].members;
            if (list.empty() || list.back() < element) list.push_back(element);
        }
    mesh.attributes.erase(mesh.attributes.begin() + (numbers - mesh.attributes.data()));
}

} // namespace voxflow::plugins::io
