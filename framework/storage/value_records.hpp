#pragma once

#include "core/lockstep.hpp"

#include <voxflow/core/value.hpp>

/// A value as records of bytes and back, neither of which needs it whole in memory.
namespace voxflow::storage {

struct Record {
    std::string note;                  ///< a few bytes that stay in memory
    std::vector<std::string> segments; ///< each is read on its own

    auto fields() { return std::tie(note, segments); }
};

struct RecordMaker {
    std::string head;
    core::Steps steps;
    std::function<Record(std::size_t)> make;
};

/// The records again. Segments are numbered through all of them.
struct RecordReader {
    std::string head;
    std::vector<std::string> notes;
    std::vector<std::size_t> first_segment; ///< of each record, and then their number
    std::function<std::string(std::size_t)> segment;
};

/// Nothing for a plugin's type that has no codec.
std::optional<RecordMaker> records_of(const Value& value, const detail::ValueCodec& codec);
Value value_from(std::string_view type, const detail::ValueCodec& codec, const RecordReader& source);

} // namespace voxflow::storage
