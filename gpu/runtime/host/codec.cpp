#include "runtime/host/codec.h"

#include "base/recent_cache.h"

namespace texel::host {
namespace {

using detail::Encoding;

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

} // namespace

RowDecoder::RowDecoder(const Encoding& encoding) : decode_(rowKernels().decode[int(encoding.depth)]) {
    tables_.straight = encoding.straight;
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

RowEncoder::RowEncoder(const Encoding& encoding)
    : encode_(rowKernels().encode[int(encoding.depth)]), encoding_(encoding) {
    if (!encoding.curve.tables() && encoding.curve != TransferCurve::linear())
        formula_ = formulaOf(encoding.curve, true);
}

void RowEncoder::operator()(Rgba* pixels, int count, void* stored) const {
    if (!encoding_.curve.tables())
        return encode_(pixels, count, {formula_ ? &*formula_ : nullptr, encoding_.straight}, stored);
    if (encoding_.straight)
        std::transform(pixels, pixels + count, pixels, [](Rgba p) { return math::unpremultiply(p); });
    applyCurve(encoding_.curve, true, {pixels, std::size_t(count)});
    encode_(pixels, count, {nullptr, false}, stored);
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
