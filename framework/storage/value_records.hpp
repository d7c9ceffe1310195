#pragma once

#include "distributed/rank_lockstep.hpp"

#include <voxflow/core/value.hpp>

/// A value as pieces of bytes and back, neither of which needs it whole in memory.
namespace voxflow::detail {

struct Piece {
    std::string note;               ///< a few bytes that stay in memory
    std::vector<std::string> parts; ///< each is read on its own

    auto fields() { return std::tie(note, parts); }
};

struct Pieces {
    std::string head;
    Steps steps;
    std::function<Piece(std::size_t)> make;
};

/// The pieces again. Parts are numbered through all of them.
struct PieceSource {
    std::string head;
    std::vector<std::string> notes;
    std::vector<std::size_t> first_part; ///< of each piece, and then their number
    std::function<std::string(std::size_t)> part;
};

/// Nothing for a plugin's type that has no codec.
std::optional<Pieces> pieces_of(const Value& value, const ValueCodec& codec);
Value value_from(std::string_view type, const ValueCodec& codec, const PieceSource& source);

} // namespace voxflow::detail
