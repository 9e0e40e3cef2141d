#include "metrics/surveyor.h"

#include "metrics/pixel_errors/pixel_errors.h"
#include "texel/error.h"

#include <cmath>

namespace texel::detail {
namespace {

Encoding numbersOf(const Format& format, bool isUnscaled) {
    return {format.depth, TransferCurve::linear(), false, format.channels, format.isData(), isUnscaled};
}

MeasuredImage asSrgb(const SurfaceData& image) {
    const Format& format = image.format;
    const bool isSrgb = format.isData() || (!format.storesLight() && format.space == ColorSpace{});
    Encoding encoding = numbersOf(format, false);
    if (!isSrgb && !format.storesLight())
        encoding.curve = format.space.curve;
    return {image.plane.get(), encoding, isSrgb, format.premultiplied, toColorMatrix(format.space.toSrgb)};
}

bool meanTheSame(const Format& a, const Format& b) {
    return a.storesLight() == b.storesLight() && a.space == b.space && a.premultiplied == b.premultiplied;
}

/// B in A's space and light, as floats with 1 for white: a mix that takes nothing of A.
PlanePtr convertedToMatch(const SurfaceData& a, const SurfaceData& b, Queue& queue) {
    Pass pass{Pointwise{.mix = {{0, 1}}}, a.plane->size};
    pass.in = encodingOf(a.format);
    pass.out.curve = pass.in.curve;
    pass.out.straight = pass.in.straight;
    Operand& second = pass.operands.emplace_back();
    second.encoding = encodingOf(b.format);
    second.matrix = conversion(b.format.space, a.format.space);
    return queue.run(pass, *a.plane, {&b.plane, 1});
}

} // namespace

Surveyor::Surveyor(Engine engine, Surface a, Surface b, MeasureOptions options)
    : engine_(std::move(engine)), a_(std::move(a)), b_(std::move(b)), options_(std::move(options)) {
    if (a_.size() != b_.size())
        throw Error("the sizes differ: " + toString(a_.size()) + " and " + toString(b_.size()));
    region_ = checkedRegion(options_.region.value_or(Rect::of(a_.size())), a_.size());
}

Findings Surveyor::run(const Survey& survey, Reading reading, bool wantsMap) {
    const SurfaceData& a = Access::data(engine_, a_);
    const SurfaceData& b = Access::data(engine_, b_);
    const auto queue = Access::backend(engine_).begin(options_.stop);
    const bool agree = meanTheSame(a.format, b.format);
    if (reading == Reading::EncodedSrgb) {
        const float noiseFloor = agree && a.format.depth == b.format.depth ? 0 : 4e-6F;
        return queue->survey(survey, {asSrgb(a), asSrgb(b), region_, noiseFloor}, wantsMap);
    }
    const PlanePtr second = agree || holdsData() ? b.plane : convertedToMatch(a, b, *queue);
    const Format stored = second == b.plane ? b.format : second->storage();
    const double scale = holdsData() ? 1 : traitsOf(a.format.depth).white / traitsOf(stored.depth).white;
    return queue->survey(survey,
                         {{a.plane.get(), numbersOf(a.format, true), true},
                          {.plane = second.get(),
                           .encoding = numbersOf(stored, true),
                           .needsNoConversion = true,
                           .scale = float(scale)},
                          region_},
                         wantsMap);
}

const PixelErrors& Surveyor::errors() {
    if (errors_)
        return *errors_;
    using enum PixelErrorSurvey::Sum;
    const auto [sums, largest, places] = totals(PixelErrorSurvey(false));
    errors_ = {0,
               largest,
               std::int64_t(sums[Differing]),
               std::int64_t(sums[NonFinite]),
               sums[Transparent] > 0 && !holdsData(),
               sums[OutOfRange] > 0};
    errors_->psnr = 10 * std::log10(double(size().pixels()) * srgbLanes() / sums[SquaredError]);
    return *errors_;
}

int Surveyor::srgbLanes() {
    if (holdsData())
        return channels() == 1 ? 3 : channels();
    const bool mayBeTransparent = a_.format().mayBeTransparent() || b_.format().mayBeTransparent();
    return (mayBeTransparent || errors_) && errors().hasTransparency ? 4 : 3;
}

math::Rgba Surveyor::channelWeights() const {
    const int count = channels();
    const bool hasAlpha = a_.format().mayBeTransparent() || b_.format().mayBeTransparent();
    const math::Rgba used = holdsData() ? math::Rgba{1, float(count > 1), float(count > 2), float(count > 3)}
                                        : math::Rgba{1, float(count > 2), float(count > 2), float(hasAlpha)};
    return used * (1 / (used.r + used.g + used.b + used.a));
}

} // namespace texel::detail
