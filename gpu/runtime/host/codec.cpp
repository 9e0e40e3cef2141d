#include "runtime/host/codec.h"

#include "base/depths.h"
#include "base/recent_cache.h"
#include "math/edge.h"
#include "runtime/host/host_plane.h"

namespace texel::host {
namespace {

using detail::Encoding;
using detail::withDepth;

constexpr auto alpha8 = [] {
    std::array<float, 256> table{};
    for (int level = 0; level < 256; ++level)
        table[level] = float(level) / 255;
    return table;
}();

Formula formulaOf(const TransferCurve& curve, bool encode) {
    const auto [gamma, scale, offset, slope, knee] = curve.parameters();
    if (!encode)
        return {float(knee), float(slope), float(scale), float(offset), float(gamma), 1, 0};
    return {float(knee * slope),   slope > 0 ? float(1 / slope) : 0, 1, 0, float(1 / gamma), float(1 / scale),
            float(-offset / scale)};
}

/// Calls `work` with the depth and the number of channels as types.
void withLayout(const Encoding& encoding, auto work) {
    withDepth(encoding.depth, [&](auto depth) {
        encoding.channels == 1   ? work(depth, std::integral_constant<int, 1>{})
        : encoding.channels == 2 ? work(depth, std::integral_constant<int, 2>{})
        : encoding.channels == 3 ? work(depth, std::integral_constant<int, 3>{})
                                 : work(depth, std::integral_constant<int, 4>{});
    });
}

template <Depth D, int Channels>
TEXEL_SHARED Rgba lanesAt(const std::byte* stored, float unit, bool isData) {
    constexpr int bytes = traitsOf(D).bytes;
    float values[4]{};
    TEXEL_UNROLL
    for (int c = 0; c < Channels; ++c) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, stored + c * bytes, bytes);
        values[c] = math::valueOfSample(D, bits) / unit;
    }
    return math::lanesOf(values, Channels, isData);
}

void writeSamples(const Encoding& encoding, const Rgba* pixels, int count, std::byte* stored) {
    const auto unit = float(encoding.unit());
    withLayout(encoding, [=, isData = encoding.isData](auto depth, auto channels) {
        constexpr int bytes = traitsOf(depth.value).bytes;
        for (int i = 0; i < count; ++i) {
            TEXEL_UNROLL
            for (int c = 0; c < channels.value; ++c) {
                const float value = math::channelOfLanes(pixels[i], c, channels, isData);
                const std::uint64_t bits = math::sampleOfValue(depth.value, bytes, value * unit);
                std::memcpy(stored + (std::size_t(i) * channels + c) * bytes, &bits, bytes);
            }
        }
    });
}

int kernelIndex(const Encoding& encoding) {
    return encoding.channels == 1 ? RowKernels::oneFloat : int(encoding.depth);
}

} // namespace

void readSamples(const Encoding& encoding, const std::byte* stored, int count, Rgba* out) {
    const auto unit = float(encoding.unit());
    withLayout(encoding, [=, isData = encoding.isData](auto depth, auto channels) {
        constexpr std::size_t bytes = traitsOf(depth.value).bytes * channels.value;
        for (int i = 0; i < count; ++i)
            out[i] = lanesAt<depth.value, channels.value>(stored + i * bytes, unit, isData);
    });
}

SampleReader::SampleReader(const Encoding& encoding)
    : unit_(float(encoding.unit())), isData_(encoding.isData) {
    withLayout(encoding, [this](auto depth, auto channels) { read_ = lanesAt<depth.value, channels.value>; });
}

