#include <voxflow/core/error.hpp>
#include <voxflow/storage/base64.hpp>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>

namespace voxflow {

namespace iterators = boost::archive::iterators;

std::string to_base64(std::string_view bytes) {
    using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    std::copy(Letters(bytes.data()), Letters(bytes.data() + bytes.size()), text.data());
    return text;
}

std::vector<unsigned char> from_base64(std::string_view text) {
    using Bytes = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    while (text.ends_with('=')) text.remove_suffix(1);
    // The bytes are counted, since the iterator would read past a last letter that has bits left over.
    std::vector<unsigned char> bytes(text.size() * 3 / 4);
    try {
        Bytes next(text.data());
        for (unsigned char& byte : bytes) {
            byte = static_cast<unsigned char>(*next);
            ++next;
        }
    } catch (const iterators::dataflow_exception&) {
        throw Error("its embedded data is not base64");
    }
    return bytes;
}

} // namespace voxflow
