#include "distributed/gather.hpp"

#include "storage/records/archive.hpp"

namespace voxflow::distributed {

Value gathered(const Value& value, bool first_rank_only) {
    storage::RecordMaker records = storage::records_of(value, {}).value();
    records.steps.first_rank_only = first_rank_only;
    const auto file = std::make_shared<File>(File::scratch());
    std::uint64_t size = 0;
    const storage::ArchivedValue archived = storage::archive(value.type(), records, [&](std::string_view segment) {
        const storage::Span span{size, segment.size()};
        file->append(segment);
        size += segment.size();
        return span;
    });
    if (first_rank_only && !core::current_lockstep()->is_first()) return {};
    return archived.open(file, {});
}

} // namespace voxflow::distributed
