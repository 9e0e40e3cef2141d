#include "io/metadata/carriers.h"

#include <QtEndian>

namespace texelview::io {
namespace {

struct Record {
    int group;
    int number;
    QByteArray head;
    QByteArray value;
};

/// Each is a mark, two numbers, a length and its bytes. A length with its top bit set counts the bytes of the
/// real one.
std::vector<Record> recordsOf(const QByteArray& iptc) {
    std::vector<Record> records;
    for (qsizetype at = 0; at + 5 <= iptc.size() && iptc[at] == 0x1c;) {
        qsizetype data = at + 5, size = qFromBigEndian<quint16>(iptc.constData() + at + 3);
        if (size & 0x8000) {
            const QByteArray length = iptc.mid(data, size & 0x7fff);
            data += length.size();
            size = length.toHex().toUInt(nullptr, 16);
        }
        if (data + size > iptc.size())
            break;
        records.push_back(
            {bytesOf(iptc)[at + 1], bytesOf(iptc)[at + 2], iptc.mid(at, data - at), iptc.mid(data, size)});
        at = data + size;
    }
    return records;
}

} // namespace

/// Each is "8BIM", a number, a name and a length, and is padded to an even size.
void readPhotoshopResources(const QByteArray& resources, Metadata& metadata) {
    constexpr int iptc = 0x0404, firstPath = 2000, lastPath = 2999;
    for (qsizetype at = 0; at + 12 <= resources.size() && resources.mid(at, 4) == "8BIM";) {
        const int number = qFromBigEndian<quint16>(resources.constData() + at + 4);
        const qsizetype data = at + 10 + (bytesOf(resources)[at + 6] + 2) / 2 * 2;
        const qsizetype size =
            data <= resources.size() ? qFromBigEndian<quint32>(resources.constData() + data - 4) : 0;
        if (number == iptc)
            metadata.iptc = resources.mid(data, size);
        metadata.hasUnreadFields |= number >= firstPath && number <= lastPath;
        at = data + size + size % 2;
    }
}

QByteArray photoshopResourcesOf(const QByteArray& iptc) {
    const quint32 size = qToBigEndian(quint32(iptc.size()));
    return iptc.isEmpty()
               ? iptc
               : QByteArray("8BIM\4\4\0\0", 8) + copyOf(&size, 4) + iptc + QByteArray(iptc.size() % 2, 0);
}

QByteArray iptcValue(const QByteArray& iptc, int number) {
    const std::vector<Record> records = recordsOf(iptc);
    const auto found = std::ranges::find_if(
        records, [&](const Record& each) { return each.group == 2 && each.number == number; });
    return found == records.end() ? QByteArray() : found->value;
}

QByteArray siftedIptc(const QByteArray& iptc, Sieve& sieve) {
    QByteArray kept;
    bool saysAnything = false;
    for (const auto& [group, number, head, value] : recordsOf(iptc)) {
        if (sieve.keeps(iptcField(group, number), value, true)) {
            kept += head + value;
            // The rest only give the version and the character set.
            saysAnything |= group == 2 && number != 0;
        }
    }
    return saysAnything ? kept : QByteArray();
}

} // namespace texelview::io
