#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <span>

/// The plugin and the program `dicom-decoder` exchange these messages over a socket, which is the program's standard
/// input. A request is followed by the bytes of one compressed frame, and a reply by those of its pixels.
namespace voxflow::plugins::dicom {

enum class Codec : std::uint32_t { none, rle, jpeg, jpeg_ls, jpeg_2000 };

struct DecodeRequest {
    Codec codec = Codec::none;
    std::uint32_t columns = 0, rows = 0, bits_allocated = 0, bits_stored = 0, is_signed = 0;
    std::uint32_t size = 0;
};

struct DecodeReply {
    /// A pixel has 1, 2 or 4 bytes, as the compressed data have it. 0 says that those are damaged.
    std::uint32_t pixel_bytes = 0;
};

/// Returns false if the other end has gone.
inline bool send_all(int socket, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes = bytes.subspan(std::size_t(count));
    }
    return true;
}

/// Fills the target, and calls `waiting` each time that the socket's timeout passes. Returns false if the other end has
/// gone.
template <class Waiting>
bool receive_all(int socket, std::span<std::byte> target, Waiting waiting) {
    while (!target.empty()) {
        const ssize_t count = recv(socket, target.data(), target.size(), 0);
        if (count > 0) target = target.subspan(std::size_t(count));
        else if (count < 0 && (errno == EINTR || errno == EAGAIN)) waiting();
        else return false;
    }
    return true;
}

} // namespace voxflow::plugins::dicom
