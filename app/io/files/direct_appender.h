#pragma once

#include "io/support/owned.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <future>

namespace texelview::io {

/// Sends the bulk of a large file to the disk in the background, and past the page cache: filling that, and
/// emptying it again, takes longer than a fast disk does. The file still has to be synced.
class DirectAppender {
public:
    using Write = std::function<void(std::int64_t offset, const void* data, std::size_t count)>;
    static constexpr std::int64_t pieceBytes = 4 << 20;

    /// `offset` is a multiple of `pieceBytes`. `plainly` takes, on any thread, whatever cannot go directly.
    DirectAppender(int descriptor, std::int64_t offset, Write plainly);
    DirectAppender(const DirectAppender&) = delete;
    DirectAppender& operator=(const DirectAppender&) = delete;
    ~DirectAppender();

    /// False where the file system does not allow it.
    bool works() const { return descriptor_ >= 0; }
    void append(const void* data, std::size_t count);
    /// Returns once all bytes are in the file. A piece that has failed throws here every time.
    void finish();

private:
    struct Piece {
        Owned<std::byte, std::free> bytes;
        std::shared_future<void> written;
    };

    Piece& current() { return pieces_[offset_ / pieceBytes % pieces_.size()]; }

    int descriptor_;
    Write plainly_;
    /// Of the piece that is being filled.
    std::int64_t offset_;
    std::size_t filled_ = 0;
    std::array<Piece, 3> pieces_;
};

} // namespace texelview::io
