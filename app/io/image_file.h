#pragma once

#include "base/path.h"
#include "io/image/description.h"
#include "io/image/options.h"
#include "io/image/turn.h"

// Image files in and out. Everything here may run on several threads at once, needs no QGuiApplication,
// and reports failure as a texel::Error whose one line starts with the file's name.
namespace texelview::io {

/// A JPEG for another decoder to finish.
struct UndecodedJpeg {
    Description description;
    QByteArray bytes;
    /// Clockwise, to make it upright.
    int degrees = 0;
};

/// A picture that can be had in bands while it is decoded.
struct BandedPicture {
    Description description;
    /// Its file stores it on its side.
    bool comesInColumns = false;
};

/// An open file. It keeps its place in an animation, so that the next frame costs one frame. For one thread
/// at a time.
class ImageReader {
public:
    explicit ImageReader(const Path& path, const std::stop_token& stop = {});

    FileInfo info(const ReadOptions& options = {});
    ImageFile read(const ReadOptions& options = {});
    /// Empty unless readBands() can give it.
    std::optional<BandedPicture> banded(const ReadOptions& options);
    /// Gives `take` what read() would, a band at a time, on several threads at once. A band's origin is its
    /// place, and its pixels last only for the call. Returns the remarks that decoding adds to the
    /// description's. Errors give the cause only.
    QStringList readBands(const ReadOptions& options,
                          const std::function<void(const texel::Image& band)>& take);
    /// Empty unless it is one whole picture in YCbCr that needs no conversion and no mirroring.
    std::optional<UndecodedJpeg> undecodedJpeg(const ReadOptions& options);
    /// A JPEG of this one's coefficients. Where its blocks do not allow the turn, Exif records it.
    EncodedImage turnedJpeg(Turn turn, const ReadOptions& read, const WriteOptions& write);
    /// The pictures in the file that are no frame or layer, in words: a gain map and the like. Previews do
    /// not count.
    QStringList unreadParts(const ReadOptions& options);

private:
    Path path_;
    std::shared_ptr<struct OpenFile> state_;
};

FileInfo readInfo(const Path& path, const ReadOptions& options = {});
ImageFile readImage(const Path& path, const ReadOptions& options = {});

/// Of a file's contents, such as the clipboard's. Errors give the cause only.
ImageFile readImageFrom(const QByteArray& contents, const ReadOptions& options = {});

/// Whether it is a folder of one DICOM series, which is read like one file.
bool isSeriesFolder(const Path& path);

/// For pixels that come from no file.
FileInfo infoOf(texel::Rect place, const texel::Format& format);
/// Gives Y, X and a frame's channels the lengths that the description has, and adds those that are missing.
void completeAxes(FileInfo& info, int bands = 0);

/// "Only the layer diffuse was read." and the like, and the file's remarks.
QStringList whatIsLeftUnread(const FileInfo& info, int frame);

/// The depth nearest to `wanted` that the format named by the path's extension holds.
texel::Depth storableDepth(const Path& path, texel::Depth wanted, bool isData = false);

bool holdsAlpha(const Path& path);
bool holdsNoData(const Path& path);

/// About how much memory the format's encoder takes, besides the image.
std::size_t encoderBytes(const Path& path, texel::Size size);

/// Fails early for what writeImage would refuse: an unknown extension, a size that the format cannot
/// hold, a missing or read-only folder, an existing file.
void checkWritable(const Path& path, texel::Size size, const WriteOptions& options);

/// Replaces the file in one step or leaves it as it was. The image must have a storable depth.
WriteReport writeImage(const Path& path, const texel::Image& image, const Metadata& metadata = {},
                       const WriteOptions& options = {});

/// One layer of one frame.
struct Picture {
    texel::Image image;
    Metadata metadata;
};

/// The frames of an output, which are made as they are written, and perhaps more than once.
struct Pages {
    int count = 1;
    /// The layers of a frame, counted from 0.
    std::function<std::vector<Picture>(int index)> at;
};

/// The same, for as many frames and layers as partsHeld() allows.
WriteReport writePages(const Path& path, const Pages& pages, const WriteOptions& options);

/// What a format holds of a file's parts.
struct PartsHeld {
    bool frames = false;
    /// Otherwise all must have one size and type.
    bool unlikeFrames = false;
    bool layers = false;
};

/// `format` is as in FileInfo, or an extension.
PartsHeld partsHeld(const QString& format, const FileInfo& of);

/// What writeImage would put in a file with that extension. Errors give the cause only.
EncodedImage encodeImage(const QString& extension, const texel::Image& image, const Metadata& metadata,
                         const WriteOptions& options);

struct OutputFormat {
    /// The usual one first.
    QStringList extensions;
    QString title;
    bool canBeLossy = false;
    bool canBeLossless = true;
    bool hasChromaChoice = false;
};

const std::vector<OutputFormat>& outputFormats();
/// Null for an extension that cannot be written.
const OutputFormat* outputFormatFor(const QString& extension);

/// Lower case, without the dot; for dialogs and folder listings only, as reading goes by content.
QStringList readableExtensions();
/// All but videos, .npy, FITS and those of the OpenImageIO module, which lie beside pictures without being
/// wanted.
QStringList usualExtensions();
QStringList writableExtensions();
QStringList videoExtensions();
/// By its first bytes, which is quick.
bool isVideo(const Path& path, const ReadOptions& options = {});
/// For a file whose own format cannot be written: that of the nearest that can.
QString standInExtension(const QString& extension);
/// Of a format that loses nothing of such an image.
QString losslessExtension(const texel::Format& format);
/// The media types that are taken from the clipboard; first the one that loses least.
QStringList clipboardTypes();

} // namespace texelview::io
