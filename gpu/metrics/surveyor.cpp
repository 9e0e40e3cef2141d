#include "metrics/surveyor.h"

#include "metrics/against_picture.h"
#include "metrics/pixel_errors/pixel_errors.h"
#include "texel/error.h"

#include <bit>
#include <utility>

namespace texel::detail {
namespace {

MeasuredImage asEncoded(const SurfaceData& image, bool keepsSpace) {
    const Format& format = image.format;
    const bool isReady =
        format.isData() || (!format.storesLight() && (keepsSpace || format.space == ColorSpace{}));
    Encoding encoding{format.depth, TransferCurve::linear(), false, format.channels, format.isData()};
    if (!isReady && !format.storesLight())
        encoding.curve = format.space.curve;
    return {image.plane.get(),
            encoding,
            isReady,
            format.premultiplied,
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

Comparison inEncoding(const SurfaceData& a, const SurfaceData& b, Rect region, bool keepsSpace) {
    const bool agree = a.format.depth == b.format.depth && meanTheSame(a.format, b.format);
    Comparison comparison{asEncoded(a, keepsSpace), asEncoded(b, keepsSpace), region};
    // Without a conversion, a level may still be a float's fraction only to the last bit.
    const bool isConverted = !comparison.a.needsNoConversion || !comparison.b.needsNoConversion;
    const bool hasFloats = traitsOf(a.format.depth).isFloat || traitsOf(b.format.depth).isFloat;
    comparison.noiseFloor = agree ? 0 : hasFloats && !isConverted ? 2e-7F : 4e-6F;
    const bool isLevels = !traitsOf(a.format.depth).isFloat && fitsFloats(a.format);
    comparison.needsStoredCheck =
        agree && a.format.channels == b.format.channels && (isConverted || !isLevels);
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
      lane_(lane), counted_(options_.counted), whiteOfA_(a_.format().white()) {
    if (a_.size() != b_.size())
        throw Error("the sizes differ: " + toString(a_.size()) + " and " + toString(b_.size()));
    if (!haveLikeChannels(a_.format(), b_.format()))
        throw Error("the channels differ: " + std::to_string(a_.format().ownChannels().size()) + " and " +
                    std::to_string(b_.format().ownChannels().size()));
    region_ = checkedRegion(options_.region.value_or(Rect::of(a_.size())), a_.size());
    if (counted_ && (counted_.size() != a_.size() || counted_.format().pixelBytes() != 1))
        throw Error("what counts must be given as one byte for each pixel");
    if (options_.range && !(options_.range->span() > 0))
        throw Error("a range must rise");
    if (a_.format().isData() != b_.format().isData()) {
        const bool dataIsA = a_.format().isData();
        Surface& data = dataIsA ? a_ : b_;
        const auto [picture, range] =
            asPictureLike(engine_, data, dataIsA ? b_ : a_, options_.range, options_.stop);
        data = picture;
        options_.range = range;
        whiteOfA_ = dataIsA ? range.span() : whiteOfA_;
    } else if (!holdsData()) {
        options_.range.reset();
    }
}

Surveyor Surveyor::whole() const {
    if (!engine_.needsTiles(a_.size()))
        return *this;
    const auto onCpu = [this](const Surface& image) {
        return image ? Engine::cpu().upload(engine_.download(image).frozen()) : image;
    };
    MeasureOptions options = options_;
    for (Surface* image : {&options.counted, &options.before, &options.after})
        *image = onCpu(*image);
    return {Engine::cpu(), onCpu(a_), onCpu(b_), options};
}

Surveyor Surveyor::against(const Surface& other) const {
    return {engine_, a_, other, options_, lane_};
}

std::optional<Interval> Surveyor::range() {
    if (holdsData() && !options_.range)
        options_.range = ValueCensus(engine_, a_, options_.stop).range();
    return options_.range;
}

bool Surveyor::shareEncoding() const {
    return !a_.format().storesLight() && !b_.format().storesLight() && a_.format().space == b_.format().space;
}

const std::array<Surface, 2>& Surveyor::normalised(Reading reading) {
    using enum Renumbering::Kind;
    Format floats = mapFormat;
    floats.channels = a_.format().channels;
    const Interval ends = *range();
    for (int side = 0; side < 2 && !normalised_[1]; ++side) {
        std::vector inputs{side == 0 ? a_ : b_};
        if (leavesOut())
            inputs.push_back(counted_);
        const Format& format = inputs[0].format();
        const bool isReady =
            !leavesOut() && fitsFloats(format) && ends == Interval{0, format.white()} && farthest_ < 1e15;
        normalised_[side] =
            isReady ? inputs[0]
                    : renumbered(engine_, {.kind = Normalised, .unit = {ends.low, 1 / ends.span()}}, inputs,
                                 floats, options_.stop);
    }
    const bool folds = reading == Reading::Displayed && farthest_ > 0.75;
    for (Surface& each : normalised_)
        if (const double white = each.format().white();
            white != 1 && (folds || reading == Reading::Fractions))
            each = renumbered(engine_, {.kind = Normalised, .unit = {0, 1 / white}}, {each}, floats,
                              options_.stop);
    if (!folds)
        return normalised_;
    if (!folded_[0]) {
        folded_ = {normalised_[0],
                   renumbered(engine_, {Folded}, {normalised_[1], normalised_[0]}, floats, options_.stop)};
    }
    return folded_;
}

Findings Surveyor::run(const Survey& survey, Reading reading, bool wantsMap, Rect region) {
    const bool isEncoded = reading != Reading::StoredUnits && reading != Reading::Light;
    const std::array images = isEncoded && holdsData() ? normalised(reading) : std::array{a_, b_};
    const SurfaceData& a = Access::data(engine_, images[0]);
    const SurfaceData& b = Access::data(engine_, images[1]);
    const auto queue = Access::backend(engine_).begin(options_.stop, lane_);
    const auto surveyed = [&](Comparison comparison) {
        comparison.counted = counted_ ? Access::data(engine_, counted_).plane.get() : nullptr;
        if (const std::optional<Interval>& ends = options_.range)
            comparison.unit = {ends->low, 1 / ends->span()};
        return queue->survey(survey, comparison, wantsMap);
    };
    if (isEncoded)
        return surveyed(inEncoding(a, b, region, reading == Reading::Encoded && shareEncoding()));

    const auto numbers = [&](const SurfaceData& image, PlanePtr& converted) {
        const Format& format = image.format;
        const bool isLight = format.storesLight() && (format.premultiplied || !format.mayBeTransparent()) &&
                             format.space.toSrgb == a.format.space.toSrgb;
        if (holdsData() || (reading == Reading::Light && isLight))
            return asNumbers(*image.plane, format);
        const double white = reading == Reading::Light ? 1 : whiteOfA_;
        if (reading == Reading::StoredUnits && meanTheSame(a.format, format))
            return asNumbers(*image.plane, format, white / format.white());
        converted = convertedToMatch(a, image, reading, *queue);
        return asNumbers(*converted, converted->storage(), white);
    };
    std::array<PlanePtr, 2> converted;
    return surveyed({numbers(a, converted[0]), numbers(b, converted[1]), region});
}

Findings Surveyor::pixelErrors(const PixelErrorSurvey& survey, bool wantsMap) {
    range();
    // Missing values differ too, so only the mask hides anything here.
    const Surface withMissing = std::exchange(counted_, options_.counted);
    Findings found = run(survey, holdsData() ? Reading::StoredUnits : Reading::Encoded, wantsMap, region_);
    counted_ = withMissing;
    return found;
}

const PixelErrors& Surveyor::errors() {
    if (errors_)
        return *errors_;
    using enum PixelErrorSurvey::Sum;
    const auto [sums, largest, places, maxima] = pixelErrors(PixelErrorSurvey(false), false).totals;
    farthest_ = maxima[0];
    errors_ = {0,
               largest,
               std::int64_t(sums[Differing]),
               std::int64_t(sums[NonFinite]),
               sums[Transparent] > 0 && mayBeTransparent(),
               holdsData() ? std::int64_t(sums[CountedPixels]) : pixelsOutsideMask()};
    countedSamples_ = holdsData() ? sums[CountedSamples] : double(errors_->countedPixels) * srgbLanes();
    if (holdsData() && countedSamples_ < double(size().pixels()) * srgbLanes()) {
        std::vector inputs{a_, b_};
        if (counted_)
            inputs.push_back(counted_);
        counted_ = renumbered(engine_, {Renumbering::Kind::Counted}, inputs, countedFormat, options_.stop);
    }
    // The square of a tiny error is 0 in floats.
    errors_->psnr = 10 * std::log10(countedSamples_ / std::max(sums[SquaredError], largest * largest));
    return *errors_;
}

std::int64_t Surveyor::pixelsOutsideMask() const {
    const double share = counted_ ? statistics(engine_, counted_, {.region = region_})[0].mean / 255 : 1;
    return std::llround(share * double(size().pixels()));
}

bool Surveyor::leavesOut() {
    if (holdsData())
        errors();
    return bool(counted_);
}

double Surveyor::farthest(Reading reading) {
    const auto isLevels = [&](const Format& format) {
        const bool staysInItsSpace =
            (reading == Reading::Encoded && shareEncoding()) || format.space.toSrgb == identityMatrix;
        return !format.isData() && format.depth <= Depth::U16 && staysInItsSpace;
    };
    if (isLevels(a_.format()) && isLevels(b_.format()))
        return 0.5;
    if (reading != Reading::Encoded && !holdsData() && shareEncoding())
        return totals(PixelErrorSurvey(false)).maxima[0];
    errors();
    return farthest_;
}

double Surveyor::countedSamples(unsigned lanes) {
    return holdsData() && leavesOut() ? countedSamples_ : countedPixels() * std::popcount(lanes);
}

int Surveyor::srgbLanes() {
    if (holdsData())
        return a_.format().channels;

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
            lanes |= !format.isAlpha(channel) ? 1U << channel : withAlpha ? 8 : 0;
    return lanes;
}

} // namespace texel::detail
