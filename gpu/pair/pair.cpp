#include "texel/pair.h"
#include "plan/backend.h"
#include <algorithm>

#include "metrics/against_picture.h"
#include "pair/layouts.h"
#include "texel/error.h"
#include "texel/parallel.h"

#include <cmath>
#include <cstring>
#include <texel/statistics.h>

namespace texel {

using namespace detail;

namespace {

bool isBlack(const Image& mask, int x, int y) {
    const Format& format = mask.format();
    const bool hasAlpha = format.isAlpha(format.channels - 1);
    bool isLit = false;
    for (int c = 0; c < format.channels - hasAlpha; ++c)
        isLit |= mask.number(x, y, c) != 0;
    return !isLit || (hasAlpha && mask.number(x, y, format.channels - 1) == 0);
}

/// See MeasureOptions::counted. The mask lies at its origin.
Image countedPixels(Size size, Rect overlap, const Image& mask) {
    Image counted = blackImage(
        size, {.depth = Depth::U8, .hasAlpha = false, .channels = 1, .meaning = SampleMeaning::Data}, false);
    const Rect masked = placeOf(mask);
    parallelFor(overlap.height, [&](int row, int) {
        const int y = overlap.y + row;
        for (int x = overlap.x; x < overlap.right(); ++x)
            if (!masked.contains({x, y}) || isBlack(mask, x - masked.x, y - masked.y))
                counted.row<std::uint8_t>(y)[x] = 255;
    });
    return std::move(counted).frozen();
}

/// `base` with the pixels of `image` in the overlap, as far as they count.
Surface overlaid(const Engine& engine, Image base, const Image& image, Point shift, Rect overlap,
                 const Image& counted) {
    const std::ptrdiff_t bytes = base.format().pixelBytes();
    parallelFor(overlap.height, [&](int row, int) {
        const int y = overlap.y + row;
        for (int x = overlap.x; x < overlap.right(); ++x)
            if (!counted || counted.row<std::uint8_t>(y)[x] != 0)
                std::memcpy(base.row(y) + x * bytes, image.row(y + shift.y) + (x + shift.x) * bytes, bytes);
    });
    return engine.upload(std::move(base).frozen());
}

/// Puts both on their canvas, and gives the part of it that they span.
Rect placeBoth(const Engine& engine, std::array<Surface, 2>& images, const std::array<Windows, 2>& windows,
               std::optional<Rect> canvas) {
    const std::optional<Rect> own = sharedCanvas(windows);
    canvas = !windows[0].sharesDisplayWith(windows[1]) ? std::nullopt : canvas ? canvas : own;
    for (const int side : {0, 1})
        images[side] = placedOn(engine, images[side], windows[side].data, canvas);
    const Rect box = own.value_or(windows[0].data);
    return canvas && images[0].size() == canvas->size()
               ? Rect{box.x - canvas->x, box.y - canvas->y, box.width, box.height}
               : Rect::of(images[0].size());
}

Image maskFor(const PairOptions& options, Size size, Rect spanned) {
    const Image& mask = options.mask;
    if (mask && mask.size() != size && mask.size() != spanned.size())
        throw Error("the mask " + (options.maskName.empty() ? "" : options.maskName + ' ') + "is " +
                    toString(mask.size()) + ", and the images are " + toString(size));
    return mask.withOrigin(mask.size() == size ? Point{} : Point{spanned.x, spanned.y});
}

} // namespace

std::optional<Rect> sharedCanvas(std::span<const Windows> all) {
    std::optional<Rect> canvas;
    for (const Windows& each : all) {
        if (!each.sharesDisplayWith(all[0]) || each.data == all[0].data)
            continue;
        // OpenEXR keeps coordinates within half of an int's range.
        const Rect box = canvas.value_or(all[0].data);
        const Point corner{std::min(box.x, each.data.x), std::min(box.y, each.data.y)};
        canvas = {corner.x, corner.y, std::max(box.right(), each.data.right()) - corner.x,
                  std::max(box.bottom(), each.data.bottom()) - corner.y};
    }
    return canvas;
}

Surface placedOn(const Engine& engine, const Surface& image, Rect canvas) {
    Image whole = blackImage(checkedSize(canvas.width, canvas.height), image.format(), false);
    whole.paste(engine.download(image), {image.origin().x - canvas.x, image.origin().y - canvas.y});
    return engine.upload(std::move(whole).frozen().withOrigin({canvas.x, canvas.y}));
}

Surface placedOn(const Engine& engine, const Surface& image, Rect data, std::optional<Rect> canvas) {
    return canvas && canvas != data && placeOf(image) == data ? placedOn(engine, image, *canvas) : image;
}

Pair::Pair(Engine engine, const PairSide& a, const PairSide& b, const PairOptions& options)
    : engine_(std::move(engine)), images_{a.image, b.image} {
    const Rect spanned = placeBoth(engine_, images_, {a.windows, b.windows}, options.canvas);
    const Size size = images_[0].size();
    if (options.resizesB && images_[1].size() != size) {
        resizedFrom_ = images_[1].size();
        const Step resize = makeStep(StepKind::Resize, {double(size.width), double(size.height)});
        const Format own = images_[1].format();
        images_[1] = engine_.run(images_[1], {&resize, 1}, {.stop = options.stop});
        images_[1] = own.lumaRange ? withFormat(engine_, images_[1], own) : images_[1];
    }
    if (mismatch() != Mismatch::None)
        return;
    if (images_[0].format().lumaRange && images_[1].format().lumaRange) {
        images_ = inLikeLevels(engine_, images_);
        range_ = images_[0].format().declaredRange;
    } else if (const int side = images_[1].format().isData(); images_[0].format().isData() != bool(side)) {
        const auto [picture, range] =
            asPictureLike(engine_, images_[side], images_[1 - side], options.range, options.stop);
        images_[side] = picture;
        range_ = range;
        unitOfA_ = side == 0 ? range.span() / picture.format().white() : 1;
    } else if (side == 1) {
        range_ = options.range;
    }
    if (options.aligns) {
        const auto part = [&](int side) { return engine_.download(images_[side]).part(spanned); };
        shift_ = options.knownShift ? *options.knownShift : findShift(part(0), part(1), options.stop);
    }
    if (a.luma && b.luma) {
        PairOptions alike = options;
        alike.knownShift = shift_;
        luma_ = std::make_shared<const Pair>(engine_, PairSide{a.luma, a.windows},
                                             PairSide{b.luma, b.windows}, alike);
    }
    const auto [dx, dy] = shift_.value_or(Point{});
    const Rect overlap =
        intersection(spanned, {spanned.x - dx, spanned.y - dy, spanned.width, spanned.height});
    if (options.mask || overlap != spanned) {
        const Image counted = countedPixels(size, overlap, maskFor(options, size, spanned));
        if (!images_[0].format().isData())
            layOver(overlap, counted);
        else if (overlap != spanned)
            images_[1] = overlaid(engine_, blackImage(size, images_[1].format(), false),
                                  engine_.download(images_[1]), {dx, dy}, overlap, {});
        counted_ = engine_.upload(counted);
        hasMask_ = bool(options.mask);
    }
    if (options.maskOnEngine)
        leaveOut(options.maskOnEngine, options.stop);

    const int border = options.border;
    const Rect inner{overlap.x + border, overlap.y + border, overlap.width - 2 * border,
                     overlap.height - 2 * border};
    if (inner.empty())
        throw Error("a border of " + std::to_string(border) + " leaves nothing of " +
                    toString(overlap.size()));
    if (inner.size() != size)
        region_ = inner;
    if (hasMask_ && unmaskedPixels(inner) == 0)
        throw Error("the mask " + (options.maskName.empty() ? "" : options.maskName + ' ') +
                    "covers everything, so nothing is left to measure");
}

std::int64_t Pair::unmaskedPixels(Rect region) const {
    const double share = hasMask_ ? statistics(engine_, counted_, {.region = region})[0].mean / 255 : 1;
    return std::llround(share * double(region.size().pixels()));
}

/// B moved onto A within the overlap, with A's own pixels under the mask and all around.
void Pair::layOver(Rect overlap, const Image& counted) {
    aWasEncoded_ = !a().format().storesLight();
    const auto both = storedAlike(engine_, a(), b());
    const Point shift = shift_.value_or(Point{});
    Format format = both[1].format();
    format.hasAlpha |= both[0].format().hasAlpha;
    format.isGrey &= both[0].format().isGrey;
    if (traitsOf(format.depth).isFloat &&
        !(meanAlike(a().format(), format) && meanAlike(b().format(), format))) {
        // Black is the one value that all types share.
        const auto overBlack = [&](const Surface& image, Point by) {
            return overlaid(engine_, blackImage(image.size(), image.format(), true), engine_.download(image),
                            by, overlap, counted);
        };
        asStored_ = {overBlack(a(), {}), overBlack(b(), shift)};
        // Otherwise rounding alone could make a masked pixel differ.
        if (!meanAlike(a().format(), format))
            images_[0] = engine_.upload(both[0]);
    }
    images_[1] =
        overlaid(engine_, both[0].clone().withFormat(format).thawed(), both[1], shift, overlap, counted);
}

void Pair::leaveOut(const Surface& mask, const std::stop_token& stop) {
    using enum Renumbering::Kind;
    if (counted_ || mask.size() != a().size() || mask.format().channels != 1)
        throw Error("the mask must be the only one, and one channel of " + toString(a().size()));
    counted_ = renumbered(engine_, {Unmasked}, {mask}, countedFormat, stop);
    hasMask_ = true;
    if (a().format().isData())
        return;
    const auto over = [&](const Surface& under, const Surface& image) {
        return renumbered(engine_, {Chosen}, {image, under, counted_}, image.format(), stop);
    };
    if (!meanAlike(a().format(), b().format())) {
        const std::array floats{pictureAsFloats(engine_, a()), pictureAsFloats(engine_, b())};
        if (!meanAlike(floats[0].format(), floats[1].format()))
            return layOver(Rect::of(a().size()), engine_.download(counted_));
        // What counts is 0 under the mask, which is black in every type.
        asStored_ = {over(counted_, a()), over(counted_, b())};
        aWasEncoded_ = !a().format().storesLight();
        images_ = floats;
    }
    images_[1] = over(a(), b());
}

Mismatch Pair::mismatch() const {
    if (a().size() != b().size())
        return Mismatch::Sizes;
    return haveLikeChannels(a().format(), b().format()) ? Mismatch::None : Mismatch::Channels;
}

MeasureOptions Pair::narrowed(MeasureOptions options) const {
    options.region =
        options.region ? intersection(*options.region, region_.value_or(Rect::of(a().size()))) : region_;
    return options;
}

MeasureOptions Pair::withRules(MeasureOptions options) const {
    // Within the region, only a mask leaves anything out.
    options.counted = hasMask_ || (!options.region && a().format().isData()) ? counted_ : Surface{};
    options.range = range_ ? range_ : options.range;
    options.aWasEncoded = aWasEncoded_;
    return options;
}

Surface Pair::map(MapKind kind, const MeasureOptions& options) const {
    const auto isOfLuma = [kind](const MetricInfo& metric) {
        return metric.readsLuma &&
               std::ranges::count(metric.maps, mapCatalog()[int(kind)].name, &MapInfo::name) > 0;
    };
    if (luma_ && std::ranges::any_of(metricCatalog(), isOfLuma))
        return luma_->map(kind, options);
    return Measurer(engine_, a(), b(), withRules(options)).map(kind);
}

std::vector<Difference> Pair::differences(const MeasureOptions& options) const {
    return findDifferences(engine_, a(), b(), withRules(narrowed(options)));
}

Measures Pair::measure(const MetricList& metrics, MeasureOptions options) const {
    MetricList ofLuma = luma_ ? metrics : MetricList();
    std::erase_if(ofLuma, [](const MetricInfo* metric) { return !metric->readsLuma; });
    const Measures inLuma = ofLuma.empty() ? Measures{} : luma_->measure(ofLuma, options);

    options = withRules(narrowed(options));
    const Rect region = options.region.value_or(Rect::of(a().size()));
    const std::int64_t pixels = region.empty() ? 0 : unmaskedPixels(region);
    if (pixels == 0)
        throw Error("the region holds no pixel that counts");
    Measurer measurer(engine_, a(), b(), options);
    Measures measures{.errors = measurer.errors(),
                      .pixels = pixels,
                      .range = a().format().lumaRange ? std::nullopt
                               : range_               ? range_
                                                      : measurer.range()};
    measures.missingPixels = pixels - measures.errors.countedPixels;
    std::optional<Measurer> stored;
    if (asStored_[0]) {
        // In one type, the rounding of the way there would count as a difference.
        const PixelErrors own = stored.emplace(engine_, asStored_[0], asStored_[1], options).errors();
        measures.errors.differingPixels = own.differingPixels;
        measures.errors = own.differingPixels == 0 ? own : measures.errors;
    }
    const bool isIdentical = measures.errors.differingPixels == 0;
    const auto valueOf = [&](const MetricInfo& metric) -> std::optional<double> {
        if (luma_ && metric.readsLuma)
            return inLuma[metric.key];
        // Identical pairs are the usual case in a test suite, and need no filtering.
        if (isIdentical && !metric.isInPython && !metric.readsMotion &&
            (!metric.readsStoredNumbers || measures.errors.countedPixels == 0) &&
            std::min(region.width, region.height) >= metric.leastSide)
            return metric.whenIdentical;
        measures.isClipped |= measurer.clips(metric.key);
        const bool isAsStored =
            stored && (metric.readsStoredNumbers || metric.notation == Notation::PixelCount);
        const std::optional<double> value = (isAsStored ? *stored : measurer).value(metric.key);
        return value ? std::optional(*value * std::pow(unitOfA_, metric.powerOfUnit)) : value;
    };
    for (const MetricInfo* metric : metrics) {
        try {
            measures.values.emplace_back(metric, valueOf(*metric));
        } catch (const MetricError& error) {
            measures.values.emplace_back(metric, std::nullopt);
            measures.failures[metric->key] = error.what();
        }
    }
    if (measures.errors.nonFinitePixels > 0)
        measures.nonFiniteAt = findDifferences(engine_, a(), b(), options).at(0).position;
    return measures;
}

} // namespace texel
