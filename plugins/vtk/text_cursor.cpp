#include "vtk/text_cursor.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/decoders.hpp>

#include <charconv>

namespace voxflow::plugins::vtk {
namespace {

constexpr std::size_t longest_kept = 1024;

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

bool number_follows(const Decoder& next, SampleType type) {
    std::vector<std::byte> sample(size_of(type));
    try {
        return next(sample) > 0;
    } catch (const Error&) {
        return false; // A tag follows, which the decoder takes for a bad number.
    }
}

} // namespace

std::string_view TextCursor::ahead() {
    if (offset_ >= buffer_start_ + buffer_.size()) {
        check_cancelled();
        buffer_start_ = offset_;
        buffer_.resize(std::min<std::uint64_t>(64 << 10, size_ - offset_));
        file_.read_at(offset_, std::as_writable_bytes(std::span(buffer_)));
    }
    return std::string_view(buffer_).substr(offset_ - buffer_start_);
}

char TextCursor::take() {
    const std::string_view next = ahead();
    skip(1);
    return next.front();
}

void TextCursor::skip(std::uint64_t count) {
    if (count > size_ - offset_)
        throw Error("the file is cut short: {} more bytes should follow byte {}, but it ends at {}", count, offset_,
                    size_);
    offset_ += count;
}

void TextCursor::skip_to(char letter) {
    for (std::string_view next = ahead(); !next.empty() && next.front() != letter; next = ahead())
        offset_ += std::min(next.find(letter), next.size());
}

void TextCursor::skip_blanks() {
    while (!at_end() && is_blank(ahead().front())) ++offset_;
}

std::string TextCursor::word() {
    skip_blanks();
    std::string text;
    for (; !at_end() && !is_blank(ahead().front()); ++offset_)
        if (text.size() < longest_kept) text += ahead().front();
    return text;
}

std::string TextCursor::line() {
    std::string text;
    while (!at_end()) {
        const char letter = take();
        if (letter == '\n') break;
        if (letter != '\r' && text.size() < longest_kept) text += letter;
    }
    return text;
}

std::vector<double> numbers_in(std::string_view text, std::size_t count, std::string_view meaning) {
    std::vector<double> numbers;
    const char *next = text.data(), *const end = next + text.size();
    while ((next = std::find_if_not(next, end, is_blank)) != end) {
        double number = 0;
        const auto [stop, error] = std::from_chars(next + (*next == '+' ? 1 : 0), end, number);
        if (error != std::errc{} || !std::isfinite(number)) break;
        numbers.push_back(number);
        next = stop;
    }
    if (next != end || numbers.size() != count)
        throw Error("the file is damaged or cut short: {} should be {} number{}", meaning, count,
                    count == 1 ? "" : "s");
    return numbers;
}

std::uint64_t count_in(std::string_view text, std::string_view meaning) {
    const double count = numbers_in(text, 1, meaning).front();
    if (count < 0 || count > 0x1p53 || count != std::floor(count))
        throw Error("the file is damaged: {} cannot be {}", meaning, count);
    return std::uint64_t(count);
}

Stretch text_stretch(const File& file, std::uint64_t offset, SampleType type, std::uint64_t size, bool stand_alone) {
    const std::uint64_t count = size / size_of(type);
    if (count > (file.size() - offset + 1) / 2)
        throw Error("the header promises {} values, but the file is too short for them", count);
    const auto decode = [=](const File& open, const Stretch::Sink& sink) {
        const Decoder next = decoder_of(open, offset, Encoding::text, type);
        std::vector<std::byte> buffer;
        for (std::uint64_t left = size; left > 0; left -= buffer.size()) {
            buffer.resize(std::min<std::uint64_t>(left, 256 << 10));
            if (next(buffer) < buffer.size())
                throw Error("{}: the file is cut short: it ends before its {} values do", open.name(), count);
            if (stand_alone && left == buffer.size() && number_follows(next, type))
                throw Error("{}: an array has more than the {} values that its extent calls for; if commas stand for "
                            "decimals in it, replace them by points",
                            open.name(), count);
            sink(buffer);
        }
    };
    return {.file = file.name(), .size = size, .decode = decode};
}

} // namespace voxflow::plugins::vtk
