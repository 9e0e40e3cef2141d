#include "io/codecs/encoder.h"
#include "io/color/output_color.h"
#include "io/metadata/exif.h"
#include "io/metadata/geo_tags.h"
#include "io/metadata/output_metadata.h"
#include "io/support/recast.h"

#include <texel/engine.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace texelview::io {
namespace {

using enum texel::Depth;

/// What a format holds besides RGB.
enum Holds : unsigned {
    Alpha = 1,
    Grey = 2,
    /// Data as it is. Its encoder takes any number of channels.
    DataBands = 4,
    /// Any choice of a colour's channels.
    AnyChannels = 8,
    Profile = 16,
    ExifAndXmp = 32,
    Resolution = 64,
    Comment = 128,
    Texts = 256,
    Iptc = 512,
    GeoTags = 1024,
    ExrHeader = 2048,
    Lossy = 4096,
    OnlyLossy = 8192,
    ChromaChoice = 16384,
    /// Its encoder calls finishRows(). That pays where the disk, and not the encoding, takes the time.
    RowsInOrder = 32768,
};

template <typename... Depths>
constexpr unsigned setOf(Depths... depths) {
    return ((1U << unsigned(depths)) | ...);
}

constexpr unsigned everyDepth = ~0U;
constexpr unsigned photo = Profile | ExifAndXmp;

struct Writer {
    const char* extensions;
    const char* title;
    Encode* write;
    unsigned depths;
    unsigned features;
    /// Measured, at its most demanding setting.
    int workingBytesPerPixel = 0;
    int maxSide = texel::maxSide;
    std::int64_t maxPixels = texel::maxPixels;

