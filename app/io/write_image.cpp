#include "io/color/output_color.h"
#include "io/formats.h"
#include "io/image_file.h"
#include "io/metadata/calibration.h"
#include "io/metadata/exif.h"
#include "io/metadata/geo_tags.h"
#include "io/metadata/output_metadata.h"
#include "io/support/recast.h"
#include <texel/pair.h>

#include <deque>
#include <tuple>

namespace texelview::io {
namespace {

using enum texel::Depth;

const FileFormat& writerFor(const Path& path) {
    const QString extension = path.extension();
    for (const FileFormat& format : fileFormats())
        if (format.output.write && format.extensions.contains(extension))
            return format;
    const QString problem =
        extension.isEmpty() ? "the name has no extension" : "cannot write ." + extension + " files";
    throw texel::Error((problem + "; use one of " + writableExtensions().join(", ")).toStdString());
}

void checkSize(const FileFormat& writer, texel::Size size) {
    texel::checkedSize(size.width, size.height);
    const auto tooLarge = [&](std::int64_t limit, const char* unit) {
        return texel::Error(std::string(writer.title) + " cannot hold an image of " + texel::toString(size) +
                            " (its limit is " + std::to_string(limit) + unit);
    };
    if (std::max(size.width, size.height) > writer.output.maxSide)
        throw tooLarge(writer.output.maxSide, " pixels a side)");
    if (size.pixels() > writer.output.maxPixels)
        throw tooLarge(writer.output.maxPixels, " pixels)");
}

const FileFormat& checkedWriter(const Path& path, const WriteOptions& options) {
    const FileFormat& writer = writerFor(path);
    if (options.quality && (*options.quality < 1 || *options.quality > 100))
        throw texel::Error("the quality must be from 1 to 100");
    return writer;
}

/// Encoders take RGBA or one channel of floats, unless they hold bands; and no gaps between rows.
texel::Image forEncoder(const FileFormat& writer, const texel::Image& image) {
    if (image.memoryKind() != texel::MemoryKind::Host)
        throw texel::Error("only an image in host memory can be written");
    // In a file, floats are linear.
    if (const texel::Engine cpu = texel::Engine::cpu(); image.format().floatsAreEncoded)
        return forEncoder(writer, cpu.download(withLinearFloats(cpu, cpu.upload(image))));
    texel::Format format = image.format();
    if (!writer.holds(DataBands) && format.channels == 1 && format.depth == F32)
        format.meaning = texel::SampleMeaning::Color;
    else if (!writer.holds(DataBands))
        return asRgba(image.stride() == image.rowBytes() ? image : image.clone());
    format.hasAlpha = format.mayBeTransparent();
    return (image.stride() == image.rowBytes() ? image : image.clone()).withFormat(format);
}

std::vector<int> channelsToStore(const FileFormat& writer, const texel::Format& format, bool keeps,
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
QStringList lossesIn(const FileFormat& writer, const texel::Image& image, const Metadata& metadata,
                     int pageCount) {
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
        {Alpha, format.mayBeTransparent(), Text::tr("transparency (the background shows through)")},
        {Profile, !metadata.iccProfile.isEmpty(), Text::tr("the colour profile")},
        {ExifAndXmp, !metadata.exif.isEmpty() || !metadata.xmp.isEmpty(), Text::tr("Exif and XMP data")},
        {Resolution, dots != 72 && dots != 96 && !exifHasResolution, Text::tr("the resolution")},
        {Comment, hasText(true), Text::tr("the comment")},
        {Texts, hasText(false), Text::tr("text fields")},
        {Iptc, !metadata.iptc.isEmpty(), Text::tr("IPTC data")},
        {GeoTags, hasGeoTag(PixelScale, GeoText), Text::tr("georeferencing")},
        {GeoTags, hasGeoTag(GdalMetadata, GdalNoData), Text::tr("the no-data value and GDAL's metadata")},
        {Calibrated, metadata.calibration && hasUnits(*metadata.calibration), Text::tr("the calibration")},
        {ExrHeader, metadata.displayWindow.value_or(window) != window,
         Text::tr("the data and display windows")},
        {ExrHeader, metadata.pixelAspect != 1 && !(metadata.calibration && writer.holds(Calibrated)),
         Text::tr("the pixel aspect")},
        {ExrHeader,
         std::ranges::any_of(metadata.exrAttributes,
                             [](const ExrAttribute& each) { return each.name != "chromaticities"; }),
         Text::tr("OpenEXR attributes")}};
    QStringList lost;
    for (const auto& [feature, isThere, name] : all)
        if (isThere && !writer.holds(feature))
            lost << name;
    if (metadata.milliseconds && pageCount > 1 && !writer.holds(Timing) &&
        !(metadata.calibration && writer.holds(Calibrated)))
        lost << Text::tr("the timing");
    if (metadata.hasHeaderFields)
        lost << Text::tr("the fields of its header");
    QStringList remarks;
    if (!lost.isEmpty())
        remarks << Text::tr("Not carried to %1: %2.").arg(writer.title, lost.join("; "));
    if (format.storedWhite != 0 && writer.output.write != writeNpy)
        remarks << Text::tr("Its values 0 to %1 became 0 to %2; read as data, they stay as they are.")
                       .arg(format.storedWhite)
                       .arg(texel::traitsOf(format.depth).white);
    if (format.isData() && format.channels == 4 && format.layer.empty() &&
        (!writer.holds(DataBands) || writer.holds(ExrHeader)))
        remarks << Text::tr("%1 takes the fourth channel for alpha.").arg(writer.title);
    return remarks;
}

/// The input's band for each one that is written, or -1.
std::vector<int> bandsOf(const std::vector<Picture>& layers) {
    std::vector<int> all;
    for (const auto& [image, metadata] : layers) {
        std::vector<int> own = metadata.bands;
        own.resize(image.format().ownChannels().size(), -1);
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

/// The layers of a frame as an encoder takes them.
class ReadyPage {
public:
    ReadyPage(AtomicFile& file, const FileFormat& writer, const std::vector<Picture>& layers, int pageCount,
              const WriteOptions& options, WriteReport& report) {
        std::vector<EncodeJob> jobs;
        for (const auto& [image, given] : layers) {
            if (!writer.holds(image.format().depth, image.format().isData()))
                throw texel::Error(std::string(writer.title) + " cannot hold pixels of this depth");
            if (options.finishRows && !(writer.holds(RowsInOrder) && image.stride() == image.rowBytes()))
                options.finishRows(image.height());
            const texel::Image& ready = images_.emplace_back(forEncoder(writer, image));
            Metadata metadata = given;
            if (image.format().isData())
                declareNoData(metadata, image.format());
            if (writer.holds(GeoTags))
                renumberBands(metadata, bandsOf(layers));
            auto [output, own] = metadataForOutput(metadata, options, image.size());
            Metadata& embedded = metadata_.emplace_back(std::move(output));
            const bool keeps =
                options.keepsChannels.value_or(image.format().isData() || given.wasData || layers.size() > 1);
            const EncodeJob& job = jobs.emplace_back(EncodeJob{
                ready, embedded, options, file,
                channelsToStore(writer, ready.format(), keeps, options.background), report.remarks});
            // Without a profile, a reader would believe the Exif, or take a deep grey for data.
            const bool needsProfile = options.tagsSrgb ||
                                      (writer.holds(ExifAndXmp) && declaresAdobeRgb(embedded.exif)) ||
                                      (given.declaresColor && job.isGrey() && image.format().depth == U16);
            embedded.iccProfile =
                outputProfile(image.format(), embedded.iccProfile, job.isGrey(), needsProfile);
            report.remarks << own.remarks << lossesIn(writer, image, embedded, pageCount);
            report.withheld << own.withheld;
            embedded.exif =
                exifWithCredits(embedded.exif, writer.holds(Iptc) ? QByteArray() : embedded.iptc,
                                writer.holds(Texts) ? decltype(embedded.texts)() : embedded.texts);
        }
        report.remarks.removeDuplicates();
        report.withheld.removeDuplicates();
        EncodeJob& first = job_.emplace(jobs[0]);
        std::copy(jobs.begin() + 1, jobs.end(), std::back_inserter(first.furtherLayers));
        first.pageCount = pageCount;
        const auto isUnlike = [&](const EncodeJob& layer) { return !areAlike(first, layer); };
        if (!writer.holds(Layers) && std::ranges::any_of(first.furtherLayers, isUnlike))
            throw texel::Error(
                "its bands would differ in size or type; choose some with --layer, or give --all");
    }

    EncodeJob& job() { return *job_; }

    static bool areAlike(const EncodeJob& a, const EncodeJob& b) {
        return a.image.size() == b.image.size() && a.image.format().depth == b.image.format().depth;
    }

private:
    std::deque<texel::Image> images_;
    std::deque<Metadata> metadata_;
    std::optional<EncodeJob> job_;
};

WriteReport encodeInto(AtomicFile& file, const FileFormat& writer, const Pages& pages,
                       const WriteOptions& options) {
    WriteReport report;
    QStringList& remarks = report.remarks;
    ReadyPage first(file, writer, pages.at(0), pages.count, options, report);
    EncodeJob& job = first.job();
    checkSize(writer, job.image.size());
    job.withPage = [&](int index, const std::function<void(const EncodeJob&)>& work) {
        ReadyPage later(file, writer, pages.at(index), pages.count, options, report);
        if (!writer.holds(UnlikeFrames) &&
            !(ReadyPage::areAlike(job, later.job()) && job.bandCount() == later.job().bandCount()))
            throw texel::Error(std::string(writer.title) +
                               " cannot hold frames that differ in size, type or channels");
        work(later.job());
    };
    // Lossy WebP always halves its colour, and nothing else without a choice does.
    const bool isLossy = writer.holds(OnlyLossy) || (writer.holds(Lossy) && !job.lossless());
    const bool halves = isLossy && writer.output.write == writeWebp;
    if (options.chroma && !(isLossy && writer.holds(ChromaChoice)) &&
        halves != (options.chroma == Chroma::Halved))
        remarks << (halves ? Text::tr("Lossy WebP always has chroma 420.")
                           : Text::tr("This %1 has no chroma 420.").arg(writer.title));
    writer.output.write(job);
    job.checkStop();
    remarks.removeDuplicates();
    return report;
}

/// Lossy files grow with their quality, so the range is halved until one is left.
EncodedImage largestThatFits(const FileFormat& writer, int highest, std::int64_t limit,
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

QString qualityRemark(const FileFormat& writer, const EncodedImage& fitted) {
    if (fitted.quality == 100 && !writer.holds(OnlyLossy))
        return Text::tr("It fits without loss, in %1 bytes.").arg(fitted.bytes.size());
    return Text::tr("It fits at quality %1, in %2 bytes.").arg(*fitted.quality).arg(fitted.bytes.size());
}

EncodedImage encodePages(const FileFormat& writer, const Pages& pages, const WriteOptions& options) {
    const auto encode = [&](std::optional<int> quality) {
        WriteOptions chosen = options;
        chosen.quality = writer.holds(Lossy) ? quality : std::nullopt;
        AtomicFile file;
        const WriteReport report = encodeInto(file, writer, pages, chosen);
        return EncodedImage{file.contents(), chosen.quality, report};
    };
    return options.maxBytes ? largestThatFits(writer, writer.holds(Lossy) ? options.quality.value_or(100) : 1,
                                              *options.maxBytes, encode)
                            : encode(options.quality);
}

Pages onePage(const texel::Image& image, const Metadata& metadata) {
    return {1, [&](int) { return std::vector{Picture{image, metadata}}; }};
}

} // namespace

texel::Depth storableDepth(const Path& path, texel::Depth wanted, bool isData) {
    const FileFormat& writer = *namingFile(path, [&] { return &writerFor(path); });
    const texel::SampleTraits& traits = texel::traitsOf(wanted);
    const auto nearest = traits.isFloat || traits.bytes > 2 ? std::array{wanted, F32, U16, U8}
                         : traits.bytes == 2                ? std::array{wanted, U16, F32, U8}
                                                            : std::array{wanted, U8, U16, F32};
    return *std::ranges::find_if(nearest, [&](texel::Depth depth) { return writer.holds(depth, isData); });
}

bool holdsAlpha(const Path& path) {
    return namingFile(path, [&] { return writerFor(path).holds(Alpha); });
}

bool holdsNoData(const Path& path) {
    return namingFile(path, [&] { return writerFor(path).holds(GeoTags); });
}

std::size_t encoderBytes(const Path& path, texel::Size size) {
    return namingFile(
        path, [&] { return std::size_t(size.pixels()) * writerFor(path).output.workingBytesPerPixel; });
}

void checkWritable(const Path& path, texel::Size size, const WriteOptions& options) {
    namingFile(path, [&] { checkSize(checkedWriter(path, options), size); });
    checkFileWritable(path, options.overwrite);
}

EncodedImage encodeImage(const QString& extension, const texel::Image& image, const Metadata& metadata,
                         const WriteOptions& options) {
    return encodePages(checkedWriter("image." + extension, options), onePage(image, metadata), options);
}

WriteReport writeImage(const Path& path, const texel::Image& image, const Metadata& metadata,
                       const WriteOptions& options) {
    return writePages(path, onePage(image, metadata), options);
}

WriteReport writePages(const Path& path, const Pages& pages, const WriteOptions& options) {
    return namingFile(path, [&] {
        const FileFormat& writer = checkedWriter(path, options);
        AtomicFile file(path, options.overwrite);
        WriteReport report;
        if (options.maxBytes) {
            const EncodedImage fitted = encodePages(writer, pages, options);
            file.append(fitted.bytes);
            report = fitted.report;
            if (fitted.quality)
                report.remarks << qualityRemark(writer, fitted);
        } else {
            report = encodeInto(file, writer, pages, options);
        }
        file.commit();
        return report;
    });
}

} // namespace texelview::io
