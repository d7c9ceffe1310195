#pragma once

#include "storage/spool.hpp"
#include "storage/value_records.hpp"

/// Values in a file, compressed part by part: in the cache, and on their way from all ranks to one.
namespace voxflow::detail {

/// Where a file has the pieces of one value.
struct ArchivedValue {
    std::string type, head;
    std::vector<std::string> notes = {};
    std::vector<std::size_t> first_part = {0};
    std::vector<Span> parts = {};

    auto fields() { return std::tie(type, head, notes, first_part, parts); }

    /// The value, which reads the file as it is needed.
    Value open(std::shared_ptr<const File> file, const ValueCodec& codec) const;
};

/// Makes the pieces on all ranks, and gives their parts to `append`, which says where it has put them.
ArchivedValue archive(std::string_view type, const Pieces& pieces, const std::function<Span(std::string_view)>& append);

/// The same volume or mesh from a scratch file, once each rank has made its share. Empty on ranks that do not get it.
Value gathered(const Value& value, bool first_rank_only);

} // namespace voxflow::detail
