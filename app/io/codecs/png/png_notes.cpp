#include "io/codecs/png/png_notes.h"

#include "io/metadata/carriers.h"
#include "io/metadata/exif.h"

namespace texelview::io {

void PngNotes::read(const QByteArray& type, const png::Chunk& chunk, const QByteArray& data) {
    const auto number = [&](int index) {
        return double(qFromBigEndian<quint32>(data.constData() + 4 * index));
    };
    const auto place = [&](int index) {
        return Chromaticity{number(2 * index) / 100000, number(2 * index + 1) / 100000};
    };
    if (type == "iCCP")
        metadata_.iccProfile = inflateRest(chunk, data.indexOf('\0') + 2);
    else if (type == "cICP" && data.size() == 4)
        std::tie(codePoints_, isNarrowRange_) =
            std::pair(describeCodePoints(bytesOf(data)[0], bytesOf(data)[1]), data[3] == 0);
    else if (type == "sRGB")
        isSrgb_ = true;
    else if (type == "gAMA" && data.size() == 4 && number(0) > 0)
        gamma_ = 100000 / number(0);
    else if (type == "cHRM" && data.size() == 32)
        primaries_ = {place(1), place(2), place(3), place(0)};
    else if (type == "pHYs" && data.size() == 9 && data[8] == 1 && number(0) > 0 && number(1) > 0)
        metadata_.dotsPerInch = dotsPerInchOf(number(0), number(1));
    else if (type == "pHYs" && data.size() == 9 && number(0) > 0 && number(1) > 0)
        metadata_.pixelAspect = number(1) / number(0);
    else if (type == "eXIf")
        metadata_.exif = bareExif(data);
    else if (type == "tEXt" || type == "zTXt" || type == "iTXt")
        readText(type, chunk, data);
    else if (type == "gdAT")
        unreadParts_ << Text::tr("its HDR gain map");
    else if (type == "mkTS")
        unreadParts_ << Text::tr("the layers that Fireworks keeps in it");
    else if (type == "caBX")
        metadata_.hasUnreadFields = true;
}

void PngNotes::readText(const QByteArray& type, const png::Chunk& chunk, const QByteArray& data) {
    const QByteArray key = data.left(data.indexOf('\0'));
    if (key.isEmpty() || data.size() < key.size() + 2)
        return;
    const bool isCompressed = type == "zTXt" || (type == "iTXt" && data[key.size() + 1] != 0);
    const qsizetype start = type == "iTXt" ? data.indexOf('\0', data.indexOf('\0', key.size() + 3) + 1) + 1
                                           : key.size() + 1 + isCompressed;
    const QByteArray text = isCompressed ? inflateRest(chunk, start) : data.mid(start);
    if (isCompressed && text.isEmpty())
        return;
    // ImageMagick and Exiv2 keep metadata in "raw profiles": a name, a length, and then hex.
    const auto raw = [&] { return QByteArray::fromHex(text.trimmed().split('\n').mid(2).join()); };
    if (key == "XML:com.adobe.xmp")
        metadata_.xmp = text;
    else if (key == "Raw profile type xmp")
        metadata_.xmp = raw();
    else if (key == "Raw profile type exif" || key == "Raw profile type APP1")
        metadata_.exif = metadata_.exif.isEmpty() ? bareExif(raw()) : metadata_.exif;
    else if (key == "Raw profile type 8bim" || (key == "Raw profile type iptc" && raw().startsWith("8BIM")))
        readPhotoshopResources(raw(), metadata_);
    else if (key == "Raw profile type iptc")
        metadata_.iptc = raw();
    else if (metadata_.texts.size() < 1000)
        metadata_.texts.emplaceBack(QString::fromLatin1(key),
                                    type == "iTXt" ? QString::fromUtf8(text) : QString::fromLatin1(text));
    else
        hasLostSome_ = true;
}

/// Empty if the data is corrupt or absurdly large: bad metadata does not spoil an image.
QByteArray PngNotes::inflateRest(png::Chunk chunk, qsizetype prefix) {
    chunk.prefix = int(prefix);
    png::Inflater inflater(source_, {&chunk, 1});
    QByteArray result;
    std::vector<std::uint8_t> piece(1 << 16);
    for (std::size_t count = 1; count > 0 && bytesLeftToInflate_ > 0;
         bytesLeftToInflate_ -= qsizetype(count)) {
        count = inflater.read(piece.data(), piece.size());
        result += copyOf(piece.data(), count);
    }
    hasLostSome_ |= bytesLeftToInflate_ <= 0;
    try {
        inflater.finish();
    } catch (const Damaged&) {
        hasDamagedSome_ = true;
        return {};
    }
    return bytesLeftToInflate_ > 0 ? result : QByteArray();
}

void PngNotes::describe(Header& header) const {
    header.metadata = metadata_;
    header.unreadParts = unreadParts_;
    header.metadata.declaresColor = isSrgb_ || gamma_ || primaries_;
    header.isNarrowRange = isNarrowRange_;
    header.orientation = exifOrientation(metadata_.exif);
    // In the order in which the format ranks them.
    header.iccProfile = codePoints_ ? QByteArray() : metadata_.iccProfile;
    header.color = codePoints_ || isSrgb_ ? codePoints_ : describeGamma(gamma_, primaries_);
    if (hasLostSome_)
        header.remarks << Text::tr("Not all of its metadata was read, as there is too much.");
    if (hasDamagedSome_)
        header.remarks << Text::tr("Its profile or a text in it is damaged, and was not read.");
}

} // namespace texelview::io
