#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/png/png_stream.h"

namespace texelview::io {

/// Gathers the chunks that say nothing of how the pixels are stored: colour, resolution, text and metadata.
class PngNotes {
public:
    explicit PngNotes(const InputFile& source) : source_(source) {}

    /// Passes over a type that it does not know.
    void read(const QByteArray& type, const png::Chunk& chunk, const QByteArray& data);
    void describe(Header& header) const;

private:
    void readText(const QByteArray& type, const png::Chunk& chunk, const QByteArray& data);
    QByteArray inflateRest(png::Chunk chunk, qsizetype prefix);

    const InputFile& source_;
    Metadata metadata_;
    QStringList unreadParts_;
    std::optional<ColorDescription> codePoints_;
    std::optional<double> gamma_;
    std::optional<Primaries> primaries_;
    bool isSrgb_ = false;
    bool isNarrowRange_ = false;
    bool hasLostSome_ = false;
    bool hasDamagedSome_ = false;
    /// For all chunks together.
    qsizetype bytesLeftToInflate_ = 64 << 20;
};

} // namespace texelview::io
