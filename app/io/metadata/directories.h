#pragma once

#include "io/files/input_file.h"

// TIFF's directories of tagged values, which Exif, maker notes and a JPEG's index of pictures use too.
namespace texelview::io {

struct ExifEntry {
    std::uint16_t tag = 0;
    std::uint16_t type = 0;
    std::uint32_t count = 0;
    /// Little-endian.
    QByteArray value;
    /// Where the value was found.
    std::int64_t offset = 0;

    static constexpr std::uint16_t textType = 2, shortType = 3, longType = 4, bytesType = 7,
                                   directoryType = 13;
    static ExifEntry ofNumber(int tag, std::uint32_t number, std::uint16_t type = longType);
    std::uint32_t number() const;
    /// The value as it lies in a structure of that byte order.
    QByteArray stored(bool isBigEndian) const;
};
using ExifDirectory = std::vector<ExifEntry>;

/// One without a value where the tag is missing; its number is 0.
ExifEntry entryIn(const ExifDirectory& directory, int tag);

/// Passes over whatever is out of bounds: bad metadata does not spoil an image.
class DirectoryReader {
public:
    /// Gives fewer bytes than asked for beyond the end.
    using Read = std::function<QByteArray(std::int64_t offset, std::int64_t count)>;

    DirectoryReader(Read read, bool isBigEndian) : read_(std::move(read)), isBigEndian_(isBigEndian) {}
    /// These two start with a byte-order mark.
    explicit DirectoryReader(const QByteArray& block);
    explicit DirectoryReader(const InputFile& source);

    bool isBigEndian() const { return isBigEndian_; }
    std::uint32_t number(std::int64_t offset, int size) const;
    std::uint32_t first() const { return number(4, 4); }
    std::uint32_t next(std::int64_t offset) const;
    ExifDirectory directory(std::int64_t offset) const;

private:
    Read read_;
    bool isBigEndian_;
};

/// The bytes of a directory and its values, to lie at this even offset. `placed` is one more entry, whose
/// value the caller puts at its `offset`.
QByteArray serializeDirectory(ExifDirectory directory, std::int64_t offset, bool isBigEndian = false,
                              const ExifEntry* placed = nullptr);

/// Of a TIFF file that is not BigTIFF: its first few directories, and those below the first.
std::vector<ExifDirectory> leadingDirectories(const InputFile& source);

} // namespace texelview::io
