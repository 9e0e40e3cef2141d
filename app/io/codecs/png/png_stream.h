#pragma once

#include "io/files/input_file.h"
#include "io/support/failure.h"

#include <QtEndian>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <memory>
#include <optional>
#include <span>

// PNG's container and compression. ISA-L inflates several times faster than the zlib under libpng.
namespace texelview::io::png {

constexpr QByteArrayView signature("\x89PNG\r\n\x1a\n", 8);

struct Chunk {
    /// Of the data, which the type precedes and the checksum follows.
    std::int64_t offset = 0;
    std::int64_t size = 0;
    /// Bytes at the start that are not part of the compressed stream.
    int prefix = 0;
};

inline bool hasCrc(const InputFile& source, const Chunk& chunk, std::uint32_t crc) {
    return qFromBigEndian<quint32>(source.bytes(chunk.offset + chunk.size, 4).constData()) == crc;
}

/// Nothing if its checksum is wrong.
inline std::optional<QByteArray> readChunk(const InputFile& source, const Chunk& chunk) {
    const QByteArray bytes = source.bytes(chunk.offset - 4, chunk.size + 4);
    return hasCrc(source, chunk, crc32_gzip_refl(0, bytesOf(bytes), bytes.size()))
               ? std::optional(bytes.mid(4))
               : std::nullopt;
}

/// Reads the zlib stream that runs through a list of chunks.
class Inflater {
public:
    Inflater(const InputFile& source, std::span<const Chunk> chunks) : source_(source), chunks_(chunks) {
        isal_inflate_init(state_.get());
        state_->crc_flag = ISAL_ZLIB;
    }

    /// Fewer bytes than asked for at the end of the stream or at damage, which finish() then reports.
    std::size_t read(std::uint8_t* out, std::size_t count) {
        state_->next_out = out;
        state_->avail_out = std::uint32_t(count);
        try {
            while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH && !damage_) {
                const int status = isal_inflate(state_.get());
                if (status != ISAL_DECOMP_OK)
                    throw Damaged(status == ISAL_INCORRECT_CHECKSUM ? "a checksum is wrong"
                                                                    : "its compressed data is corrupt");
                const bool starved = state_->avail_in == 0 && state_->avail_out > 0 &&
                                     state_->block_state != ISAL_BLOCK_FINISH;
                if (starved && !refill())
                    throw Damaged::cutShort();
            }
        } catch (const Damaged&) {
            damage_ = std::current_exception();
        }
        return count - state_->avail_out;
    }

    /// Verifies the checksums. Surplus data is harmless, and is not inflated.
    void finish() {
        std::uint8_t surplus = 0;
        read(&surplus, 1);
        if (damage_)
            std::rethrow_exception(damage_);
        while (refill()) {
        }
    }

private:
    bool refill() {
        if (!chunks_.empty() && position_ == chunks_.front().size + 4) {
            if (!hasCrc(source_, chunks_.front(), crc_))
                throw Damaged("a checksum is wrong");
            chunks_ = chunks_.subspan(1);
            position_ = crc_ = 0;
        }
        if (chunks_.empty())
            return false;
        const Chunk& chunk = chunks_.front();
        const std::size_t skip = position_ == 0 ? 4 + chunk.prefix : 0;
        input_.resize(std::min<std::int64_t>(chunk.size + 4 - position_, 1 << 18));
        const std::size_t count =
            source_.readSome(chunk.offset - 4 + position_, input_.data(), input_.size());
        if (count == 0 || count < skip)
            throw Damaged::cutShort();
        crc_ = crc32_gzip_refl(crc_, input_.data(), count);
        position_ += std::int64_t(count);
        state_->next_in = input_.data() + skip;
        state_->avail_in = std::uint32_t(count - skip);
        return true;
    }

    const InputFile& source_;
    std::span<const Chunk> chunks_;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
    std::vector<std::uint8_t> input_;
    /// In the first chunk, counted from its type.
    std::int64_t position_ = 0;
    std::uint32_t crc_ = 0;
    std::exception_ptr damage_;
};

} // namespace texelview::io::png
