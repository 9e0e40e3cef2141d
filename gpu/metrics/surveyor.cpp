#include "metrics/surveyor.h"

#include "metrics/pixel_errors/pixel_errors.h"
#include "texel/error.h"

#include <bit>

namespace texel::detail {
namespace {

MeasuredImage asSrgb(const SurfaceData& image, bool asData) {
    const Format& format = image.format;
    const bool isSrgb = asData || (!format.storesLight() && format.space == ColorSpace{});
    Encoding encoding{format.depth, TransferCurve::linear(), false, format.channels, asData};
    if (!isSrgb && !format.storesLight())
        encoding.curve = format.space.curve;
    return {image.plane.get(),
            encoding,
            isSrgb,
            format.premultiplied && !asData,
            toColorMatrix(format.space.toSrgb),
            math::numberRuleOf(format, 1 / format.white())};
}

MeasuredImage asNumbers(const Plane& plane, const Format& format, double scale = 1) {
    return {
        .plane = &plane,
        .encoding = {format.depth, TransferCurve::linear(), false, format.channels, format.isData(), true},
        .needsNoConversion = true,
        .numbers = math::numberRuleOf(format, scale)};
}

bool fitsFloats(const Format& format) {
    return traitsOf(format.depth).bytes <= 2 || format.depth == Depth::F32;
}

bool meanTheSame(const Format& a, const Format& b) {
    return a.storesLight() == b.storesLight() && a.space == b.space && a.premultiplied == b.premultiplied;
}

Comparison inSrgb(const SurfaceData& a, const SurfaceData& b, Rect region) {
    const bool isData = a.format.isData() || b.format.isData();
    const bool agree = a.format.depth == b.format.depth && (isData || meanTheSame(a.format, b.format));
    Comparison comparison{asSrgb(a, isData), asSrgb(b, isData), region};
    // Data is not converted, but a level may be a float's fraction only to the last bit.
    const auto isLevels = [](const Format& format) {
        return !traitsOf(format.depth).isFloat && fitsFloats(format);
    };
    comparison.noiseFloor = agree                                      ? 0
                            : !isData                                  ? 4e-6F
                            : isLevels(a.format) || isLevels(b.format) ? 2e-7F
                                                                       : 0;
    comparison.needsStoredCheck = agree && a.format.channels == b.format.channels &&
                                  a.format.isData() == b.format.isData() &&
                                  !(comparison.a.needsNoConversion && isLevels(a.format));
    comparison.isWideData = isData && !(fitsFloats(a.format) && fitsFloats(b.format));
    return comparison;
}

/// B in A's space, as floats with 1 for white: a mix that takes nothing of A.
PlanePtr convertedToMatch(const SurfaceData& a, const SurfaceData& b, Reading reading, Queue& queue) {
    Pass pass{Pointwise{.mix = {{0, 1}}}, a.plane->size};
    pass.in = encodingOf(a.format);
    if (reading == Reading::StoredUnits) {
        pass.out.curve = pass.in.curve;
        pass.out.straight = pass.in.straight;
    }
    Operand& second = pass.operands.emplace_back();
    second.encoding = encodingOf(b.format);
    second.matrix = conversion(b.format.space, a.format.space);
    return queue.run(pass, *a.plane, {&b.plane, 1});
}

} // namespace

Surveyor::Surveyor(Engine engine, Surface a, Surface b, MeasureOptions options, Lane lane)
    : engine_(std::move(engine)), a_(std::move(a)), b_(std::move(b)), options_(std::move(options)),
      lane_(lane) {
    if (a_.size() != b_.size())
        throw Error("the sizes differ: " + toString(a_.size()) + " and " + toString(b_.size()));
    if (!haveLikeChannels(a_.format(), b_.format()))
        throw Error("the channels differ: " + std::to_string(a_.format().ownChannels().size()) + " and " +
                    std::to_string(b_.format().ownChannels().size()));
    region_ = checkedRegion(options_.region.value_or(Rect::of(a_.size())), a_.size());
}

Findings Surveyor::run(const Survey& survey, Reading reading, bool wantsMap, Rect region) {
    const SurfaceData& a = Access::data(engine_, a_);
    const SurfaceData& b = Access::data(engine_, b_);
    const auto queue = Access::backend(engine_).begin(options_.stop, lane_);
    if (reading == Reading::EncodedSrgb)
        return queue->survey(survey, inSrgb(a, b, region), wantsMap);
    const auto numbers = [&](const SurfaceData& image, PlanePtr& converted) {
        const Format& format = image.format;
        const bool isLight = format.storesLight() && (format.premultiplied || !format.mayBeTransparent()) &&
                             format.space.toSrgb == a.format.space.toSrgb;
        if (holdsData() || (reading == Reading::Light && isLight))
            return asNumbers(*image.plane, format);
        const double white = reading == Reading::Light ? 1 : a.format.white();
        if (reading == Reading::StoredUnits && meanTheSame(a.format, format))
            return asNumbers(*image.plane, format, white / format.white());
        converted = convertedToMatch(a, image, reading, *queue);
        return asNumbers(*converted, converted->storage(), white);
    };
    std::array<PlanePtr, 2> converted;
    return queue->survey(survey, {numbers(a, converted[0]), numbers(b, converted[1]), region}, wantsMap);
}

const PixelErrors& Surveyor::errors() {
    if (errors_)
        return *errors_;
    using enum PixelErrorSurvey::Sum;
    const auto [sums, largest, places, maxima] = totals(PixelErrorSurvey(false));
    errors_ = {0,
               largest,
               std::int64_t(sums[Differing]),
               std::int64_t(sums[NonFinite]),
               sums[Transparent] > 0 && mayBeTransparent() && !holdsData(),
               sums[OutOfRange] > 0};
    // The square of a tiny error is 0 in floats.
    const double squared = std::max(sums[SquaredError], largest * largest);
    errors_->psnr = 10 * std::log10(double(size().pixels()) * srgbLanes() / squared);
    return *errors_;
}

int Surveyor::srgbLanes() {
    if (const int lanes = std::bit_width(ownLanes(true)); holdsData())
        return lanes == 1 ? 3 : lanes;

    if (!errors_ && mayBeTransparent()) {
        // Most images with transparency have some in any row, which saves looking at the rest.
        const Rect row{region_.x, region_.y + region_.height / 2, region_.width, 1};
        if (run(PixelErrorSurvey(false), Reading::EncodedSrgb, false, row)
                .totals.sums[PixelErrorSurvey::Transparent] > 0)
            return 4;
    }
    return mayBeTransparent() && errors().hasTransparency ? 4 : 3;
}

unsigned Surveyor::ownLanes(bool withAlpha) const {
    unsigned lanes = 0;
    for (const Format& format : {a_.format(), b_.format()})
        for (const int channel : format.ownChannels())
            lanes |= !format.isAlpha(channel) ? 1U << channel : withAlpha || holdsData() ? 8 : 0;
    return lanes;
}

} // namespace texel::detail
