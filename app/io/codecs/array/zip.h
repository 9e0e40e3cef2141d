#pragma once

#include "io/files/input_file.h"

#include <QString>

#include <memory>
#include <vector>

namespace texelview::io {

// As much of ZIP as NumPy writes. The libraries for it cannot go back within a packed member but by starting
// over, which scrubbing through a stack would do for every frame.

struct ZipEntry {
    QString name;
    bool isPacked = false;
    std::uint32_t checksum = 0;
    std::int64_t packedSize = 0;
    std::int64_t size = 0;
    /// Of its local header.
    std::int64_t offset = 0;
};

std::vector<ZipEntry> zipEntriesOf(const InputFile& source);

/// Any part of a member, without holding it or writing it out.
class ZipMember {
public:
    ZipMember(const InputFile& source, const ZipEntry& entry);
    ~ZipMember();

    void read(std::int64_t offset, void* data, std::size_t bytes);
    /// Goes through it once, and throws Damaged unless its size and its checksum are right.
    void verify(const std::stop_token& stop);

private:
    struct Inflater;

    void inflate(std::uint8_t* data, std::size_t bytes);

    const InputFile& source_;
    const ZipEntry entry_;
    std::int64_t start_;
    bool isVerified_ = false;
    std::unique_ptr<Inflater> now_;
    /// Places from which inflating can go on, rising.
    std::vector<Inflater> marks_;
    QByteArray input_;
};

} // namespace texelview::io
