// Ours, as libexif writes only a few makers' notes, and Exiv2 is under the GPL.
#include "io/metadata/carriers.h"

#include "base/messages.h"

#include <algorithm>

namespace texelview::io {
namespace {

using namespace std::string_view_literals;

struct Layout {
    std::string_view mark;
    int directoryAt = 0;
    /// The place in the note that its offsets count from; empty where they count from the Exif block's start.
    std::optional<int> base;
    /// Tags that give the place or length of a preview. In a directory below, its own tag is the high half.
    std::vector<int> pointers;
    /// Olympus keeps further directories under these tags.
    bool hasDirectoriesBelow = false;
};

const Layout& layoutOf(const QByteArray& note) {
    const std::vector olympus{0x88, 0x89, 0x1035, 0x1036, 0x1037, 0x2020'0100, 0x2020'0101, 0x2020'0102};
    static const Layout layouts[]{{"Nikon\0\2"sv, 18, 10, {0x11, 0xe10}},
                                  {"Nikon\0\1"sv, 8},
                                  {"OLYMPUS\0"sv, 12, 0, olympus, true},
                                  {"OM SYSTEM\0"sv, 16, 0, olympus, true},
                                  {"OLYMP\0"sv, 8, {}, olympus, true},
                                  {"FUJIFILM"sv, 12, 0},
                                  {"Apple iOS\0"sv, 14, 0},
                                  {"Panasonic\0"sv, 12},
                                  {"SONY DSC "sv, 12, {}, {0xb028}},
                                  {"SONY CAM "sv, 12, {}, {0xb028}},
                                  {"AOC\0"sv, 6, {}, {3, 4}},
                                  {"PENTAX \0"sv, 10, 0, {3, 4}},
                                  {"QVC\0"sv, 6, {}, {3, 4}},
                                  // Canon, Minolta, Samsung, DJI and others start with the directory.
                                  {""sv, 0, {}, {0x35, 0x81, 0x83, 0x88, 0x89, 0xd0, 0xb028}}};
    const std::string_view bytes(note.constData(), note.size());
    return *std::ranges::find_if(layouts, [&](const Layout& each) { return bytes.starts_with(each.mark); });
}

class NoteWriter {
public:
    NoteWriter(const ExifEntry& note, const Layout& layout, Sieve& sieve)
        : note_(note), layout_(layout), sieve_(sieve), start_(layout.base ? -*layout.base : note.offset),
          // No directory has 256 entries, so its count shows the byte order.
          reader_([this](std::int64_t offset, std::int64_t count) { return bytesAt(offset, count); },
                  note.value.mid(layout.directoryAt, 1) == QByteArray(1, 0)) {}

    /// Empty if it is no directory after all. Bytes that no entry points to are left behind.
    QByteArray rewritten() const {
        const std::int64_t at = start_ + layout_.directoryAt;
        const std::size_t count = reader_.number(at, 2);
        if (count == 0 || count > 255 || 2 * reader_.directory(at).size() < count)
            return {};
        return note_.value.left(layout_.directoryAt) + directoryAt(at, at, 0);
    }

    /// Of the bytes up to the end of its last value.
    qsizetype usedLength() const {
        std::int64_t end = 0;
        for (const ExifEntry& entry : reader_.directory(start_ + layout_.directoryAt))
            end = std::max<std::int64_t>(end, entry.offset + entry.value.size() - start_);
        return end;
    }

private:
    QByteArray bytesAt(std::int64_t offset, std::int64_t count) const {
        return offset < start_ ? QByteArray() : note_.value.mid(offset - start_, count);
    }

    /// A camera's tables of wider numbers are long too, but are no pictures.
    bool mayShowPicture(const ExifEntry& entry) const {
        const QByteArray bytes = entry.stored(reader_.isBigEndian());
        const bool isOfBytes = entry.count == bytes.size();
        return isOfBytes ? !sieve_.keeps({FieldKind::MakerNote}, bytes) : holdsPicture(bytes);
    }

    QByteArray directoryAt(std::int64_t from, std::int64_t to, int parent) const {
        ExifDirectory kept;
        std::vector<std::pair<std::size_t, std::int64_t>> below;
        for (const ExifEntry& entry : reader_.directory(from)) {
            const bool isPointer = entry.count == 1 && entry.value.size() == 4;
            if (parent == 0 && layout_.hasDirectoriesBelow && entry.tag >= 0x2010 && entry.tag <= 0x3000) {
                below.emplace_back(kept.size(), isPointer ? entry.number() : entry.offset);
                kept.push_back(ExifEntry::ofNumber(entry.tag, 0, ExifEntry::directoryType));
            } else if (entry.type != ExifEntry::directoryType &&
                       !(isPointer && std::ranges::count(layout_.pointers, parent << 16 | entry.tag) > 0) &&
                       !mayShowPicture(entry)) {
                kept.push_back(entry);
            }
        }
        const std::int64_t end = to + serializeDirectory(kept, to).size();
        QByteArray others;
        for (const auto& [index, offset] : below) {
            const std::int64_t place = end + others.size();
            kept[index] =
                ExifEntry::ofNumber(kept[index].tag, std::uint32_t(place), ExifEntry::directoryType);
            others += directoryAt(offset, place, kept[index].tag);
        }
        return serializeDirectory(kept, to, reader_.isBigEndian()) + others;
    }

    const ExifEntry& note_;
    const Layout& layout_;
    Sieve& sieve_;
    /// The offset of the note's first byte, as the note counts.
    std::int64_t start_;
    DirectoryReader reader_;
};

} // namespace

std::optional<ExifEntry> siftedMakerNote(ExifEntry note, const QByteArray& block, Sieve& sieve) {
    if (!sieve.keeps({FieldKind::MakerNote}))
        return {};
    const Layout& layout = layoutOf(note.value);
    // Some cameras' last value reaches a little past the length that they state.
    constexpr int mostOverhang = 64;
    const ExifEntry longer{.value = block.mid(note.offset, note.value.size() + mostOverhang),
                           .offset = note.offset};
    note.value =
        longer.value.left(std::max(note.value.size(), NoteWriter(longer, layout, sieve).usedLength()));
    if (holdsPicture(note.value) || sieve.mayShowPicture(note.value))
        note.value = NoteWriter(note, layout, sieve).rewritten();
    note.type = ExifEntry::bytesType;
    note.count = std::uint32_t(note.value.size());
    if (note.value.isEmpty()) {
        sieve.lose(Text::tr("a maker note that may hold a preview"));
        return {};
    }
    if (layout.base)
        note.offset = 0;
    return note;
}

} // namespace texelview::io
