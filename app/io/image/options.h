#pragma once

#include "io/image/video.h"
#include <texel/geometry.h>

#include <QColor>
#include <QStringList>

#include <functional>
#include <optional>
#include <stop_token>

namespace texelview::io {

/// Data is the stored numbers of the file's own channels, with no colour applied.
enum class TakenAs { ByFile, Data, Picture };

struct ReadOptions {
    /// Counted from 1.
    int frame = 1;
    QString layer;
    /// Deliver what a damaged file still holds instead of failing.
    bool salvage = false;
    /// Ends the read with texel::Cancelled.
    std::stop_token stop;
    /// Called with 0 to 1, on any thread.
    std::function<void(double)> progress;
    TakenAs takenAs = TakenAs::ByFile;
    /// 2, 4 or 8 has a JPEG decoded so many times smaller, which is quicker. Other formats ignore it.
    int shrink = 1;
    /// Only this part, of a file that has tiles. The description stays that of the whole.
    std::optional<texel::Rect> region;
    /// The following layers will be read next, so a file that stores them together may decode them now.
    bool walksLayers = false;
    /// For an array, as axesOfArray() takes them; empty to guess.
    QString axes;
    /// Of a live image; 0 for its latest.
    std::int64_t update = 0;
    /// For a file that is in no format.
    std::optional<RawVideo> raw;
    /// A video's frame is left on this engine, as it is stored, and there is no image.
    std::optional<texel::Engine> engine;
    /// Somebody is looking at a video, and may go to the frames around this one next.
    bool keepsNeighbours = false;

    bool asData() const { return takenAs == TakenAs::Data; }
};

/// One of the pictures of a file, and how it is taken.
struct Part {
    int frame = 1;
    QString layer;
    TakenAs takenAs = TakenAs::ByFile;

    QString axes;
    std::int64_t update = 0;
    std::optional<RawVideo> raw;

    static Part of(const ReadOptions& options) {
        return {options.frame, options.layer, options.takenAs, options.axes, options.update, options.raw};
    }
    /// Another that is taken in the same way.
    Part at(int otherFrame, const QString& otherLayer) const {
        return {otherFrame, otherLayer, takenAs, axes, update, raw};
    }
    ReadOptions reading(std::stop_token stop = {}) const {
        return {.frame = frame,
                .layer = layer,
                .stop = std::move(stop),
                .takenAs = takenAs,
                .axes = axes,
                .update = update,
                .raw = raw};
    }
    bool operator==(const Part&) const = default;
};

/// Colour at full resolution, or at half of it each way.
enum class Chroma { Full, Halved };
constexpr std::array<std::string_view, 2> chromaNames{"444", "420"};

/// From the most to the least. No output holds a preview, or what the steps have made untrue.
enum class KeptMetadata {
    All,
    /// The fields that are known, and not private.
    Public,
    /// The same, without georeferencing.
    WithoutLocation,
    /// Only what says what the pixels are.
    None
};

struct WriteOptions {
    /// 1 to 100, for lossy formats. JPEG defaults to 90; WebP, AVIF and JPEG XL are lossless at 100 and
    /// by default.
    std::optional<int> quality;
    /// Lies behind transparency in formats without alpha.
    QColor background = Qt::white;
    /// Public by default.
    std::optional<KeptMetadata> metadata;
    /// Without it an existing file is an error.
    bool overwrite = false;
    std::stop_token stop;
    /// One channel is written as one, not as RGB, where the format can. The default for data.
    std::optional<bool> keepsChannels;
    /// For lossy files. By default each format chooses.
    std::optional<Chroma> chroma;
    /// Takes the highest quality that fits, up to `quality`; an error if none does.
    std::optional<std::int64_t> maxBytes;
    /// The input will be gone, so XMP that should be kept but cannot is an error.
    bool replacesInput = false;
    /// `quality` and `chroma` are only for a JPEG that has to be encoded again.
    bool prefersCoefficients = false;
    /// Embeds a profile even for sRGB, which otherwise goes without saying.
    bool tagsSrgb = false;
    /// For an image that is still being computed; see texel::InPlaceRun. It is called before rows are read.
    std::function<int(int count)> finishRows;
};

struct WriteReport {
    /// Sentences on what the output could not hold.
    QStringList remarks;
    /// The kinds of metadata that were left out as private or unknown, such as "location".
    QStringList withheld;
};

struct EncodedImage {
    QByteArray bytes;
    /// The one that `maxBytes` led to, or the one that was given.
    std::optional<int> quality;
    WriteReport report;
};

} // namespace texelview::io