RowDecoder::RowDecoder(const Encoding& encoding, bool keepsNonFinite)
    : encoding_(encoding), keepsNonFinite_(keepsNonFinite && traitsOf(encoding.depth).isFloat) {
    if (!encoding.hasOwnKernels() || keepsNonFinite_)
        return;
    decode_ = rowKernels().decode[kernelIndex(encoding)];
    tables_.straight = encoding.straight;
    tables_.isLinear = encoding.curve == TransferCurve::linear();
    tables_.alpha8 = alpha8.data();
    if (encoding.depth == Depth::F32)
        return;
    static detail::RecentCache<std::pair<TransferCurve, int>, std::vector<float>> cache(16);
    const int levels = encoding.depth == Depth::U8 ? 256 : 65536;
    const int channels = encoding.curve.tables() ? 3 : 1;
    storage_ = cache.get({encoding.curve, levels}, [&] {
        std::vector<float> light(std::size_t(channels) * levels);
        for (int i = 0; i < channels * levels; ++i)
            light[i] = float(encoding.curve.toLinear(i % levels / (levels - 1.0), i / levels));
        return light;
    });
    for (int channel = 0; channel < 3; ++channel)
        tables_.light[channel] = storage_->data() + channel % channels * levels;
}

void RowDecoder::decodeAnyLayout(const std::byte* stored, int count, Rgba* out, int outStride) const {
    constexpr int chunk = 256;
    std::array<Rgba, chunk + 1> pixels;
    const bool isCurved = encoding_.curve != TransferCurve::linear();
    const std::size_t pixelBytes = std::size_t(encoding_.channels) * traitsOf(encoding_.depth).bytes;
    for (int done = 0; done < count; done += chunk) {
        const std::span part(pixels.data(), std::min(chunk, count - done));
        readSamples(encoding_, stored + done * pixelBytes, int(part.size()), part.data());
        if (!keepsNonFinite_)
            std::ranges::transform(part, part.begin(), [](Rgba p) { return math::finitePart(p); });
        if (isCurved)
            applyCurve(encoding_.curve, false, part);
        for (const Rgba& pixel : part)
            *std::exchange(out, out + outStride) = encoding_.straight ? math::premultiply(pixel) : pixel;
    }
}

void RowDecoder::withEdges(const HostPlane& plane, int left, int right, int row, Edge edge, Rgba* out) const {
    const int y = math::edgeIndex(row, plane.size.height, edge);
    for (int column = left; column < right;) {
        const int x = math::edgeIndex(column, plane.size.width, edge);
        const bool forwards = x == column || edge == Edge::Wrap;
        const int count = forwards && x >= 0 ? std::min(right - column, plane.size.width - x) : 1;
        if (x < 0 || y < 0) {
            std::fill_n(out, count, Rgba{});
        } else {
            plane.prefetch(x, y + 6, count);
            (*this)(plane.at(x, y), count, out);
        }
        column += count;
        out += count;
    }
}

RowEncoder::RowEncoder(const Encoding& encoding) : encoding_(encoding) {
    if (encoding.hasOwnKernels())
        encode_ = rowKernels().encode[kernelIndex(encoding)];
    if (!encoding.curve.tables() && encoding.curve != TransferCurve::linear())
        formula_ = formulaOf(encoding.curve, true);
}

void RowEncoder::operator()(Rgba* pixels, int count, void* stored) const {
    if (encoding_.settlesAlpha)
        std::transform(pixels, pixels + count, pixels, [](Rgba p) { return math::settleAlpha(p); });
    if (encode_ && !encoding_.curve.tables())
        return encode_(pixels, count, {formula_ ? &*formula_ : nullptr, encoding_.straight}, stored);
    if (encoding_.straight)
        std::transform(pixels, pixels + count, pixels, [](Rgba p) { return math::unpremultiply(p); });
    if (formula_ || encoding_.curve.tables())
        applyCurve(encoding_.curve, true, {pixels, std::size_t(count)});
    if (encode_)
        encode_(pixels, count, {nullptr, false}, stored);
    else
        writeSamples(encoding_, pixels, count, static_cast<std::byte*>(stored));
}

void applyCurve(const TransferCurve& curve, bool encode, std::span<Rgba> pixels) {
    if (!curve.tables()) {
        *(pixels.data() + pixels.size()) = {};
        return rowKernels().applyFormula(pixels.data(), int(pixels.size()), formulaOf(curve, encode));
    }
    const auto function = encode ? &TransferCurve::toEncoded : &TransferCurve::toLinear;
    for (Rgba& p : pixels)
        p = {float((curve.*function)(p.r, 0)), float((curve.*function)(p.g, 1)),
             float((curve.*function)(p.b, 2)), p.a};
}

} // namespace texel::host
