#pragma once

#include "io/mesh_formats/group_sets.hpp"

#include <optional>

/// A property for each of many groups would make a file huge. So each different set of groups gets a number, which is
/// one property of the elements, and the header tells which sets each group is in:
///
///     comment face group_bolt 1 2
///     comment face group_steel 2 3
///
/// Elements in no group have the number 0. A long list goes on in further lines for the same group.
namespace voxflow::plugins::io {

constexpr std::string_view set_property = "set_of_groups";

class NumberedSets {
public:
    /// Numbers the sets of the vertices or faces. Returns nothing if they have few groups, or if a property for each
    /// group would be smaller.
    static std::optional<NumberedSets> of(const Mesh& mesh, Domain domain);

    const std::string& comments() const { return comments_; }
    /// Returns the number of each of a chunk's elements.
    std::vector<std::int32_t> numbers_in(const MeshChunk& chunk) const;

private:
    explicit NumberedSets(Domain domain) : domain_(domain) {}
    void write_comments(const MeshData& layout);

    Domain domain_;
    GroupSetMap<std::int32_t> numbers_;
    std::string comments_;
};

/// Turns the attribute that holds the sets' numbers into the groups that the header's comments tell of, if there are
/// any.
void restore_groups(const std::vector<std::string>& comments, Domain domain, MeshData& mesh);

} // namespace voxflow::plugins::io
