#pragma once

#include "base/path.h"
#include "io/files/pipe.h"

#include <QByteArray>

#include <cstdint>
#include <vector>

namespace texelview::io {

/// An open file that any number of threads may read. It is never mapped, as a file that shrinks under
/// a mapping kills the process.
class InputFile {
public:
    /// Fails with the cause for anything but a readable file or a pipe, which is read to its end.
    InputFile(const Path& path, const PipeCheck& check, const std::stop_token& stop = {},
              bool mayBeFolder = false);

    std::int64_t size() const { return size_; }
    /// Then only its descriptor is of use.
    bool isFolder() const { return isFolder_; }
    int descriptor() const { return file_.number; }
    /// Fewer bytes than asked for at the end of the file or on an error. Safe in a C callback.
    std::size_t readSome(std::int64_t offset, void* data, std::size_t count) const noexcept;
    /// These throw Damaged when the file ends first.
    void require(std::int64_t offset, std::int64_t count) const;
    void read(std::int64_t offset, void* data, std::size_t count) const;
    QByteArray bytes(std::int64_t offset, std::int64_t count) const;
    QByteArray all() const { return bytes(0, size_); }
    /// Throws if the file has been written to since it was opened.
    void checkUnchanged() const;

private:
    struct Descriptor {
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();
        int number = -1;
    };

    Descriptor file_;
    std::int64_t size_ = 0;
    std::int64_t modified_ = 0;
    bool isFolder_ = false;
};

/// A whole recipe, table or profile, of at most 64 MB. Errors give the cause only.
QByteArray readSmallFile(const Path& path);

/// Reads on through an InputFile, for formats that are parsed a byte at a time.
class ByteReader {
public:
    explicit ByteReader(const InputFile& source, std::int64_t offset = 0)
        : source_(source), offset_(offset) {}

    std::int64_t position() const { return offset_ + std::int64_t(next_); }
    bool atEnd() const { return position() >= source_.size(); }
    /// Throws Damaged at the end of the file.
    std::uint8_t next() {
        if (next_ == buffer_.size())
            refill();
        return buffer_[next_++];
    }

private:
    void refill();

    const InputFile& source_;
    std::int64_t offset_;
    std::vector<std::uint8_t> buffer_;
    std::size_t next_ = 0;
};

inline const std::uint8_t* bytesOf(const QByteArray& array) {
    return reinterpret_cast<const std::uint8_t*>(array.constData());
}

inline QByteArray copyOf(const void* data, std::size_t count) {
    return {static_cast<const char*>(data), qsizetype(count)};
}

} // namespace texelview::io
