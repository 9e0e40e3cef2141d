#pragma once

#include "base/path.h"

#include <texel/image.h>

#include <QByteArray>
#include <QColor>
#include <QList>
#include <QString>
#include <QStringList>

#include <functional>
#include <optional>
#include <stop_token>

// Image files in and out. Everything here may run on several threads at once, needs no QGuiApplication,
// and reports failure as a texel::Error whose one line starts with the file's name.
namespace texelview::io {

/// What a file's header says.
struct FileInfo {
    /// Upright.
    texel::Size size;
    /// As readImage delivers it.
    texel::Depth depth = texel::Depth::U8;
    bool hasAlpha = false;
    /// "png", "jpeg", "tiff", "webp", "bmp", "gif", "pnm", "pfm", "avif", "heic", "jxl", "exr" or "hdr".
    QString format;
    /// The name of the embedded colour profile; empty without one.
    QString profile;
    int frameCount = 1;
    /// OpenEXR only.
    QStringList layers;
    /// As readImage delivers it: 4, or 1 for grey floats.
    int channels = 4;

    int pixelBytes() const { return channels * texel::traitsOf(depth).bytes; }
};

/// What travels from an input to the outputs made from it.
struct Metadata {
    /// Describes the pixels as delivered; empty when they were converted or had no profile.
    QByteArray iccProfile;
    QByteArray exif;
    QByteArray xmp;
    /// Camera, lens, exposure and so on, as name and value, for people to read.
    QList<std::pair<QString, QString>> fields;
};

struct ImageFile {
    /// Frozen.
    texel::Image image;
    FileInfo info;
    Metadata metadata;
    /// Pixels that hold a NaN or an infinity.
    std::int64_t nonFinitePixels = 0;
    /// With ReadOptions::salvage: why only part of the image could be read.
    QString damage;
};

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
};

/// An open file. It keeps its place in an animation, so that the next frame costs one frame. For one thread
/// at a time.
class ImageReader {
public:
    explicit ImageReader(const Path& path, const std::stop_token& stop = {});

    FileInfo info(const ReadOptions& options = {});
    ImageFile read(const ReadOptions& options = {});

private:
    struct State;
    Path path_;
    std::shared_ptr<State> state_;
};

FileInfo readInfo(const Path& path, const ReadOptions& options = {});
ImageFile readImage(const Path& path, const ReadOptions& options = {});

/// The space of an RGB matrix profile in an ICC file, for use as the display's.
texel::ColorSpace readDisplayProfile(const Path& path);

struct WriteOptions {
    /// 1 to 100, for lossy formats. JPEG defaults to 90; WebP, AVIF and JPEG XL are lossless at 100 and
    /// by default.
    std::optional<int> quality;
    /// Lies behind transparency in formats without alpha.
    QColor background = Qt::white;
    /// Leaves out the camera's metadata; the colour profile stays.
    bool strip = false;
    /// Without it an existing file is an error.
    bool overwrite = false;
    std::stop_token stop;
};

/// The depth nearest to `wanted` that the format named by the path's extension holds.
texel::Depth storableDepth(const Path& path, texel::Depth wanted);

/// About how much memory the format's encoder takes, besides the image.
std::size_t encoderBytes(const Path& path, texel::Size size);

/// Fails early for what writeImage would refuse: an unknown extension, a size that the format cannot
/// hold, a missing or read-only folder, an existing file.
void checkWritable(const Path& path, texel::Size size, const WriteOptions& options);

/// Replaces the file in one step or leaves it as it was. The image must have a storable depth.
void writeImage(const Path& path, const texel::Image& image, const Metadata& metadata = {},
                const WriteOptions& options = {});

/// Lower case, without the dot; for dialogs and folder listings only, as reading goes by content.
QStringList readableExtensions();
QStringList writableExtensions();

} // namespace texelview::io
