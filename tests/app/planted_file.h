#pragma once

#include "io/codecs/encoder.h"
#include "io/handmade_files.h"
#include "io/metadata/exif.h"
#include "support/test_images.h"

#include <random>

/// An image file with a marker of its own in a random choice of the places that its format has.
class PlantedFile {
public:
    enum class Kind { Preview, Private, Public };
    struct Marker {
        Kind kind;
        QByteArray place;
        QByteArray text;
    };

    /// Each place is used with that chance.
    PlantedFile(const QString& extension, std::mt19937& random, double chance)
        : random_(random), chance_(chance), isBigEndian_(random() % 2 == 0) {
        if (extension == "jpg")
            makeJpeg();
        else if (extension == "png")
            makePng();
        else if (extension == "tif")
            makeTiff();
        else if (extension == "exr")
            makeExr();
        else
            bytes = encoded(extension == "webp"   ? texelview::io::writeWebp
                            : extension == "avif" ? texelview::io::writeAvif
                                                  : texelview::io::writeJxl,
                            {.exif = exifBlock(), .xmp = xmp()});
    }

    static constexpr texel::Size size{48, 32};
    QByteArray bytes;
    std::vector<Marker> markers;

private:
    using Entry = texelview::io::ExifEntry;
    using Directory = texelview::io::ExifDirectory;
    using enum Kind;

    /// Empty where the place is not used this time.
    QByteArray plant(Kind kind, const QByteArray& place) {
        if (!std::bernoulli_distribution(chance_)(random_))
            return {};
        return markers.emplace_back(kind, place, "Mark" + QByteArray::number(random_() | 1U << 31) + "kraM")
            .text;
    }
    /// `form` with the marker for its %.
    QByteArray plantIn(Kind kind, const QByteArray& place, QByteArray form) {
        const QByteArray marker = plant(kind, place);
        return marker.isEmpty() ? marker : form.replace('%', marker);
    }
    QByteArray preview(const QByteArray& place) {
        const QByteArray marker = plant(Preview, place);
        return marker.isEmpty() ? marker
                                : encoded(texelview::io::writeJpeg, {.texts = {{"Comment", marker}}},
                                          texel::Depth::U8, {24, 16});
    }

    static QByteArray encoded(texelview::io::Encode* write, const texelview::io::Metadata& asItIs,
                              texel::Depth depth = texel::Depth::U8, texel::Size sides = size) {
        texelview::io::AtomicFile file;
        QStringList remarks;
        write({test_images::photoLike(sides, {.depth = depth, .hasAlpha = false}),
               asItIs,
               {},
               file,
               {0, 1, 2},
               remarks});
        return file.contents();
    }

    static void add(Directory& directory, int tag, const QByteArray& value, int type = Entry::textType) {
        const QByteArray stored = type == Entry::textType ? value + '\0' : value;
        if (!value.isEmpty())
            directory.push_back(
                {std::uint16_t(tag), std::uint16_t(type), std::uint32_t(stored.size()), stored});
    }

    texelview::io::Exif exif(bool isTiff = false) {
        texelview::io::Exif exif{.isBigEndian = isBigEndian_};
        add(exif.main, 0x13b, plant(Public, "Exif artist"));
        add(exif.main, 0x8298, plant(Public, "Exif copyright"));
        add(exif.main, 0x131, plantIn(Private, "a command line", "OpenImageIO : oiiotool --attrib City %"));
        add(exif.main, 0xc62f, plant(Private, "DNG serial"));
        add(exif.main, 0x8649, resource(0x40c, preview("Photoshop's resources in Exif")), Entry::bytesType);
        add(exif.camera, 0xa420, plant(Private, "Exif unique ID"));
        add(exif.camera, 0xa430, plant(Private, "Exif owner"));
        add(exif.camera, 0xa431, plant(Private, "Exif serial"));
        add(exif.camera, 0xa435, plant(Private, "Exif lens serial"));
        add(exif.camera, 0xfe01, plant(Private, "an unknown Exif tag"));
        add(exif.camera, 0xfe02, preview("an unknown Exif tag"), Entry::bytesType);
        if (QByteArray picture = preview("a table of numbers"); !picture.isEmpty()) {
            picture.resize(picture.size() / 2 * 2);
            Entry table{0xfe03, Entry::shortType, std::uint32_t(picture.size() / 2), picture};
            table.value = table.stored(isBigEndian_ && !isTiff);
            exif.camera.push_back(table);
        }
        add(exif.gps, 0x1c, plant(Private, "Exif GPS"), Entry::bytesType);
        return exif;
    }

    /// Nikon's, Apple's, or of an unknown layout.
    Entry makerNote() {
        Directory entries{Entry::ofNumber(1, 0)};
        add(entries, 0x1d, plant(Private, "a maker note"));
        add(entries, 0x100, preview("a maker note's entry"), Entry::bytesType);
        const auto directoryAt = [&](int offset) { return serializeDirectory(entries, offset, true); };
        const std::array notes{QByteArray("Nikon\0\2\x10\0\0MM\0*\0\0\0\x08", 18) + directoryAt(8),
                               QByteArray("Apple iOS\0\0\1MM", 14) + directoryAt(14),
                               "ACME" + directoryAt(4)};
        const QByteArray note = notes[random_() % notes.size()] + preview("the end of a maker note");
        return {0x927c, Entry::bytesType, std::uint32_t(note.size()), note};
    }

