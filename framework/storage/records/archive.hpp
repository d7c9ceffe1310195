#pragma once

#include "storage/records/value_records.hpp"
#include "storage/spool.hpp"

/// An archive holds values in a file, compressed segment by segment. The cache uses one, and so do values on their way
/// from all ranks to one.
namespace voxflow::storage {

/// Says where a file has the records of one value.
struct ArchivedValue {
    std::string type, head;
    std::vector<std::string> notes = {};
    std::vector<std::size_t> first_segment = {0};
    std::vector<Span> segments = {};

    auto fields() { return std::tie(type, head, notes, first_segment, segments); }

    /// Returns the value, which reads the file as it is needed.
    Value open(std::shared_ptr<const File> file, const detail::ValueCodec& codec) const;
};

/// Makes the records on all ranks, and gives their segments to `append`, which says where it has put them.
ArchivedValue archive(std::string_view type, const RecordMaker& records,
                      const std::function<Span(std::string_view)>& append);

} // namespace voxflow::storage
