#include "io/codecs/sweep.h"

#include "io/codecs/input_color.h"
#include "io/codecs/upright.h"
#include "io/support/parallel.h"
#include "io/support/relay.h"

#include <texel/parallel.h>

#include <atomic>

namespace texelview::io {

namespace {

/// A frame's rows in bands, on their way from a decoder to whoever takes them.
class BandCarrier {
public:
    BandCarrier(const Header& header, const ReadOptions& options,
                const std::function<void(const texel::Image&)>& take)
        : header_(header), options_(options), take_(take), color_(header, options.takenAs),
          // About a megabyte, which stays in the cache between decoding and taking.
          rows_(32 * std::max((1 << 13) / header.size.width, 1)),
          count_((header.size.height + rows_ - 1) / rows_), buffers_(relaySlots()), isTaken_(count_) {}

    /// One thread decodes, and the others do the rest.
    void inOneSweep(const NextRows& next) {
        relay(
            count_, [&](int band, int slot) { decode(next, band, slot); },
            [&](int band, int slot) { deliver(band, slot); });
    }

    /// Each thread decodes a part, and does the rest for it. False if that cannot be done, or met damage.
    bool inParts(ImageDecoder& decoder, DecodeTarget& canvas) {
        // With colour to convert or bands to turn, decoding is the lesser work, and one sweep holds less.
        if (color_.isConverted() || header_.orientation >= 5)
            return false;
        // Each part that is under way takes memory of whoever joins the bands.
        constexpr int mostThreads = 4;
        const int threads = std::min(threadCount(), mostThreads);
        const int parts = std::min(4 * threads, header_.size.height / std::max(256, 2 * rows_));
        const PartSweeper sweeper = threads > 1 && parts > 1 ? decoder.partSweeper(canvas) : nullptr;
        if (!sweeper)
            return false;
        // They get shorter, so that the threads finish together. Each has one band or more.
        const auto startOf = [&](int part) {
            const int left = parts - part;
            return count_ - left - (count_ - parts) * left * left / (parts * parts);
        };
        const auto sweepPart = [&](int part, int slot) {
            const int first = startOf(part);
            const int end = startOf(part + 1);
            sweeper(first * rows_, std::min(end * rows_, header_.size.height), [&](const NextRows& next) {
                for (int band = first; band < end; ++band) {
                    decode(next, band, slot);
                    deliver(band, slot);
                }
            });
        };
        try {
            texel::parallelFor(parts, sweepPart, threads);
            return true;
        } catch (const Damaged&) {
            return false;
        }
    }

private:
    texel::Image pixelsOf(int band, int slot) {
        const texel::Size size = header_.size;
        if (!buffers_[slot])
            buffers_[slot] = texel::Image({size.width, rows_}, {.depth = header_.depth,
                                                                .hasAlpha = header_.hasAlpha,
                                                                .channels = header_.channels.value_or(4)});
        return buffers_[slot].part({0, 0, size.width, std::min(rows_, size.height - band * rows_)});
    }

    void decode(const NextRows& next, int band, int slot) {
        texel::Image pixels = pixelsOf(band, slot);
        next(pixels);
    }

    void deliver(int band, int slot) {
        // A decoder that starts over gives the same rows again.
        if (isTaken_[band])
            return;
        DecodeTarget canvas(options_);
        canvas.image = pixelsOf(band, slot);
        take_(uprightBand(color_.convert(canvas), band * rows_, header_.size.height, header_.orientation));
        isTaken_[band] = true;
    }

    const Header& header_;
    const ReadOptions& options_;
    const std::function<void(const texel::Image&)>& take_;
    InputColor color_;
    int rows_;
    int count_;
    std::vector<texel::Image> buffers_;
    std::vector<std::atomic<bool>> isTaken_;
};

} // namespace

QStringList sweepInBands(ImageDecoder& decoder, const ReadOptions& options,
                         const std::function<void(const texel::Image&)>& take) {
    BandCarrier carrier(decoder.header(), options, take);
    DecodeTarget canvas(options);
    canvas.advance(0);
    if (!carrier.inParts(decoder, canvas))
        decoder.decodeInSweep(canvas, [&](const NextRows& next) { carrier.inOneSweep(next); });
    return canvas.remarks;
}

} // namespace texelview::io
