#pragma once

#include "base/path.h"
#include "io/turn.h"

#include <texel/image.h>

#include <QByteArray>
#include <QColor>
#include <QList>
#include <QSizeF>
#include <QString>
#include <QStringList>

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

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
    /// In lower case, such as "png", "jpeg", "exr", "npy" or "dicom".
    QString format;
    /// The name of the embedded colour profile; empty without one.
    QString profile;
    int frameCount = 1;
    /// OpenEXR's; or groups of bands, where a picture has more than fit in one image.
    QStringList layers;
    /// As readImage delivers it.
    int channels = 4;
    /// The one that is read, if there are any.
    QString layer;
    bool layersAreBands = false;
    /// The file's own, which differ from the image's where it is converted.
    QStringList channelNames;
    /// The file's own type, and its name as NumPy spells it.
    texel::Depth sampleDepth = texel::Depth::U8;
    QString sampleType;
    bool isData = false;
    /// Data; or read as colour, but more likely to be measurements, such as depth or normals.
    bool holdsNumbers = false;
    /// The image no longer has the stored values, which ReadOptions::asData would give.
    bool isConverted = false;
    /// Sentences on what is left unread, other frames and layers aside.
    QStringList remarks;

    int pixelBytes() const { return channels * texel::traitsOf(depth).bytes; }
};

/// As in the file, in the processor's byte order.
struct TiffTag {
    int number = 0;
    int type = 0;
    QByteArray value;
};

struct ExrAttribute {
    QByteArray name;
    QByteArray type;
    QByteArray value;
};

/// What has become of the places of the pixels that a file stores, from the least change to the most.
enum class Geometry { Same, Scaled, Moved, Cut };

/// How the pixels differ from those that the metadata was written for.
struct Changes {
    Geometry geometry = Geometry::Same;
    QSizeF scale{1, 1};
    bool hasOtherColorSpace = false;
};

/// What travels from an input to the outputs made from it.
struct Metadata {
    /// Describes the pixels as delivered; empty when they were converted or had no profile.
    QByteArray iccProfile;
    /// These two are as the file has them.
    QByteArray exif;
    QByteArray xmp;
    /// Camera, lens, exposure and so on, as name and value, for people to read.
    QList<std::pair<QString, QString>> fields;
    std::optional<QSizeF> dotsPerInch;
    /// PNG's keywords with their text, and JPEG's "Comment".
    QList<std::pair<QString, QString>> texts;
    /// Records of the Information Interchange Model.
    QByteArray iptc;
    /// GeoTIFF's, and GDAL's about the values.
    std::vector<TiffTag> geoTags;
    /// Those that say nothing of how the pixels are stored.
    std::vector<ExrAttribute> exrAttributes;
    /// OpenEXR's. The data window is the image's origin and size.
    std::optional<texel::Rect> displayWindow;
    double pixelAspect = 1;
    /// Bytes of 0 and 1 that stand for NumPy's bool.
    bool isBoolean = false;
    /// `fields` has some that no output can hold, such as a FITS file's cards or DICOM's tags.
    bool hasHeaderFields = false;
    /// The file also has data of other programs, which is not read.
    bool hasUnreadFields = false;
    /// A JPEG's XMP goes on in further segments, which are not read.
    bool hasExtendedXmp = false;
    Changes changes;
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
    /// The stored numbers of the file's own channels, with no colour applied.
    bool asData = false;
    /// 2, 4 or 8 has a JPEG decoded so many times smaller, which is quicker. Other formats ignore it.
    int shrink = 1;
};

/// A JPEG for another decoder to finish.
struct UndecodedJpeg {
    /// Its image has the upright size and the format, and no pixels.
    ImageFile file;
    QByteArray bytes;
    /// Clockwise, to make it upright.
    int degrees = 0;
};

/// Has a size and a format, says that it is in device memory, and cannot be read.
texel::Image imageWithoutPixels(texel::Size size, const texel::Format& format);

struct EncodedImage;
struct WriteOptions;

/// An open file. It keeps its place in an animation, so that the next frame costs one frame. For one thread
/// at a time.
class ImageReader {
public:
    explicit ImageReader(const Path& path, const std::stop_token& stop = {});

    FileInfo info(const ReadOptions& options = {});
    ImageFile read(const ReadOptions& options = {});
    /// Empty unless it is one whole picture in YCbCr that needs no conversion and no mirroring.
    std::optional<UndecodedJpeg> undecodedJpeg(const ReadOptions& options);
    /// A JPEG of this one's coefficients. Where its blocks do not allow the turn, Exif records it.
    EncodedImage turnedJpeg(Turn turn, const ReadOptions& read, const WriteOptions& write);
    /// The pictures that a read leaves in the file, in words: other frames and layers, a gain map and the
    /// like. Previews do not count.
    QStringList otherParts(const ReadOptions& options);

private:
    struct State;
    Path path_;
    std::shared_ptr<State> state_;
};

FileInfo readInfo(const Path& path, const ReadOptions& options = {});
ImageFile readImage(const Path& path, const ReadOptions& options = {});

/// Of a file's contents, such as the clipboard's. Errors give the cause only.
ImageFile readImageFrom(const QByteArray& contents, const ReadOptions& options = {});

/// For pixels that come from no file.
ImageFile fileHolding(const texel::Image& pixels);

/// "Only the layer diffuse was read." and the like, and the file's remarks.
QStringList whatIsLeftUnread(const FileInfo& info, int frame);

/// The space of an RGB matrix profile in an ICC file, for a display or to convert to.
texel::ColorSpace readMatrixProfile(const Path& path);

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

/// The depth nearest to `wanted` that the format named by the path's extension holds.
texel::Depth storableDepth(const Path& path, texel::Depth wanted, bool isData = false);

bool holdsAlpha(const Path& path);

/// About how much memory the format's encoder takes, besides the image.
std::size_t encoderBytes(const Path& path, texel::Size size);

/// Fails early for what writeImage would refuse: an unknown extension, a size that the format cannot
/// hold, a missing or read-only folder, an existing file.
void checkWritable(const Path& path, texel::Size size, const WriteOptions& options);

struct WriteReport {
    /// Sentences on what the output could not hold.
    QStringList remarks;
    /// The kinds of metadata that were left out as private or unknown, such as "location".
    QStringList withheld;
};

/// Replaces the file in one step or leaves it as it was. The image must have a storable depth.
WriteReport writeImage(const Path& path, const texel::Image& image, const Metadata& metadata = {},
                       const WriteOptions& options = {});

struct EncodedImage {
    QByteArray bytes;
    /// The one that `maxBytes` led to, or the one that was given.
    std::optional<int> quality;
    WriteReport report;
};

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
/// All but .npy, FITS and those of the OpenImageIO module, which lie beside pictures without being wanted.
QStringList usualExtensions();
QStringList writableExtensions();

} // namespace texelview::io
