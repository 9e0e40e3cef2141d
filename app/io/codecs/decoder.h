#pragma once

#include "base/messages.h"
#include "io/color/icc_profile.h"
#include "io/files/input_file.h"
#include "io/image/description.h"
#include "io/image/options.h"
#include "io/support/failure.h"
#include "io/support/samples.h"

#include <cmath>

namespace texelview::io {

/// The chosen frame as the file stores it.
struct Header {
    texel::Size size;
    texel::Depth depth = texel::Depth::U8;
    ColorModel model = ColorModel::Rgb;
    bool hasAlpha = false;
    bool premultiplied = false;
    /// Empty for RGBA of 8 bits, 16 bits or floats. Otherwise the decoder gives this many channels of any
    /// type, side by side.
    std::optional<int> channels;
    /// Such channels are plain numbers.
    bool isData = false;
    /// Decoded as colour, but data unless a picture is asked for.
    bool holdsNumbers = false;
    /// See FileInfo for these two, and texel::Format for those up to the names.
    bool isIndexed = false;
    bool isConverted = false;
    std::uint32_t storedWhite = 0;
    std::optional<double> noData;
    std::optional<texel::Interval> declaredRange;
    std::optional<texel::Interval> shownRange;
    bool isInverted = false;
    bool holdsLabels = false;
    std::array<std::string, 4> channelNames;
    /// Where the file's own type is not `depth`.
    std::optional<texel::Depth> sampleDepth;
    texel::Point origin;
    /// The part to show, cut before turning; empty for all.
    texel::Rect crop;
    /// As in Exif: 1 to 8.
    int orientation = 1;
    int frameCount = 1;
    QStringList layers;
    QString layer;
    bool layersAreBands = false;
    bool layersAreApart = false;
    /// Of all the layers, where they are bands.
    int bandCount = 0;
    QByteArray iccProfile;
    /// Counts where there is no profile.
    std::optional<ColorDescription> color;
    /// Black and white are at 16 and 235 of 256, as in video.
    bool isNarrowRange = false;
    /// Without the profile. Exif starts at its byte-order mark.
    Metadata metadata;
    QStringList remarks;
    /// What the file holds besides frames, layers and previews, and no output can, as in "its gain map".
    QStringList unreadParts;
    /// A JPEG's colour is stored as brightness and two differences, not as RGB or inks.
    bool isYCbCr = false;
    /// See FileInfo. Such a decoder fills only DecodeTarget::area.
    texel::Size tile;
    std::shared_ptr<const VideoInfo> video;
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
    const ReadOptions& options() const { return options_; }
    const std::stop_token& stop() const { return options_.stop; }
    bool stopRequested() const { return options_.stop.stop_requested(); }
    bool holdsPixels() const { return reached_ > 0; }

    /// Adds an image to `laterLayers`, and gives it. Empty unless that is wanted, and there is room.
    texel::Image addLaterLayer(const QString& name, texel::Depth depth, int channels) {
        if (!options_.walksLayers || options_.salvage || options_.region)
            return {};
        if (!roomAhead_)
            roomAhead_ = std::min<std::int64_t>(texel::availableMemory() / 4 / texel::usableCores(), 1 << 30);
        *roomAhead_ -= image.size().pixels() * channels * texel::traitsOf(depth).bytes;
        if (*roomAhead_ < 0)
            return {};
        return laterLayers[name] = texel::Image(image.size(), {.depth = depth, .channels = channels});
    }