    QByteArray exifBlock() {
        texelview::io::Exif entries = exif();
        entries.makerNote = makerNote();
        entries.main.push_back(Entry::ofNumber(0x112, 1, Entry::shortType));
        QByteArray block = entries.serialize();
        block += QByteArray(block.size() % 2, 0);
        Directory thumbnail;
        const auto attach = [&](int offsetTag, int lengthTag, const QByteArray& picture) {
            thumbnail.push_back(Entry::ofNumber(offsetTag, block.size()));
            thumbnail.push_back(Entry::ofNumber(lengthTag, picture.size()));
            block += picture + QByteArray(picture.size() % 2, 0);
        };
        attach(0x201, 0x202, preview("Exif's thumbnail"));
        attach(0x111, 0x117, plant(Preview, "an uncompressed thumbnail"));
        const texelview::io::DirectoryReader reader(block);
        const QByteArray link = texelview::io::test::bigEndian(
            {isBigEndian_ ? quint32(block.size()) : qbswap(quint32(block.size()))});
        block.replace(reader.first() + 2 + 12 * reader.number(reader.first(), 2), 4, link);
        return block + serializeDirectory(thumbnail, block.size(), isBigEndian_) +
               preview("unlinked in Exif");
    }

    QByteArray xmp() {
        QByteArray properties;
        const auto property = [&](const QByteArray& name, const QByteArray& space, const QByteArray& value) {
            // A prefix is the writer's choice.
            const QByteArray prefix = 'p' + QByteArray::number(qHash(space, random_() % 2) % 1000);
            if (!value.isEmpty())
                properties += '<' + prefix + ':' + name + " xmlns:" + prefix + "='http://" + space + "'>" +
                              value + "</" + prefix + ':' + name + '>';
        };
        const QByteArray list = "<rdf:Seq><rdf:li>%</rdf:li></rdf:Seq>";
        const QByteArray record = "<rdf:Description><u:Name>%</u:Name></rdf:Description>";
        property("creator", "purl.org/dc/elements/1.1/", plantIn(Public, "XMP creator", list));
        property("GPSLatitude", "ns.adobe.com/exif/1.0/", plant(Private, "XMP GPS"));
        property("SerialNumber", "ns.adobe.com/exif/1.0/aux/", plant(Private, "XMP serial"));
        property("City", "ns.adobe.com/photoshop/1.0/", plant(Private, "XMP city"));
        property("DocumentID", "ns.adobe.com/xap/1.0/mm/", plant(Private, "XMP document ID"));
        property("Regions", "www.metadataworkinggroup.com/schemas/regions/",
                 plantIn(Private, "a face region", record));
        property("TargetLat", "example.org/drone/", plant(Private, "unknown XMP"));
        property("Rating", "example.org/other/", plant(Private, "a known name in an unknown namespace"));
        property("Label", "ns.adobe.com/xap/1.0/", plantIn(Private, "within a public property", record));
        const QByteArray person = plantIn(Private, "a person, also as a keyword", list);
        property("PersonInImage", "iptc.org/std/Iptc4xmpExt/2008-02-29/", person);
        property("subject", "purl.org/dc/elements/1.1/", person);
        property("Thumbnails", "ns.adobe.com/xap/1.0/", plantIn(Preview, "XMP's thumbnails", list));
        property("Data", "ns.google.com/photos/1.0/image/", plant(Preview, "Google's original"));
        property("Blob", "example.org/drone/", preview("base64 in unknown XMP").toBase64());
        return "<x:xmpmeta xmlns:x='adobe:ns:meta/'><!--" + plant(Private, "an XML comment") +
               "--><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
               "xmlns:u='http://example.org/u/' rdf:about='" +
               plant(Private, "the packet's name") + "'>" + properties +
               "</rdf:Description></rdf:RDF></x:xmpmeta>";
    }

    QByteArray iptc() {
        QByteArray records;
        const auto record = [&](quint32 number, const QByteArray& value) {
            records += "\x1c\2" + texelview::io::test::bigEndian({number}, 1) +
                       texelview::io::test::bigEndian({quint32(value.size())}, 2) + value;
        };
        record(80, plant(Public, "IPTC author"));
        record(90, plant(Private, "IPTC city"));
        record(187, plant(Private, "IPTC unique ID"));
        record(202, plant(Preview, "IPTC's preview"));
        record(240, plant(Private, "an unknown IPTC record"));
        return records;
    }

    static QByteArray resource(quint32 number, const QByteArray& value) {
        using texelview::io::test::bigEndian;
        return "8BIM" + bigEndian({number, 0}, 2) + bigEndian({quint32(value.size())}) + value +
               QByteArray(value.size() % 2, 0);
    }
    QByteArray resources() {
        return resource(0x404, iptc()) + resource(0x40c, preview("Photoshop's thumbnail"));
    }

