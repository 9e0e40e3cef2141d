#include "io/codecs/jpeg/jpeg_segments.h"

#include "io/codecs/jpeg/jpeg_support.h"
#include "io/metadata/carriers.h"
#include "io/metadata/exif.h"

#include <QtEndian>

namespace texelview::io {
namespace {

struct Segment {
    int marker;
    /// Of the data.
    std::int64_t offset;
    QByteArray data;
};

/// Comments and application segments. It stops at anything odd, which is libjpeg's to report.
std::vector<Segment> segmentsAt(const InputFile& source, std::int64_t start) {
    constexpr int startOfScan = 0xda, most = 4096;
    std::vector<Segment> segments;

    for (std::int64_t at = start + 2, count = 0; at + 4 <= source.size() && count < most; ++count) {
        const QByteArray head = source.bytes(at, 4);
        const int marker = bytesOf(head)[1], length = qFromBigEndian<quint16>(head.constData() + 2);
        // Some writers leave bytes between segments.
        if (bytesOf(head)[0] != 0xff || marker == 0xff || marker == 0) {
            ++at;
            continue;
        }
        if (marker == startOfScan || length < 2 || at + 2 + length > source.size())
            break;
        if (marker >= JPEG_APP0)
            segments.push_back({marker, at + 4, source.bytes(at + 4, length - 2)});
        at += 2 + length;
    }
    return segments;
}

bool mentions(const std::vector<Segment>& segments, std::initializer_list<const char*> words) {
    return std::ranges::any_of(segments, [&](const Segment& segment) {
        return segment.marker <= JPEG_APP0 + 2 &&
               std::ranges::any_of(words, [&](const char* word) { return segment.data.contains(word); });
    });
}

using Words = std::initializer_list<const char*>;
constexpr Words gainMapWords{"/hdr-gain-map/", "/HDRGainMap/", "urn:iso:std:iso:ts:21496"};
constexpr Words appleMatteWords{"apple.com/pixeldatainfo", "apple.com/depthData"};
constexpr Words googleDepthWords{"/depthmap/", "/photos/dd/"};

struct Extent {
    /// Just past the marker that ends a picture; or where its scans begin, if it has none.
    qsizetype end = 0;
    std::int64_t pixels = 0;
};

Extent extentOfPicture(const QByteArray& file, qsizetype start) {
    constexpr int startOfScan = 0xda;
    const auto numberAt = [&](qsizetype at) {
        return at + 2 <= file.size() ? qFromBigEndian<quint16>(file.constData() + at) : 0;
    };
    Extent extent;
    for (qsizetype at = start + 2; (at = file.indexOf('\xff', at)) >= 0 && at + 1 < file.size();) {
        const int marker = bytesOf(file)[at + 1];
        if (marker == JPEG_EOI)
            return {at + 2, extent.pixels};
        if (marker == startOfScan && extent.end == 0)
            extent.end = at;
        // The starts of frames, but for the tables among them.
        if (marker >> 4 == 0xc && (marker == 0xc0 || marker % 4 != 0) && extent.pixels == 0)
            extent.pixels = std::int64_t{numberAt(at + 5)} * numberAt(at + 7);
        const bool hasLength = marker >= 0xc0 && marker != 0xff && (marker < JPEG_RST0 || marker > JPEG_EOI);
        at += hasLength ? 2 + numberAt(at + 2) : 1;
    }
    return extent;
}

/// FLIR's and InfiRay's cameras name their segments; DJI's fill the third kind with raw values.
bool isThermal(const Segment& segment) {
    constexpr qsizetype full = 65000;
    return segment.data.startsWith("FLIR") || segment.data.left(16).contains("IJPEG") ||
           (segment.marker == JPEG_APP0 + 3 && segment.data.size() > full &&
            !segment.data.startsWith("\xff\xd8"));
}

/// JPEG-HDR's ratio image, or JPEG XT's residual.
bool isHdrLayer(const Segment& segment) {
    return segment.marker == JPEG_APP0 + 11 &&
           (segment.data.startsWith("HDR_RI") || segment.data.left(16).endsWith("RESI"));
}

struct IndexedPicture {
    std::int64_t start;
    bool isPreview;
};

/// Those after the first that a multi-picture index lists. Editors often keep it, and drop or move them.
std::vector<IndexedPicture> indexedPictures(const std::vector<Segment>& segments) {
    constexpr int entriesTag = 0xb002, entryBytes = 16, previewClass = 1;
    const auto index = std::ranges::find_if(segments, [](const Segment& each) {
        return each.marker == JPEG_APP0 + 2 && each.data.startsWith("MPF");
    });
    const DirectoryReader reader(index == segments.end() ? QByteArray() : index->data.mid(4));
    const ExifEntry entries = entryIn(reader.directory(reader.first()), entriesTag);
    std::vector<IndexedPicture> pictures;
    const qsizetype count = std::min<qsizetype>(entries.value.size() / entryBytes, 1000);
    for (qsizetype i = 1; i < count; ++i) {
        const std::int64_t at = entries.offset + i * entryBytes;
        pictures.push_back({index->offset + 4 + reader.number(at + 8, 4),
                            (reader.number(at, 4) >> 16 & 255) == previewClass});
    }
    return pictures;
}

/// A preview is one that the index calls so, or else a JPEG that is smaller than the first.
bool hasFurtherPicture(const QByteArray& file, Extent first, const std::vector<IndexedPicture>& index) {
    const bool listsOthers = !std::ranges::all_of(index, &IndexedPicture::isPreview);
    for (qsizetype at = first.end; (at = file.indexOf("\xff\xd8\xff", at)) >= 0;) {
        const Extent next = extentOfPicture(file, at);
        if (next.end == 0)
            break;
        const auto listed = std::ranges::find(index, at, &IndexedPicture::start);
        if (listed != index.end() ? !listed->isPreview : listsOthers || next.pixels >= first.pixels)
            return true;
        at = next.end;
    }
    return file.indexOf("\x89PNG\r\n", first.end) >= 0;
}

} // namespace

std::vector<std::int64_t> findJpegFrames(const InputFile& source, QStringList& remarks) {
    const std::vector<Segment> segments = segmentsAt(source, 0);
    std::vector<std::int64_t> frames{0};
    bool hasGainMap = false;
    bool hasOther = false;
    for (const auto [start, isPreview] : indexedPictures(segments)) {
        if (isPreview || start + 3 > source.size() || source.bytes(start, 3) != "\xff\xd8\xff")
            continue;
        const std::vector<Segment> own = segmentsAt(source, start);
        if (mentions(own, gainMapWords))
            hasGainMap = true;
        else if (mentions(own, appleMatteWords))
            hasOther = true;
        else
            frames.push_back(start);
    }
    if (hasGainMap || mentions(segments, gainMapWords))
        remarks << Text::tr("Its HDR gain map is not read, and is dropped from any output.");
    if (hasOther || mentions(segments, googleDepthWords))
        remarks << Text::tr("Its depth map or matte is not read.");
    if (mentions(segments, {"MotionPhoto=\"1", "MicroVideo=\"1", "MotionPhoto>1"}))
        remarks << Text::tr("The video behind its picture is not read.");
    if (mentions(segments, {"http://ns.adobe.com/xmp/extension/"}))
        remarks << Text::tr("Its extended XMP is not read.");
    return frames;
}

QStringList partsBehindJpeg(const InputFile& source) {
    const std::vector<Segment> segments = segmentsAt(source, 0);
    const QByteArray file = source.all();
    const Extent first = extentOfPicture(file, 0);
    const QByteArray trailer = file.mid(first.end);
    const auto trails = [&](Words words) {
        return std::ranges::any_of(words, [&](const char* word) { return trailer.contains(word); });
    };
    // Editors often keep the words and drop the picture.
    const bool hasPicture = trails({"\xff\xd8\xff", "\x89PNG"});
    const bool hasExtendedXmp = mentions(segments, {"/xmp/extension/"});
    QStringList parts;
    if ((hasPicture && mentions(segments, gainMapWords)) || trails(gainMapWords) ||
        std::ranges::any_of(segments, isHdrLayer))
        parts << Text::tr("its HDR gain map");
    else if (((hasPicture || hasExtendedXmp) && mentions(segments, googleDepthWords)) ||
             trails(appleMatteWords) || trails({"DualShot_", "DepthMap"}))
        parts << Text::tr("its depth map or matte");
    else if ((hasExtendedXmp && mentions(segments, {"/photos/1.0/image/"})) ||
             hasFurtherPicture(file, first, indexedPictures(segments)))
        parts << Text::tr("the picture behind its first");
    if (trails({"ftypmp4", "ftypiso", "ftypqt"}))
        parts << Text::tr("the video behind its picture");
    if (std::ranges::any_of(segments, isThermal))
        parts << Text::tr("its thermal image");
    return parts;
}

void readJpegMetadata(const InputFile& source, std::int64_t start, Header& header) {
    Metadata& metadata = header.metadata;
    QByteArray resources;
    for (const auto& [marker, offset, data] : segmentsAt(source, start)) {
        if (marker == JPEG_APP0 + 1 && data.startsWith(exifMark) && metadata.exif.isEmpty()) {
            metadata.exif = bareExif(data);
        } else if (marker == JPEG_APP0 + 1 && data.startsWith(xmpMark)) {
            metadata.xmp = data.mid(xmpMark.size());
        } else if (marker == JPEG_APP0 + 1 && data.startsWith("http://ns.adobe.com/xmp/extension/")) {
            metadata.hasExtendedXmp = true;
        } else if (marker == JPEG_APP0 + 13 && data.startsWith(photoshopMark)) {
            resources += data.mid(photoshopMark.size());
        } else if (marker == JPEG_COM && !data.isEmpty()) {
            metadata.texts.emplaceBack("Comment", losslessText(data.constData()));
        } else if (marker == JPEG_APP0 && data.startsWith("JFIF") && data.size() >= 12 && data[7] != 0) {
            const QSizeF dots(qFromBigEndian<quint16>(data.constData() + 8),
                              qFromBigEndian<quint16>(data.constData() + 10));
            if (!dots.isEmpty())
                metadata.dotsPerInch = dots * (data[7] == 2 ? 2.54 : 1);
        } else if (marker > JPEG_APP0 + 2 && marker < JPEG_APP0 + 13) {
            metadata.hasUnreadFields = true;
        }
    }
    readPhotoshopResources(resources, metadata);
    if (!metadata.dotsPerInch)
        metadata.dotsPerInch = exifDotsPerInch(metadata.exif);
    header.orientation = exifOrientation(metadata.exif);
    if (header.model == ColorModel::Rgb && declaresAdobeRgb(metadata.exif))
        header.color = adobeRgb();
}

} // namespace texelview::io
