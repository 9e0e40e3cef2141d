#include "io/codecs/jpeg/jpeg_segments.h"

#include "io/codecs/jpeg/jpeg_support.h"
#include "io/metadata/exif.h"
#include "io/metadata/iptc.h"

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

/// Just past the marker that ends the first picture; or where its scans begin, if it has none.
qsizetype endOfPicture(const QByteArray& file) {
    constexpr int startOfScan = 0xda;
    qsizetype firstScan = 0;
    for (qsizetype at = 2; (at = file.indexOf('\xff', at)) >= 0 && at + 1 < file.size();) {
        const int marker = bytesOf(file)[at + 1];
        if (marker == JPEG_EOI)
            return at + 2;
        if (marker == startOfScan && firstScan == 0)
            firstScan = at;
        const bool hasLength = marker >= 0xc0 && marker != 0xff && (marker < JPEG_RST0 || marker > JPEG_EOI);
        at += hasLength && at + 4 <= file.size() ? 2 + qFromBigEndian<quint16>(file.constData() + at + 2) : 1;
    }
    return firstScan;
}

bool isThermal(const Segment& segment) {
    // FLIR's cameras name their segments; DJI's fill the third kind with raw values.
    constexpr qsizetype full = 65000;
    return segment.data.startsWith("FLIR") ||
           (segment.marker == JPEG_APP0 + 3 && segment.data.size() > full &&
            !segment.data.startsWith("\xff\xd8"));
}

} // namespace

std::vector<std::int64_t> findJpegFrames(const InputFile& source, QStringList& remarks) {
    constexpr int entriesTag = 0xb002, entryBytes = 16, previewClass = 1;
    const std::vector<Segment> segments = segmentsAt(source, 0);
    std::vector<std::int64_t> frames{0};
    bool hasGainMap = false;
    bool hasOther = false;
    const auto index = std::ranges::find_if(segments, [](const Segment& each) {
        return each.marker == JPEG_APP0 + 2 && each.data.startsWith("MPF");
    });
    const QByteArray block = index == segments.end() ? QByteArray() : index->data.mid(4);
    const DirectoryReader reader(block);
    const QByteArray entries =
        entryIn(reader.directory(reader.first()), entriesTag).value.left(1000 * entryBytes);
    for (qsizetype at = entryBytes; at + entryBytes <= entries.size(); at += entryBytes) {
        const auto number = [&](int field) {
            const char* bytes = entries.constData() + at + 4 * field;
            return block[0] == 'M' ? qFromBigEndian<quint32>(bytes) : qFromLittleEndian<quint32>(bytes);
        };
        // Editors often keep the index and drop what it points to.
        const std::int64_t start = index->offset + 4 + number(2);
        if (start + 3 > source.size() || source.bytes(start, 3) != "\xff\xd8\xff" ||
            (number(0) >> 16 & 255) == previewClass)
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
        remarks << Remark::tr("Its HDR gain map is not read, and is dropped from any output.");
    if (hasOther || mentions(segments, googleDepthWords))
        remarks << Remark::tr("Its depth map or matte is not read.");
    if (mentions(segments, {"MotionPhoto=\"1", "MicroVideo=\"1", "MotionPhoto>1"}))
        remarks << Remark::tr("The video behind its picture is not read.");
    if (mentions(segments, {"http://ns.adobe.com/xmp/extension/"}))
        remarks << Remark::tr("Its extended XMP is not read.");
    return frames;
}

QStringList partsBehindJpeg(const InputFile& source) {
    const std::vector<Segment> segments = segmentsAt(source, 0);
    const QByteArray file = source.all();
    const QByteArray trailer = file.mid(endOfPicture(file));
    const auto trails = [&](Words words) {
        return std::ranges::any_of(words, [&](const char* word) { return trailer.contains(word); });
    };
    // Editors often keep the words and drop the picture.
    const bool hasPicture = trails({"\xff\xd8\xff", "\x89PNG"});
    const bool hasExtendedXmp = mentions(segments, {"/xmp/extension/"});
    QStringList parts;
    if ((hasPicture && mentions(segments, gainMapWords)) || trails(gainMapWords))
        parts << Remark::tr("its HDR gain map");
    else if (((hasPicture || hasExtendedXmp) && mentions(segments, googleDepthWords)) ||
             trails(appleMatteWords) || trails({"DualShot_", "DepthMap"}))
        parts << Remark::tr("its depth map or matte");
    else if (hasExtendedXmp && mentions(segments, {"/photos/1.0/image/"}))
        parts << Remark::tr("its second picture");
    if (trails({"ftypmp4", "ftypiso", "ftypqt"}))
        parts << Remark::tr("the video behind its picture");
    if (std::ranges::any_of(segments, isThermal))
        parts << Remark::tr("its thermal image");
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
