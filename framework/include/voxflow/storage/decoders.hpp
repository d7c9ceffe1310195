#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/sample_type.hpp>

#include <functional>

namespace voxflow {

/// `deflate` is zlib data without their header and checksum. `text` is decimal numbers between blanks or commas, and
/// `hex` is two digits for each byte.
enum class Encoding { raw, gzip, zlib, deflate, bzip2, hex, text };

std::string_view name_of(Encoding encoding);
inline bool is_text(Encoding encoding) { return encoding == Encoding::hex || encoding == Encoding::text; }

/// A decoder fills the target with the next bytes and returns their count, which is less than the target's size only at
/// the end. It throws if the data are damaged or cut short.
using Decoder = std::function<std::size_t(std::span<std::byte>)>;

/// Returns a decoder for what starts at `offset` in the file, which must outlive the decoder. Text becomes samples of
/// `type`, and must be asked for in whole samples.
Decoder decoder_of(const File& file, std::uint64_t offset, Encoding encoding, SampleType type = SampleType::uint8);

/// Decodes all that is left, and returns how many bytes that gives.
std::uint64_t decoded_size(const Decoder& decode);

} // namespace voxflow
