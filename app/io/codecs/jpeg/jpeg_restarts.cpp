#include "io/codecs/jpeg/jpeg_restarts.h"

#include "io/codecs/jpeg/jpeg_decompressor.h"

#include <QtEndian>

#include <numeric>

namespace texelview::io {
namespace {

/// Where the header has the picture's height; 0 if its segments do not follow each other.
qsizetype placeOfHeight(const QByteArray& header) {
    constexpr int baselineFrame = 0xc0, extendedFrame = 0xc1;
    for (qsizetype at = 2; at + 7 <= header.size() && bytesOf(header)[at] == 0xff;) {
        const int marker = bytesOf(header)[at + 1];
        if (marker == baselineFrame || marker == extendedFrame)
            return at + 5;
        if (marker < baselineFrame || marker == 0xff || (marker >= JPEG_RST0 && marker <= JPEG_EOI))
            break;
        at += 2 + qFromBigEndian<quint16>(header.constData() + at + 2);
    }
    return 0;
}

/// Where every `stride`-th interval of a scan starts. Empty unless it has `count`, and then the picture ends.
std::vector<std::int64_t> intervalStarts(const InputFile& source, std::int64_t scan, std::int64_t count,
                                         std::int64_t stride) {
    std::vector<std::int64_t> starts{scan};
    std::int64_t seen = 1;
    // Each overlaps the next by a byte, so that no marker falls between them.
    constexpr std::int64_t chunk = 1 << 16;
    for (std::int64_t from = scan; from + 1 < source.size(); from += chunk) {
        const QByteArray bytes = source.bytes(from, std::min(chunk + 1, source.size() - from));
        for (qsizetype at = bytes.indexOf('\xff'); at >= 0 && at + 1 < bytes.size();
             at = bytes.indexOf('\xff', at + 1)) {
            const int marker = bytesOf(bytes)[at + 1];
            if (marker == 0 || marker == 0xff)
                continue;
            if (marker == JPEG_EOI && seen == count)
                return starts;
            if (marker != JPEG_RST0 + (seen - 1) % 8 || seen == count)
                return {};
            if (seen++ % stride == 0)
                starts.push_back(from + at + 2);
        }
    }
    return {};
}

} // namespace

std::optional<RestartIndex> RestartIndex::of(const InputFile& source, std::int64_t start) {
    Decompressor jpeg(source, start, source.size(), false);
    const jpeg_decompress_struct& info = jpeg.info;
    jpeg.errors.guard([&] { jpeg_read_header(&jpeg.info, TRUE); });
    // One channel is coded a block at a time, whatever its sampling says.
    const bool hasOddGrey = info.num_components == 1 && info.max_h_samp_factor * info.max_v_samp_factor > 1;
    if (info.restart_interval == 0 || info.progressive_mode || info.arith_code ||
        info.comps_in_scan < info.num_components || hasOddGrey)
        return {};
    const std::int64_t unitWidth = DCTSIZE * info.max_h_samp_factor;
    const std::int64_t unitsAcross = (info.image_width + unitWidth - 1) / unitWidth;
    const std::int64_t interval = info.restart_interval;
    const std::int64_t unitsApart = std::lcm(unitsAcross, interval);

    RestartIndex index;
    index.rowsApart_ = int(unitsApart / unitsAcross) * DCTSIZE * info.max_v_samp_factor;
    index.needsRowsAbove_ = info.max_v_samp_factor > 1;
    index.header_ = source.bytes(start, jpeg.position() - start);
    index.heightAt_ = placeOfHeight(index.header_);
    constexpr int mostRowsApart = 64;
    if (index.rowsApart_ > mostRowsApart || index.heightAt_ == 0)
        return {};
    index.offsets_ =
        intervalStarts(source, jpeg.position(),
                       (unitsAcross * info.total_iMCU_rows + interval - 1) / interval, unitsApart / interval);
    return index.offsets_.empty() ? std::nullopt : std::optional(std::move(index));
}

RestartIndex::Entry RestartIndex::entryFor(int row) const {
    const int number = std::max(row - (needsRowsAbove_ ? 1 : 0), 0) / rowsApart_;
    Entry entry{number * rowsApart_, header_, offsets_.at(number)};
    char* height = entry.header.data() + heightAt_;
    qToBigEndian(quint16(qFromBigEndian<quint16>(height) - entry.row), height);
    return entry;
}

} // namespace texelview::io