    /// All of the frame, or whole tiles of it.
    texel::Rect area;
    /// The layers after the one asked for, where decoding them in the same pass saves time.
    std::map<QString, texel::Image> laterLayers;
    /// Of the area's size, and the header's depth and channels. In RGBA, grey is repeated three times; CMYK
    /// takes all four channels, and 0 is no ink.
    texel::Image image;
    /// The alpha of a CMYK image, one sample a pixel, in the image's depth.
    std::vector<std::uint8_t> cmykAlpha;
    /// The file is known to be damaged: go on as far as possible.
    bool salvaging = false;
    /// What only decoding brings to light.
    QStringList remarks;

private:
    const ReadOptions& options_;
    std::mutex mutex_;
    double reached_ = 0;
    std::optional<std::int64_t> roomAhead_;
};

/// The frame counted from 0, or an error if the file has no such frame.
inline int frameIndex(const ReadOptions& options, int frameCount) {
    if (options.frame < 1 || options.frame > frameCount)
        throw texel::Error("there is no frame " + std::to_string(options.frame) + "; the file has " +
                           std::to_string(frameCount));
    return options.frame - 1;
}

/// Fills an image of the frame's width with the rows that come next.
using NextRows = std::function<void(texel::Image& rows)>;

/// Takes rows from the top down.
using Sweep = std::function<void(const NextRows& next)>;
/// Gives a sweep the rows from `top` to `bottom`. Any number of threads may call it. If it throws Damaged,
/// only a sweep over all the rows can tell what is wrong.
using PartSweeper = std::function<void(int top, int bottom, const Sweep& sweep)>;

/// One open file. Construction reads the header and takes no memory for pixels.
class ImageDecoder {
public:
    virtual ~ImageDecoder() = default;
    const Header& header() const { return header_; }
    /// Throws Damaged if the file is too short for the size that it claims.
    virtual void checkLength() const {}
    /// Goes to another part for less than opening the file again would cost; or is false.
    virtual bool select(const ReadOptions& options) { return seek(frameIndex(options, header_.frameCount)); }
    virtual void decode(DecodeTarget& canvas) = 0;
    virtual bool canSweep() const { return false; }
    /// In its place, where canSweep(): the sweep takes all the rows, and the canvas needs no
    /// image. It is called again if decoding has to start over.
    virtual void decodeInSweep(DecodeTarget&, const Sweep&) {}
    /// Null unless the file lets parts of the frame be decoded side by side.
    virtual PartSweeper partSweeper(DecodeTarget&) { return nullptr; }
    /// In its place, for the colour of a video.
    virtual DecodedVideo decodeVideo(const ReadOptions&) { return {}; }
    /// The header's, and any that only a longer search finds.
    virtual QStringList unreadParts() const { return header_.unreadParts; }

protected:
    /// For a format whose frames, counted from 0, differ in nothing else.
    virtual bool seek(int) { return false; }

    Header header_;
};

/// The place of the layer that is asked for, or an error that lists those that there are.
inline int layerIndex(const ReadOptions& options, const QStringList& layers) {
    const auto index = options.layer.isEmpty() ? 0 : layers.indexOf(options.layer);
    if (index < 0)
        throw texel::Error(QString("there is no layer \"%1\"; the file has %2")
                               .arg(options.layer, layers.isEmpty() ? "none" : layers.join(", "))
                               .toStdString());
    return int(index);
}

/// For samples of fewer bits than their type's, which are scaled up to it; otherwise 0.
inline std::uint32_t storedWhiteOf(int bits, texel::Depth depth) {
    const texel::SampleTraits& traits = texel::traitsOf(depth);
    return traits.isFloat || bits < 1 || bits >= std::min(8 * traits.bytes, 32) ? 0 : (1U << bits) - 1;
}

/// For numbers of fewer bits than their type's, which stay as they are.
inline std::optional<texel::Interval> rangeOfBits(int bits, texel::Depth depth) {
    const texel::SampleTraits& traits = texel::traitsOf(depth);
    if (traits.isFloat || bits < 1 || bits >= 8 * traits.bytes)
        return {};
    const double low = texel::isSignedInteger(depth) ? -std::ldexp(1, bits - 1) : 0;
    return texel::Interval{low, low + std::ldexp(1, bits) - 1};
}

/// Has a decoder of colours give their indices instead, as a grey. An animation still needs their alpha.
inline void takeIndices(Palette& palette, bool keepsAlpha = false) {
    for (int i = 0; i < std::ssize(palette); ++i)
        palette[i] = {std::uint8_t(i), std::uint8_t(i), std::uint8_t(i),
                      keepsAlpha ? palette[i][3] : opaque<std::uint8_t>};
}

/// From whole dots for each metre, in which 300 to the inch cannot quite be said.
inline QSizeF dotsPerInchOf(double across, double down) {
    const auto convert = [](double dots) {
        return std::round(std::round(dots * 0.0254) / 0.0254) == dots ? std::round(dots * 0.0254)
                                                                      : dots * 0.0254;
    };
    return {convert(across), convert(down)};
}

using OpenDecoder = std::unique_ptr<ImageDecoder>(const InputFile& source, const ReadOptions& options);
OpenDecoder openPng, openJpeg, openTiff, openWebp, openBmp, openGif, openPnm, openAvif, openHeic, openJxl,
    openExr, openRadiance, openNpy, openNpz, openFlo;

} // namespace texelview::io
