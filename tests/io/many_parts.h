#pragma once

#include "io/handmade_files.h"

#include <QString>

#include <tiffio.h>

#include <memory>

// Files with many pages, bands, tiles or frames.
namespace texelview::io::test {

struct TiffShape {
    int side = 64;
    int pages = 1;
    int bands = 1;
    /// 0 for strips.
    int tile = 0;
};

/// What every such file holds; tiles repeat.
inline std::uint8_t sampleOfPart(int page, int band, int x, int y) {
    return std::uint8_t(page * 3 + band * 5 + x % 251 + y % 13 * 7);
}

/// Compressed, with its bands side by side. `offset` is added to every sample of the last band of the last
/// page.
inline QString writeTiffOf(const QString& path, TiffShape shape, int offset = 0) {
    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(qPrintable(path), "w"), TIFFClose);
    const int piece = shape.tile > 0 ? shape.tile : shape.side;
    const int colors = shape.bands == 3 ? 3 : 1;
    const std::vector<std::uint16_t> extras(shape.bands - colors, EXTRASAMPLE_UNSPECIFIED);
    std::vector<std::uint8_t> samples(std::size_t(piece) * piece * shape.bands);
    for (int page = 0; page < shape.pages; ++page) {
        const std::pair<int, int> tags[]{
            {TIFFTAG_IMAGEWIDTH, shape.side},
            {TIFFTAG_IMAGELENGTH, shape.side},
            {TIFFTAG_BITSPERSAMPLE, 8},
            {TIFFTAG_SAMPLESPERPIXEL, shape.bands},
            {TIFFTAG_PHOTOMETRIC, colors == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
            {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
            {shape.tile > 0 ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, piece},
            {shape.tile > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, piece}};
        for (const auto& [tag, value] : tags)
            TIFFSetField(file.get(), tag, value);
        if (!extras.empty())
            TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, int(extras.size()), extras.data());
        for (int i = 0; i < std::ssize(samples); ++i) {
            const int band = i % shape.bands;
            const bool isLast = page + 1 == shape.pages && band + 1 == shape.bands;
            samples[i] = sampleOfPart(page, band, i / shape.bands % piece, i / shape.bands / piece) +
                         (isLast ? offset : 0);
        }
        const auto write = shape.tile > 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        const int across = (shape.side + piece - 1) / piece;
        for (int index = 0; index < across * across; ++index)
            write(file.get(), index, samples.data(), std::ssize(samples));
        TIFFWriteDirectory(file.get());
    }
    return path;
}

/// Frames of 16 by 16 bytes, each as bright as its number; the last is brighter by `offset`.
inline QByteArray dicomFile(int frames, int offset = 0) {
    const auto littleEndian = [](quint32 value, int bytes) {
        QByteArray result = bigEndian({value}, bytes);
        std::ranges::reverse(result);
        return result;
    };
    const auto element = [&](quint32 group, quint32 number, const QByteArray& type, const QByteArray& value) {
        const QByteArray length =
            type == "OB" ? QByteArray(2, 0) + littleEndian(value.size(), 4) : littleEndian(value.size(), 2);
        return littleEndian(group, 2) + littleEndian(number, 2) + type + length + value;
    };
    const auto imageTag = [&](quint32 number, quint32 value) {
        return element(0x28, number, "US", littleEndian(value, 2));
    };
    QByteArray pixels;
    for (int frame = 1; frame <= frames; ++frame)
        pixels += QByteArray(16 * 16, char(frame + (frame == frames ? offset : 0)));
    const QByteArray syntax = element(2, 0x10, "UI", QByteArray("1.2.840.10008.1.2.1\0", 20));
    return QByteArray(128, 0) + "DICM" + element(2, 0, "UL", littleEndian(syntax.size(), 4)) + syntax +
           imageTag(2, 1) + element(0x28, 4, "CS", "MONOCHROME2 ") +
           element(0x28, 8, "IS", QByteArray::number(frames).leftJustified(6)) + imageTag(0x10, 16) +
           imageTag(0x11, 16) + imageTag(0x100, 8) + imageTag(0x101, 8) + imageTag(0x102, 7) +
           imageTag(0x103, 0) + element(0x7fe0, 0x10, "OB", pixels);
}

} // namespace texelview::io::test