    void makeJpeg() {
        QByteArray segments;
        const auto segment = [&](quint32 marker, const QByteArray& data) {
            segments += texelview::io::test::bigEndian({marker, quint32(data.size() + 2)}, 2) + data;
        };
        segment(0xffe0, QByteArray("JFXX\0\x10", 6) + preview("JFIF's thumbnail"));
        segment(0xffe1, QByteArray("Exif\0\0", 6) + exifBlock());
        segment(0xffe1, QByteArray("http://ns.adobe.com/xap/1.0/\0", 29) + xmp());
        segment(0xffe2, QByteArray("FPXR\0", 5) + preview("FlashPix"));
        segment(0xffec, plant(Private, "an unknown segment"));
        segment(0xffed, QByteArray("Photoshop 3.0\0", 14) + resources());
        segment(0xfffe, preview("a comment").toBase64());
        bytes = encoded(texelview::io::writeJpeg, {}).insert(2, segments) + preview("behind the picture") +
                plant(Private, "a trailer");
    }

    void makePng() {
        using texelview::io::test::pngChunk;
        QByteArray chunks =
            pngChunk("eXIf", exifBlock()) + pngChunk("prVw", plant(Preview, "a private chunk"));
        const auto text = [&](const QByteArray& key, const QByteArray& value) {
            if (!value.isEmpty())
                chunks += pngChunk("zTXt", key + QByteArray(2, 0) + qCompress(value).mid(4));
        };
        const auto raw = [](const QByteArray& data) {
            return "\nname\n     123\n" + data.toHex().insert(72, '\n');
        };
        text("XML:com.adobe.xmp", xmp());
        text("Raw profile type 8bim", raw(resources()));
        text("Raw profile type APP9", raw(preview("a raw profile")));
        text("Author", plant(Public, "PNG author"));
        text("exif:GPSLatitude", plant(Private, "ImageMagick's copy of Exif"));
        text("rig", plant(Private, "an unknown keyword"));
        text("workflow", "data:image/jpeg;base64," + preview("a data URL").toBase64());
        bytes = encoded(texelview::io::writePng, {}).insert(33, chunks);
    }

    void makeTiff() {
        constexpr int bytesType = 1, pixelsAt = 8;
        const texelview::io::Exif own = exif(true);
        Directory page = own.main;
        bytes = QByteArray("II*\0\0\0\0\0", pixelsAt) + QByteArray(size.pixels(), 'x');
        const auto append = [&](const Directory& directory) {
            const auto offset = quint32(bytes.size());
            bytes += serializeDirectory(directory, offset);
            return offset;
        };
        const auto layout = [](int width, int height, int at) {
            return Directory{Entry::ofNumber(256, width),
                             Entry::ofNumber(257, height),
                             Entry::ofNumber(258, 8, Entry::shortType),
                             Entry::ofNumber(262, 1, Entry::shortType),
                             Entry::ofNumber(273, at),
                             Entry::ofNumber(279, width * height)};
        };
        Directory reduced = layout(18, 1, int(bytes.size()));
        reduced.push_back(Entry::ofNumber(254, 1));
        bytes += plant(Preview, "a reduced page").leftJustified(18);
        page.push_back(Entry::ofNumber(330, append(reduced)));
        page.push_back(Entry::ofNumber(0x8769, append(own.camera)));
        page.push_back(Entry::ofNumber(0x8825, append(own.gps)));
        add(page, 700, xmp(), bytesType);
        add(page, 33723, iptc(), Entry::bytesType);
        add(page, 42112,
            "<GDALMetadata>" +
                plantIn(Private, "GDAL's copy of Exif", "<Item name='EXIF_GPSLatitude'>%</Item>") +
                plantIn(Private, "an unknown item of GDAL's", "<Item name='SITE'>%</Item>") +
                "</GDALMetadata>");
        std::ranges::copy(layout(size.width, size.height, pixelsAt), std::back_inserter(page));
        const quint32 first = append(page);
        qToLittleEndian(first, bytes.data() + 4);
    }

    void makeExr() {
        texelview::io::Metadata metadata;
        const auto attribute = [&](const char* name, const char* type, const QByteArray& value) {
            if (!value.isEmpty())
                metadata.exrAttributes.push_back({name, type, value});
        };
        attribute("Artist", "string", plant(Public, "OpenEXR artist"));
        for (const char* name :
             {"IPTC:City", "GPS:AreaInformation", "cameraSerialNumber", "Exif:BodySerialNumber", "site"})
            attribute(name, "string", plant(Private, name));
        attribute("blob", "opaque", preview("an unknown attribute"));
        for (const char* name : {"preview", "small"})
            attribute(name, "preview",
                      plantIn(Preview, name, texelview::io::test::bigEndian({5 << 24, 1 << 24}) + "%.."));
        bytes = encoded(texelview::io::writeExr, metadata, texel::Depth::F32);
    }

    std::mt19937& random_;
    double chance_;
    bool isBigEndian_;
};
