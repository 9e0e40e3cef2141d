#pragma once

#include <QByteArray>
#include <QMap>
#include <QtEndian>

// The bytes of files that Texelview's own writers do not produce.
namespace texelview::io::test {

inline QByteArray bigEndian(std::initializer_list<quint32> values, int bytes = 4) {
    QByteArray result;
    for (const quint32 value : values)
        for (int byte = bytes - 1; byte >= 0; --byte)
            result += char(value >> (8 * byte));
    return result;
}

inline QByteArray pngChunk(const QByteArray& type, const QByteArray& data) {
    quint32 crc = ~0U;
    for (const char byte : type + data) {
        crc ^= quint8(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return bigEndian({quint32(data.size())}) + type + data + bigEndian({~crc});
}

inline QByteArray deflated(const char* hex) {
    return qCompress(QByteArray::fromHex(hex)).mid(4);
}

/// Grey.
inline QByteArray pngFile(quint32 width, quint32 height, char bits, const QByteArray& chunks) {
    return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", bigEndian({width, height}) + bits + QByteArray(4, 0)) +
           chunks + pngChunk("IEND", {});
}

/// Big-endian; every tag holds one number. With pixels, they are one strip.
inline QByteArray tiffFile(QMap<quint32, quint32> tags, const QByteArray& pixels = {}) {
    if (!pixels.isEmpty())
        tags.insert({{273, 8}, {279, quint32(pixels.size())}});
    QByteArray file = QByteArray("MM\0*", 4) + bigEndian({quint32(8 + pixels.size())}) + pixels +
                      bigEndian({quint32(tags.size())}, 2);
    for (const quint32 tag : tags.keys()) {
        const bool isShort = tags[tag] <= 0xffff && tag != 330; // The offset of a directory is always long.
        file += bigEndian({tag, isShort ? 3U : 4U}, 2) + bigEndian({1, tags[tag] << (isShort ? 16 : 0)});
    }
    return file + bigEndian({0});
}

inline QByteArray npyFile(const QByteArray& type, const QByteArray& shape, const QByteArray& elements,
                          bool isFortran = false) {
    const QByteArray dictionary = "{'descr': " + type +
                                  ", 'fortran_order': " + (isFortran ? "True" : "False") + ", 'shape': (" +
                                  shape + "), }";
    return QByteArray("\x93NUMPY\1\0\x76\0", 10) + dictionary.leftJustified(117, ' ') + '\n' + elements;
}

/// Each card is "KEY=value".
inline QByteArray fitsFile(const QByteArrayList& cards, const QByteArray& samples) {
    QByteArray header;
    for (const QByteArray& card : QByteArrayList{"SIMPLE=T"} + cards)
        header += (card.split('=')[0].leftJustified(8) + "= " + card.split('=')[1]).leftJustified(80);
    return (header + "END").leftJustified(2880) + samples;
}

/// Blue, green, red and alpha, top row first.
inline QByteArray targaFile(quint16 width, quint16 height, const QByteArray& pixels) {
    return QByteArray("\0\0\2", 3) + QByteArray(9, 0) + bigEndian({qbswap(width), qbswap(height)}, 2) +
           char(32) + char(0x28) + pixels;
}

} // namespace texelview::io::test
