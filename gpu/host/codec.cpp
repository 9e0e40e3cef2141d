#include "host/codec.h"

#include "core/recent_cache.h"

#include <bit>
#include <cmath>

namespace texel::host {
namespace {

using detail::Encoding;
using detail::RecentCache;

constexpr std::size_t curvesKept = 8;

/// One table of `size` entries for each channel that has a curve of its own.
template <typename Entry, typename Function>
std::shared_ptr<const void> channelTables(const TransferCurve& curve, int size, const Entry* (&tables)[3],
                                          Function entry) {
    // Each caller's lambda has its own type, and so its own cache.
    static RecentCache<TransferCurve, std::vector<Entry>> cache(curvesKept);
    const int channels = curve.tables() ? 3 : 1;
    const auto storage = cache.get(curve, [&] {
        std::vector<Entry> values(std::size_t(channels) * size);
        for (int i = 0; i < channels * size; ++i)
            values[i] = Entry(entry(i % size, i / size));
        return values;
    });
    for (int channel = 0; channel < 3; ++channel)
        tables[channel] = storage->data() + channel % channels * size;
    return storage;
}

/// The light at which an entry of a LightIndex starts.
double lightAt(int index, int octaves, int bits) {
    return std::bit_cast<float>((index + ((127 - octaves) << bits)) << (23 - bits));
}

constexpr auto alpha8 = [] {
    std::array<float, 256> table{};
    for (int level = 0; level < 256; ++level)
        table[level] = float(level) / 255;
    return table;
}();

} // namespace

Decoder::Decoder(const Encoding& encoding) : decode_(rowKernels().decode[int(encoding.depth)]) {
    tables_.straight = encoding.straight;
    tables_.alpha8 = alpha8.data();
    const TransferCurve& curve = encoding.curve;
    if (encoding.depth == Depth::U8)
        storage_ = channelTables(curve, 256, tables_.light, [&](int level, int channel) {
            return curve.toLinear(level / 255.0, channel);
        });
    else if (encoding.depth == Depth::U16)
        storage_ = channelTables(curve, 65536, tables_.light, [&](int level, int channel) {
            return curve.toLinear(level / 65535.0, channel);
        });
}

Encoder::Encoder(const Encoding& encoding) : encode_(rowKernels().encode[int(encoding.depth)]) {
    tables_.straight = encoding.straight;
    const TransferCurve& curve = encoding.curve;
    if (curve == TransferCurve::linear())
        return;
    if (encoding.depth == Depth::U8) {
        constexpr int octaves = LightIndex::octaves8;
        constexpr int bits = LightIndex::bits8;
        storage_ = channelTables(curve, (octaves << bits) + 1, tables_.levels8, [&](int index, int channel) {
            const double middle = (lightAt(index, octaves, bits) + lightAt(index + 1, octaves, bits)) / 2;
            return std::clamp(curve.toEncoded(middle, channel), 0.0, 1.0) * 255 + 0.5;
        });
    } else if (encoding.depth == Depth::U16) {
        constexpr int octaves = LightIndex::octaves16;
        constexpr int bits = LightIndex::bits16;
        storage_ = channelTables(curve, (octaves << bits) + 2, tables_.levels16, [&](int index, int channel) {
            const double light = index == 0 ? 0 : lightAt(index, octaves, bits);
            return std::clamp(curve.toEncoded(light, channel), 0.0, 1.0) * 65535 + 0.5;
        });
    }
}

} // namespace texel::host