    bool holds(Holds feature) const { return (features & feature) != 0; }
    /// OpenEXR's integers are not colour.
    bool holds(texel::Depth depth, bool isData) const {
        return (depths & setOf(depth)) != 0 && (isData || depth != U32 || !holds(ExrHeader));
    }
};

constexpr Writer writers[] = {
    {"png", "PNG", writePng, setOf(U8, U16), photo | Alpha | Grey | Resolution | Comment | Texts | Iptc},
    {"jpg jpeg", "JPEG", writeJpeg, setOf(U8),
     photo | Grey | Resolution | Comment | Iptc | Lossy | OnlyLossy | ChromaChoice, 0, 65500},
    {"tif tiff", "TIFF", writeTiff, everyDepth,
     photo | Alpha | Grey | DataBands | Resolution | Iptc | GeoTags | RowsInOrder},
    {"webp", "WebP", writeWebp, setOf(U8), photo | Alpha | Lossy, 24, 16383},
    {"avif", "AVIF", writeAvif, setOf(U8, U16), photo | Alpha | Grey | Lossy | ChromaChoice, 36, 32768,
     16384 * 16384},
    {"jxl", "JPEG XL", writeJxl, setOf(U8, U16, F32), photo | Alpha | Grey | Lossy, losslessJxlBytesPerPixel},
    {"bmp", "BMP", writeBmp, setOf(U8), Profile | Alpha | Resolution, 0, texel::maxSide, 1'000'000'000},
    {"pfm", "PFM", writePfm, setOf(F32), Profile | Grey},
    {"exr", "OpenEXR", writeExr, setOf(F16, F32, U32),
     Profile | Alpha | Grey | DataBands | AnyChannels | ExrHeader},
    {"npy", "NumPy", writeNpy, everyDepth, Alpha | Grey | DataBands | AnyChannels},
};

const Writer& writerFor(const Path& path) {
    const QString extension = path.extension();
    for (const auto& writer : writers)
        if (QString(writer.extensions).split(' ').contains(extension))
            return writer;
    const QString problem =
        extension.isEmpty() ? "the name has no extension" : "cannot write ." + extension + " files";
    throw texel::Error((problem + "; use one of " + writableExtensions().join(", ")).toStdString());
}

const Writer& checkedWriter(const Path& path, texel::Size size, const WriteOptions& options) {
    const Writer& writer = writerFor(path);
    texel::checkedSize(size.width, size.height);
    const auto tooLarge = [&](std::int64_t limit, const char* unit) {
        return texel::Error(std::string(writer.title) + " cannot hold an image of " + texel::toString(size) +
                            " (its limit is " + std::to_string(limit) + unit);
    };
    if (std::max(size.width, size.height) > writer.maxSide)
        throw tooLarge(writer.maxSide, " pixels a side)");
    if (size.pixels() > writer.maxPixels)
        throw tooLarge(writer.maxPixels, " pixels)");
    if (options.quality && (*options.quality < 1 || *options.quality > 100))
        throw texel::Error("the quality must be from 1 to 100");
    return writer;
}

/// Encoders take RGBA or one channel of floats, unless they hold bands; and no gaps between rows.
texel::Image forEncoder(const Writer& writer, const texel::Image& image) {
    if (image.format().floatsAreEncoded || image.memoryKind() != texel::MemoryKind::Host)
        throw texel::Error("only an image in host memory can be written, and floats only if they are linear");
    texel::Format format = image.format();
    if (!writer.holds(DataBands) && format.channels == 1 && format.depth == F32)
        format.meaning = texel::SampleMeaning::Color;
    else if (!writer.holds(DataBands))
        return asRgba(image.stride() == image.rowBytes() ? image : image.clone());
    format.hasAlpha = format.mayBeTransparent();
    return (image.stride() == image.rowBytes() ? image : image.clone()).withFormat(format);
}

std::vector<int> channelsToStore(const Writer& writer, const texel::Format& format, bool keeps,
                                 const QColor& background) {
    if (format.isData() ? keeps || format.channels > 1 : keeps && writer.holds(AnyChannels))
        return format.ownChannels();
    const bool getsColor = format.hasAlpha && !writer.holds(Alpha) && background.saturation() > 0;
    const bool isGrey = keeps && writer.holds(Grey) && (format.isGrey || format.channels < 3) && !getsColor;
    std::vector<int> channels = isGrey                ? std::vector{0}
                                : format.channels < 3 ? std::vector{0, 0, 0}
                                                      : std::vector{0, 1, 2};
    if (format.hasAlpha)
        channels.push_back(format.channels - 1);
    return channels;
}

/// Of the image as it was given.
QStringList lossesIn(const Writer& writer, const texel::Image& image, const Metadata& metadata) {
    const texel::Format& format = image.format();
    const auto hasText = [&](bool isComment) {
        // Programs leave their name and the time in whatever they save.
        return std::ranges::any_of(metadata.texts, [&](const auto& text) {
            return (text.first == "Comment") == isComment && text.first != "Software" &&
                   !text.first.startsWith("date:");
        });
    };
    const auto hasGeoTag = [&](GeoTag first, GeoTag last) {
        return std::ranges::any_of(
            metadata.geoTags, [&](const TiffTag& tag) { return tag.number >= first && tag.number <= last; });
    };
    // 72 and 96 are what programs write when they know no better.
    const double dots = std::round(metadata.dotsPerInch.value_or(QSizeF(72, 72)).width());
    const bool exifHasResolution = writer.holds(ExifAndXmp) && exifDotsPerInch(metadata.exif);
    const texel::Rect window{image.origin().x, image.origin().y, image.width(), image.height()};
    const std::tuple<Holds, bool, QString> all[]{
        {Alpha, format.mayBeTransparent(), Remark::tr("transparency (the background shows through)")},
        {Profile, !metadata.iccProfile.isEmpty(), Remark::tr("the colour profile")},
        {ExifAndXmp, !metadata.exif.isEmpty() || !metadata.xmp.isEmpty(), Remark::tr("Exif and XMP data")},
        {Resolution, dots != 72 && dots != 96 && !exifHasResolution, Remark::tr("the resolution")},
        {Comment, hasText(true), Remark::tr("the comment")},
        {Texts, hasText(false), Remark::tr("text fields")},
        {Iptc, !metadata.iptc.isEmpty(), Remark::tr("IPTC data")},
        {GeoTags, hasGeoTag(PixelScale, GeoText), Remark::tr("georeferencing")},
        {GeoTags, hasGeoTag(GdalMetadata, GdalNoData), Remark::tr("the no-data value and GDAL's metadata")},
        {ExrHeader, metadata.displayWindow.value_or(window) != window,
         Remark::tr("the data and display windows")},
        {ExrHeader, metadata.pixelAspect != 1, Remark::tr("the pixel aspect")},
        {ExrHeader,
         std::ranges::any_of(metadata.exrAttributes,
                             [](const ExrAttribute& each) { return each.name != "chromaticities"; }),
         Remark::tr("OpenEXR attributes")}};
    QStringList lost;
    for (const auto& [feature, isThere, name] : all)
        if (isThere && !writer.holds(feature))
            lost << name;
    if (metadata.hasHeaderFields)
        lost << Remark::tr("the fields of its header");
    QStringList remarks;
    if (!lost.isEmpty())
        remarks << Remark::tr("Not carried to %1: %2.").arg(writer.title, lost.join("; "));
    if (format.storedWhite != 0 && writer.write != writeNpy)
        remarks << Remark::tr("Its values 0 to %1 became 0 to %2; read as data, they stay as they are.")
                       .arg(format.storedWhite)
                       .arg(texel::traitsOf(format.depth).white);
    if (format.isData() && format.channels == 4 && (!writer.holds(DataBands) || writer.holds(ExrHeader)))
        remarks << Remark::tr("%1 takes the fourth channel for alpha.").arg(writer.title);
    return remarks;
}

WriteReport encodeInto(AtomicFile& file, const Writer& writer, const texel::Image& image,
                       const Metadata& metadata, const WriteOptions& options) {
    if (!writer.holds(image.format().depth, image.format().isData()))
        throw texel::Error(std::string(writer.title) + " cannot hold pixels of this depth");
    if (options.finishRows && !(writer.holds(RowsInOrder) && image.stride() == image.rowBytes()))
        options.finishRows(image.height());
    const texel::Image ready = forEncoder(writer, image);
    OutputMetadata output = metadataForOutput(metadata, options, image.size());
    Metadata& embedded = output.metadata;
    QStringList& remarks = output.report.remarks;
    const bool keeps = options.keepsChannels.value_or(image.format().isData());
    const EncodeJob job{
        ready,  embedded, options, file, channelsToStore(writer, ready.format(), keeps, options.background),
        remarks};
    // Without a profile, a reader would believe the Exif.
    embedded.iccProfile =
        outputProfile(image.format(), embedded.iccProfile, job.isGrey(),
                      options.tagsSrgb || (writer.holds(ExifAndXmp) && declaresAdobeRgb(embedded.exif)));
    remarks << lossesIn(writer, image, embedded);
    embedded.exif = exifWithCredits(embedded.exif, writer.holds(Iptc) ? QByteArray() : embedded.iptc,
                                    writer.holds(Texts) ? decltype(embedded.texts)() : embedded.texts);
    // Lossy WebP always halves its colour, and nothing else without a choice does.
    const bool isLossy = writer.holds(OnlyLossy) || (writer.holds(Lossy) && !job.lossless());
    const bool halves = isLossy && writer.write == writeWebp;
    if (options.chroma && !(isLossy && writer.holds(ChromaChoice)) &&
        halves != (options.chroma == Chroma::Halved))
        remarks << (halves ? Remark::tr("Lossy WebP always has chroma 420.")
                           : Remark::tr("This %1 has no chroma 420.").arg(writer.title));
    writer.write(job);
    job.checkStop();
    return output.report;
}

/// Lossy files grow with their quality, so the range is halved until one is left.
EncodedImage largestThatFits(const Writer& writer, int highest, std::int64_t limit,
                             const std::function<EncodedImage(int quality)>& encode) {
    EncodedImage best;
    qsizetype least = 0;
    for (int fits = 0, tooLarge = highest + 1; tooLarge - fits > 1;) {
        // A lossless drawing may be smaller than any lossy one.
        const bool triesLossless = tooLarge > 100 && !writer.holds(OnlyLossy);
        const int quality = triesLossless ? 100 : (fits + tooLarge) / 2;
        EncodedImage trial = encode(quality);
        least = least == 0 ? trial.bytes.size() : std::min(least, trial.bytes.size());
        (trial.bytes.size() <= limit ? fits : tooLarge) = quality;
        if (fits == quality)
            best = std::move(trial);
    }
    if (best.bytes.isEmpty())
        throw texel::Error("it does not fit in " + std::to_string(limit) +
                           " bytes; the least size reached is " + std::to_string(least) + " bytes");
    return best;
}

QString qualityRemark(const Writer& writer, const EncodedImage& fitted) {
    if (fitted.quality == 100 && !writer.holds(OnlyLossy))
        return Remark::tr("It fits without loss, in %1 bytes.").arg(fitted.bytes.size());
    return Remark::tr("It fits at quality %1, in %2 bytes.").arg(*fitted.quality).arg(fitted.bytes.size());
}

} // namespace

texel::Depth storableDepth(const Path& path, texel::Depth wanted, bool isData) {
    const Writer writer = namingFile(path, [&] { return writerFor(path); });
    const texel::SampleTraits& traits = texel::traitsOf(wanted);
    const auto nearest = traits.isFloat || traits.bytes > 2 ? std::array{wanted, F32, U16, U8}
                         : traits.bytes == 2                ? std::array{wanted, U16, F32, U8}
                                                            : std::array{wanted, U8, U16, F32};
    return *std::ranges::find_if(nearest, [&](texel::Depth depth) { return writer.holds(depth, isData); });
}

bool holdsAlpha(const Path& path) {
    return namingFile(path, [&] { return writerFor(path).holds(Alpha); });
}

std::size_t encoderBytes(const Path& path, texel::Size size) {
    return namingFile(path,
                      [&] { return std::size_t(size.pixels()) * writerFor(path).workingBytesPerPixel; });
}

void checkWritable(const Path& path, texel::Size size, const WriteOptions& options) {
    namingFile(path, [&] { checkedWriter(path, size, options); });
    checkFileWritable(path, options.overwrite);
}

EncodedImage encodeImage(const QString& extension, const texel::Image& image, const Metadata& metadata,
                         const WriteOptions& options) {
    const Writer& writer = checkedWriter("image." + extension, image.size(), options);
    const auto encode = [&](std::optional<int> quality) {
        WriteOptions chosen = options;
        chosen.quality = writer.holds(Lossy) ? quality : std::nullopt;
        AtomicFile file;
        const WriteReport report = encodeInto(file, writer, image, metadata, chosen);
        return EncodedImage{file.contents(), chosen.quality, report};
    };
    return options.maxBytes ? largestThatFits(writer, writer.holds(Lossy) ? options.quality.value_or(100) : 1,
                                              *options.maxBytes, encode)
                            : encode(options.quality);
}

WriteReport writeImage(const Path& path, const texel::Image& image, const Metadata& metadata,
                       const WriteOptions& options) {
    return namingFile(path, [&] {
        const Writer& writer = checkedWriter(path, image.size(), options);
        AtomicFile file(path, options.overwrite);
        WriteReport report;
        if (options.maxBytes) {
            const EncodedImage fitted = encodeImage(path.extension(), image, metadata, options);
            file.append(fitted.bytes);
            report = fitted.report;
            if (fitted.quality)
                report.remarks << qualityRemark(writer, fitted);
        } else {
            report = encodeInto(file, writer, image, metadata, options);
        }
        file.commit();
        return report;
    });
}

const std::vector<OutputFormat>& outputFormats() {
    static const auto formats = [] {
        std::vector<OutputFormat> all;
        for (const Writer& writer : writers)
            all.push_back({QString(writer.extensions).split(' '), writer.title, writer.holds(Lossy),
                           !writer.holds(OnlyLossy), writer.holds(ChromaChoice)});
        return all;
    }();
    return formats;
}

const OutputFormat* outputFormatFor(const QString& extension) {
    const auto found = std::ranges::find_if(
        outputFormats(), [&](const OutputFormat& format) { return format.extensions.contains(extension); });
    return found == outputFormats().end() ? nullptr : &*found;
}

QStringList writableExtensions() {
    QStringList extensions;
    for (const auto& writer : writers)
        extensions += QString(writer.extensions).split(' ');
    return extensions;
}

} // namespace texelview::io
