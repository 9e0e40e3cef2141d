#include "io/metadata/directories.h"

#include <QtEndian>

#include <algorithm>

namespace texelview::io {
namespace {

constexpr int entryBytes = 12;

/// 0 for a type that does not exist.
int bytesOfType(int type) {
    constexpr int utf8 = 129;
    constexpr std::array sizes{0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4};
    return type < std::ssize(sizes) ? sizes[type] : int(type == utf8);
}

/// A fraction is two numbers.
int unitOfType(int type) {
    constexpr int fraction = 5, signedFraction = 10;
    return type == fraction || type == signedFraction ? 4 : bytesOfType(type);
}

/// Between little-endian and a structure's byte order.
QByteArray reordered(QByteArray bytes, int unit, bool isBigEndian) {
    for (qsizetype i = 0; isBigEndian && unit > 1 && i + unit <= bytes.size(); i += unit)
        std::reverse(bytes.begin() + i, bytes.begin() + i + unit);
    return bytes;
}

} // namespace

ExifEntry ExifEntry::ofNumber(int tag, std::uint32_t number, std::uint16_t type) {
    number = qToLittleEndian(number);
    return {std::uint16_t(tag), type, 1, copyOf(&number, bytesOfType(type))};
}

std::uint32_t ExifEntry::number() const {
    return qFromLittleEndian<quint32>(value.leftJustified(4, 0).constData());
}

QByteArray ExifEntry::stored(bool isBigEndian) const {
    return reordered(value, unitOfType(type), isBigEndian);
}

ExifEntry entryIn(const ExifDirectory& directory, int tag) {
    const auto found = std::ranges::find(directory, tag, &ExifEntry::tag);
    return found == directory.end() ? ExifEntry() : *found;
}

DirectoryReader::DirectoryReader(const QByteArray& block)
    : DirectoryReader([block](std::int64_t offset, std::int64_t count) { return block.mid(offset, count); },
                      block.startsWith('M')) {}

DirectoryReader::DirectoryReader(const InputFile& source)
    : read_([&source](std::int64_t offset, std::int64_t count) {
          return offset + count <= source.size() ? source.bytes(offset, count) : QByteArray();
      }),
      isBigEndian_(read_(0, 1) == "M") {}

std::uint32_t DirectoryReader::number(std::int64_t offset, int size) const {
    return ExifEntry{.value = reordered(read_(offset, size), size, isBigEndian_)}.number();
}

std::uint32_t DirectoryReader::next(std::int64_t offset) const {
    return number(offset + 2 + entryBytes * number(offset, 2), 4);
}

ExifDirectory DirectoryReader::directory(std::int64_t offset) const {
    constexpr std::int64_t longestValue = 1 << 20;
    // For all values together, as they may overlap.
    std::int64_t room = 4 * longestValue;
    ExifDirectory entries;
    const int count = offset < 8 ? 0 : std::min(int(number(offset, 2)), 512);
    for (int i = 0; i < count; ++i) {
        const std::int64_t at = offset + 2 + entryBytes * i;
        ExifEntry entry{std::uint16_t(number(at, 2)), std::uint16_t(number(at + 2, 2)), number(at + 4, 4)};
        const std::int64_t bytes = std::int64_t(bytesOfType(entry.type)) * entry.count;
        if (bytes == 0 || bytes > std::min(longestValue, room))
            continue;
        entry.offset = bytes <= 4 ? at + 8 : number(at + 8, 4);
        entry.value = reordered(read_(entry.offset, bytes), unitOfType(entry.type), isBigEndian_);
        room -= entry.value.size();
        if (entry.value.size() == bytes)
            entries.push_back(entry);
    }
    return entries;
}

QByteArray serializeDirectory(ExifDirectory directory, std::int64_t offset, bool isBigEndian,
                              const ExifEntry* placed) {
    const auto number = [&](std::int64_t value, int bytes) {
        return reordered(ExifEntry::ofNumber(0, std::uint32_t(value)).value.left(bytes), bytes, isBigEndian);
    };
    if (placed)
        directory.push_back(*placed);
    std::ranges::stable_sort(directory, {}, &ExifEntry::tag);
    QByteArray table = number(std::ssize(directory), 2), values;
    const auto valuesOffset = offset + 2 + entryBytes * std::ssize(directory) + 4;
    for (const ExifEntry& entry : directory) {
        const QByteArray value = entry.stored(isBigEndian);
        table += number(entry.tag, 2) + number(entry.type, 2) + number(entry.count, 4);
        if (value.size() <= 4) {
            table += value.leftJustified(4, 0);
        } else if (placed && entry.tag == placed->tag) {
            table += number(entry.offset, 4);
        } else {
            table += number(valuesOffset + values.size(), 4);
            values += value + QByteArray(value.size() % 2, 0);
        }
    }
    return table + QByteArray(4, 0) + values;
}

std::vector<ExifDirectory> leadingDirectories(const InputFile& source) {
    constexpr int classicTiff = 42, subDirectories = 330, most = 4;
    const DirectoryReader reader(source);
    std::vector<ExifDirectory> directories;
    for (std::int64_t offset = reader.number(2, 2) == classicTiff ? reader.first() : 0;
         offset >= 8 && directories.size() < most; offset = reader.next(offset))
        directories.push_back(reader.directory(offset));
    const QByteArray below =
        directories.empty() ? QByteArray() : entryIn(directories[0], subDirectories).value;
    for (qsizetype i = 0; i < std::min<qsizetype>(below.size() / 4, most); ++i)
        directories.push_back(reader.directory(qFromLittleEndian<quint32>(below.constData() + 4 * i)));
    return directories;
}

} // namespace texelview::io
