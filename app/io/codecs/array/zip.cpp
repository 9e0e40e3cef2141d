#include "io/codecs/array/zip.h"

#include "io/support/failure.h"

#include <QtEndian>

#include <algorithm>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

namespace texelview::io {

namespace {

template <typename Number>
std::int64_t zipField(const QByteArray& record, qsizetype at) {
    if (at + qsizetype(sizeof(Number)) > record.size())
        throw Damaged::cutShort();
    const auto number = std::uint64_t(qFromLittleEndian<Number>(record.constData() + at));
    if (number >> 56 != 0)
        throw Damaged("a size in it is absurd");
    return std::int64_t(number);
}

QByteArray zipDirectoryOf(const InputFile& source) {
    const std::int64_t longestEnd = std::min<std::int64_t>(source.size(), 65535 + 42);
    const QByteArray tail = source.bytes(source.size() - longestEnd, longestEnd);
    const qsizetype end = tail.lastIndexOf("PK\5\6");
    if (end < 0)
        throw Damaged::cutShort();
    std::int64_t size = zipField<quint32>(tail, end + 12);
    std::int64_t offset = zipField<quint32>(tail, end + 16);
    if (end >= 20 && tail.mid(end - 20, 4) == "PK\6\7") {
        const QByteArray wide = source.bytes(zipField<quint64>(tail, end - 12), 56);
        size = zipField<quint64>(wide, 40);
        offset = zipField<quint64>(wide, 48);
    }
    if (size > 16 << 20)
        throw unsupported("an archive of so many arrays");
    return source.bytes(offset, size);
}

/// The numbers that did not fit in 32 bits follow each other in an extra field.
void takeWideNumbers(ZipEntry& entry, const QByteArray& extras) {
    for (qsizetype at = 0; at + 4 <= extras.size(); at += 4 + zipField<quint16>(extras, at + 2)) {
        if (zipField<quint16>(extras, at) != 1)
            continue;
        for (qsizetype next = at + 4; std::int64_t * number : {&entry.size, &entry.packedSize, &entry.offset})
            if (*number == 0xffffffff)
                *number = zipField<quint64>(extras, std::exchange(next, next + 8));
    }
}

} // namespace

std::vector<ZipEntry> zipEntriesOf(const InputFile& source) {
    const QByteArray directory = zipDirectoryOf(source);
    std::vector<ZipEntry> entries;
    for (qsizetype at = 0; at < directory.size();) {
        const auto shortAt = [&](int place) { return zipField<quint16>(directory, at + place); };
        const auto longAt = [&](int place) { return zipField<quint32>(directory, at + place); };
        if (directory.mid(at, 4) != "PK\1\2")
            throw Damaged("its directory is corrupt");
        constexpr int deflated = 8;
        if ((shortAt(8) & 1) != 0 || (shortAt(10) != 0 && shortAt(10) != deflated))
            throw unsupported("an archive that is encrypted, or packed other than NumPy does,");
        entries.push_back({QString::fromUtf8(directory.mid(at + 46, shortAt(28))), shortAt(10) == deflated,
                           std::uint32_t(longAt(16)), longAt(20), longAt(24), longAt(42)});
        takeWideNumbers(entries.back(), directory.mid(at + 46 + shortAt(28), shortAt(30)));
        at += 46 + shortAt(28) + shortAt(30) + shortAt(32);
    }
    return entries;
}

struct ZipMember::Inflater {
    inflate_state state;
    /// Bytes that it has been given, and that it has given.
    std::int64_t taken = 0;
    std::int64_t place = 0;
};

ZipMember::ZipMember(const InputFile& source, const ZipEntry& entry) : source_(source), entry_(entry) {
    const QByteArray header = source.bytes(entry.offset, 30);
    if (!header.startsWith("PK\3\4") || (!entry.isPacked && entry.size != entry.packedSize))
        throw Damaged("its directory is corrupt");
    start_ = entry.offset + 30 + zipField<quint16>(header, 26) + zipField<quint16>(header, 28);
    source.require(start_, entry.packedSize);
    if (entry.isPacked) {
        isal_inflate_init(&marks_.emplace_back().state);
        now_ = std::make_unique<Inflater>(marks_[0]);
    }
}

ZipMember::~ZipMember() = default;

void ZipMember::inflate(std::uint8_t* data, std::size_t bytes) {
    inflate_state& state = now_->state;
    state.next_out = data;
    state.avail_out = std::uint32_t(bytes);
    while (state.avail_out > 0) {
        if (state.avail_in == 0) {
            input_ = source_.bytes(start_ + now_->taken,
                                   std::min<std::int64_t>(entry_.packedSize - now_->taken, 1 << 16));
            now_->taken += input_.size();
            state.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
            state.avail_in = std::uint32_t(input_.size());
        }
        const std::pair before(state.avail_in, state.avail_out);
        if (isal_inflate(&state) != ISAL_DECOMP_OK || before == std::pair(state.avail_in, state.avail_out))
            throw Damaged("its compressed data is corrupt");
    }
    now_->place += std::int64_t(bytes);
    // A mark takes about 90 kB.
    if (now_->place - marks_.back().place >= std::max<std::int64_t>(entry_.size / 128, 4 << 20)) {
        Inflater& mark = marks_.emplace_back(*now_);
        mark.taken -= std::exchange(mark.state.avail_in, 0);
    }
}

void ZipMember::read(std::int64_t offset, void* data, std::size_t bytes) {
    if (offset + std::int64_t(bytes) > entry_.size)
        throw Damaged::cutShort();
    if (!entry_.isPacked)
        return source_.read(start_ + offset, data, bytes);
    if (const Inflater& mark = std::ranges::upper_bound(marks_, offset, {}, &Inflater::place)[-1];
        now_->place > offset || now_->place < mark.place)
        *now_ = mark;
    constexpr std::int64_t mostAtOnce = 1 << 20;
    for (std::vector<std::uint8_t> skipped; now_->place < offset;) {
        skipped.resize(std::min(offset - now_->place, mostAtOnce));
        inflate(skipped.data(), skipped.size());
    }
    for (std::size_t done = 0; done < bytes; done += mostAtOnce)
        inflate(static_cast<std::uint8_t*>(data) + done, std::min<std::size_t>(bytes - done, mostAtOnce));
}

void ZipMember::verify(const std::stop_token& stop) {
    if (isVerified_)
        return;
    std::vector<std::uint8_t> piece;
    std::uint32_t checksum = 0;
    for (std::int64_t done = 0; done < entry_.size; done += std::ssize(piece)) {
        if (stop.stop_requested())
            throw texel::Cancelled();
        piece.resize(std::min<std::int64_t>(entry_.size - done, 1 << 20));
        read(done, piece.data(), piece.size());
        checksum = crc32_gzip_refl(checksum, piece.data(), piece.size());
    }
    if (checksum != entry_.checksum)
        throw Damaged("a checksum is wrong");
    isVerified_ = true;
}

} // namespace texelview::io
