#include "io/files/direct_appender.h"

#include <cstring>
#include <string>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace texelview::io {

DirectAppender::DirectAppender(int descriptor, std::int64_t offset, Write plainly)
    : descriptor_(
          open(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), O_WRONLY | O_DIRECT | O_CLOEXEC)),
      plainly_(std::move(plainly)), offset_(offset) {}

DirectAppender::~DirectAppender() {
    for (const Piece& piece : pieces_)
        if (piece.written.valid())
            piece.written.wait();
    if (works())
        close(descriptor_);
}

void DirectAppender::append(const void* data, std::size_t count) {
    for (std::size_t done = 0; done < count;) {
        Piece& piece = current();
        if (piece.written.valid())
            piece.written.get();
        if (!piece.bytes) {
            piece.bytes.reset(
                static_cast<std::byte*>(allocated(std::aligned_alloc(pieceBytes / 2, pieceBytes))));
            madvise(piece.bytes.get(), pieceBytes, MADV_HUGEPAGE);
        }
        const std::size_t taken = std::min(count - done, pieceBytes - filled_);
        std::memcpy(piece.bytes.get() + filled_, static_cast<const std::byte*>(data) + done, taken);
        done += taken;
        filled_ += taken;
        if (filled_ < pieceBytes)
            continue;
        piece.written = std::async([this, bytes = piece.bytes.get(), offset = offset_] {
            // The plain way gets past a file system's rules of alignment, or else names the cause.
            if (pwrite(descriptor_, bytes, pieceBytes, offset) != pieceBytes)
                plainly_(offset, bytes, pieceBytes);
        });
        offset_ += pieceBytes;
        filled_ = 0;
    }
}

void DirectAppender::finish() {
    for (const Piece& piece : pieces_)
        if (piece.written.valid())
            piece.written.get();
    plainly_(offset_, current().bytes.get(), filled_);
}

} // namespace texelview::io
