#pragma once

#include "io/codecs/decoder.h"
#include "io/codecs/jpeg/jpeg_support.h"

#include <algorithm>

namespace texelview::io {

/// One pass through a file.
class Decompressor : jpeg_source_mgr {
public:
    /// It takes the file to run from `start` to `end`.
    Decompressor(const InputFile& source, std::int64_t start, std::int64_t end, bool salvaging)
        : jpeg_source_mgr{}, source_(source), salvaging_(salvaging), offset_(start), end_(end) {
        init_source = term_source = [](j_decompress_ptr) {};
        resync_to_restart = jpeg_resync_to_restart;
        fill_input_buffer = [](j_decompress_ptr from) {
            return static_cast<Decompressor*>(from->src)->refill();
        };
        skip_input_data = [](j_decompress_ptr from, long count) {
            static_cast<Decompressor*>(from->src)->skip(count);
        };
        errors.emit_message = [](j_common_ptr from, int level) {
            if (level < 0 && static_cast<Decompressor*>(from->client_data)->warningIsDamage())
                from->err->error_exit(from);
        };
        info.err = &errors;
        info.client_data = this;
        errors.guard([&] { jpeg_create_decompress(&info); });
        info.src = this;
    }
    Decompressor(const Decompressor&) = delete;
    Decompressor& operator=(const Decompressor&) = delete;
    ~Decompressor() { jpeg_destroy_decompress(&info); }

    /// No pixel, and no refinement of one, is still to come.
    bool hasReadAllScans() const {
        if (info.input_scan_number == 0 || info.input_iMCU_row < info.total_iMCU_rows)
            return false;
        if (!info.progressive_mode)
            return info.comps_in_scan == info.num_components || info.input_scan_number >= info.num_components;
        return info.coef_bits &&
               std::all_of(info.coef_bits, info.coef_bits + info.num_components,
                           [](const auto& missing) { return std::ranges::count(missing, 0) == DCTSIZE2; });
    }

    /// For one that starts at a restart marker: it reads this first, which must outlive it. The markers then
    /// count from another number, so their order is the caller's to check.
    void enterWith(const QByteArray& header) {
        next_input_byte = bytesOf(header);
        bytes_in_buffer = header.size();
        resync_to_restart = [](j_decompress_ptr from, int expected) -> boolean {
            if (from->unread_marker < JPEG_RST0 || from->unread_marker >= JPEG_RST0 + 8)
                return jpeg_resync_to_restart(from, expected);
            from->unread_marker = 0;
            return TRUE;
        };
    }

    std::int64_t position() const { return offset_ - std::int64_t(bytes_in_buffer); }
    bool hitEnd() const { return hitEnd_; }
    /// Bytes that are no marker have followed the last scan, up to here.
    std::optional<std::int64_t> trailer() const {
        return hasTrailer_ ? std::optional(position() - 2) : std::nullopt;
    }

    JpegErrors errors;
    jpeg_decompress_struct info{};

private:
    boolean refill() {
        next_input_byte = buffer_.data();
        bytes_in_buffer = source_.readSome(offset_, buffer_.data(),
                                           std::clamp<std::int64_t>(end_ - offset_, 0, std::ssize(buffer_)));
        offset_ += std::int64_t(bytes_in_buffer);
        if (bytes_in_buffer == 0) {
            // Huffman decoding reads ahead, and complains by itself if it needs what is missing.
            hitEnd_ = true;
            if (info.input_scan_number == 0 || info.arith_code)
                WARNMS(&info, JWRN_JPEG_EOF);
            buffer_[0] = 0xff;
            buffer_[1] = JPEG_EOI;
            bytes_in_buffer = 2;
        }
        return TRUE;
    }

    void skip(long count) {
        const std::size_t buffered = std::min<std::size_t>(std::max(count, 0L), bytes_in_buffer);
        next_input_byte += buffered;
        bytes_in_buffer -= buffered;
        offset_ += std::max(count, 0L) - std::int64_t(buffered);
    }

    bool warningIsDamage() {
        if (salvaging_)
            return false;
        switch (errors.msg_code) {
        case JWRN_ADOBE_XFORM:
        case JWRN_JFIF_MAJOR:
        case JWRN_NOT_SEQUENTIAL:
        case JWRN_BOGUS_ICC: return false;
        case JWRN_EXTRANEOUS_DATA:
            if (hitEnd_ || info.input_scan_number == 0 || followsPadding(errors.msg_parm.i[0]))
                return false;
            // Before the marker that ends the picture, they are what decoding has missed.
            hasTrailer_ = hasReadAllScans() && errors.msg_parm.i[1] != JPEG_EOI;
            return true;
        default: return true;
        }
    }

    /// Some cameras pad their scans with zeros. Other bytes left over mean that decoding lost its way.
    bool followsPadding(int count) const {
        std::array<std::uint8_t, 64> bytes{};
        count = std::clamp(count, 0, int(bytes.size()));
        source_.readSome(position() - count, bytes.data(), count);
        return bytes == decltype(bytes){};
    }

    const InputFile& source_;
    bool salvaging_;
    std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(1 << 16);
    std::int64_t offset_;
    std::int64_t end_;
    bool hitEnd_ = false;
    bool hasTrailer_ = false;
};

/// Reads the picture that starts there with `pass`, which gets it before its header is read. Phones write
/// panoramas without the marker that ends a picture, and with data of their own behind it; the pass then runs
/// again, up to that.
inline void readWholeJpeg(const InputFile& source, std::int64_t start, std::int64_t end, DecodeTarget& canvas,
                          const std::function<void(Decompressor&)>& pass) {
    Decompressor jpeg(source, start, end, canvas.salvaging);
    // A progressive file is read whole before its first row comes out.
    struct Monitor : jpeg_progress_mgr {
        const DecodeTarget* canvas;
    } monitor{{.progress_monitor =
                   [](j_common_ptr from) {
                       if (static_cast<Monitor*>(from->progress)->canvas->stopRequested())
                           from->err->error_exit(from);
                   }},
              &canvas};
    jpeg.info.progress = &monitor;
    try {
        pass(jpeg);
        const bool isWhole = jpeg.hasReadAllScans();
        jpeg.errors.guard([&] { jpeg_finish_decompress(&jpeg.info); });
        if (jpeg.hitEnd() && !isWhole && !canvas.salvaging)
            throw Damaged::cutShort();
    } catch (const Damaged&) {
        canvas.advance(0);
        if (const auto trailer = jpeg.trailer(); trailer && *trailer < end)
            return readWholeJpeg(source, start, *trailer, canvas, pass);
        if (jpeg.hitEnd())
            throw Damaged::cutShort();
        throw;
    }
    if (jpeg.hitEnd() && !canvas.salvaging)
        canvas.remarks << Text::tr("It lacks the marker that ends a JPEG, but has all its pixels.");
}

} // namespace texelview::io
