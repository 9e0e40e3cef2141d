#pragma once

#include "io/color/icc_profile.h"
#include "io/files/input_file.h"
#include "io/image_file.h"
#include "io/support/failure.h"

#include <memory>
#include <mutex>

namespace texelview::io {

/// The chosen frame as the file stores it.
struct Header {
    texel::Size size;
    texel::Depth depth = texel::Depth::U8;
    ColorModel model = ColorModel::Rgb;
    bool hasAlpha = false;
    bool premultiplied = false;
    /// Grey floats without alpha, which the decoder can put in an image of one channel.
    bool isOneFloat = false;
    /// The part to show, cut before turning; empty for all.
    texel::Rect crop;
    /// As in Exif: 1 to 8.
    int orientation = 1;
    int frameCount = 1;
    QStringList layers;
    QByteArray iccProfile;
    /// Counts where there is no profile.
    std::optional<ColorDescription> color;
    /// From the byte-order mark on.
    QByteArray exif;
    QByteArray xmp;
};

/// Where a decoder puts its pixels.
class DecodeTarget {
public:
    explicit DecodeTarget(const ReadOptions& options) : options_(options) {}

    /// Says how much of the image holds pixels, from any thread. Throws texel::Cancelled.
    void advance(double fraction) {
        if (stopRequested())
            throw texel::Cancelled();
        const std::lock_guard lock(mutex_);
        if (options_.progress && int(fraction * 100) > int(reached_ * 100))
            options_.progress(fraction);
        reached_ = std::max(reached_, fraction);
    }
    void finishedRows(int rows) { advance(double(rows) / image.height()); }
    bool stopRequested() const { return options_.stop.stop_requested(); }
    bool holdsPixels() const { return reached_ > 0; }

    /// Of the header's size and depth. Grey is repeated three times, unless it has one channel; CMYK takes
    /// all four channels, and 0 is no ink.
    texel::Image image;
    /// The alpha of a CMYK image, one sample a pixel, in the image's depth.
    std::vector<std::uint8_t> cmykAlpha;
    /// The file is known to be damaged: go on as far as possible.
    bool salvaging = false;

private:
    const ReadOptions& options_;
    std::mutex mutex_;
    double reached_ = 0;
};

/// One open file. Construction reads the header and takes no memory for pixels.
class ImageDecoder {
public:
    virtual ~ImageDecoder() = default;
    const Header& header() const { return header_; }
    /// Throws Damaged if the file is too short for the size that it claims.
    virtual void checkLength() const {}
    /// Goes to another frame, counted from 0, for less than opening the file again would cost; or is false.
    virtual bool seek(int) { return false; }
    virtual void decode(DecodeTarget& canvas) = 0;

protected:
    Header header_;
};

/// The frame counted from 0, or an error if the file has no such frame.
inline int frameIndex(const ReadOptions& options, int frameCount) {
    if (options.frame < 1 || options.frame > frameCount)
        throw texel::Error("there is no frame " + std::to_string(options.frame) + "; the file has " +
                           std::to_string(frameCount));
    return options.frame - 1;
}

using OpenDecoder = std::unique_ptr<ImageDecoder>(const InputFile& source, const ReadOptions& options);
OpenDecoder openPng, openJpeg, openTiff, openWebp, openBmp, openGif, openPnm, openAvif, openHeic, openJxl,
    openExr, openRadiance;

} // namespace texelview::io
