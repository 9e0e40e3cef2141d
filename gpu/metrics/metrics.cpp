#include "texel/metrics.h"

#include "plan/backend.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace texel {

using namespace detail;

namespace {

MeasuredImage measured(const Engine& engine, const Surface& surface) {
    const SurfaceData& data = Access::data(engine, surface);
    const Format& format = data.format;
    const bool isFloat = format.depth == Depth::F32;
    const bool isSrgb = !isFloat && format.space == ColorSpace{};
    return {data.plane.get(), isSrgb, format.premultiplied,
            isSrgb || isFloat ? TransferCurve::linear() : format.space.curve,
            toColorMatrix(format.space.toSrgb)};
}

Comparison comparisonOf(const Engine& engine, const Surface& a, const Surface& b,
                        const MeasureOptions& options) {
    if (a.size() != b.size())
        throw Error("the sizes differ: " + toString(a.size()) + " and " + toString(b.size()));
    const Rect region = checkedRegion(options.region.value_or(Rect::of(a.size())), a.size());
    const bool alike = a.format().depth == b.format().depth && a.format().space == b.format().space &&
                       a.format().premultiplied == b.format().premultiplied;
    return {measured(engine, a), measured(engine, b), region, alike ? 0 : 4e-6F};
}

FlipFilters flipFilters(const MeasureOptions& options) {
    const auto [low, high] = pixelsPerDegreeRange;
    if (!(options.pixelsPerDegree >= low && options.pixelsPerDegree <= high))
        throw Error("pixels per degree must be from " + std::to_string(int(low)) + " to " +
                    std::to_string(int(high)));
    return FlipFilters(options.pixelsPerDegree);
}

int channelCount(const Engine& engine, const Surface& a, const Surface& b, const MeasureOptions& options) {
    const bool mayBeTransparent = a.format().hasAlpha || b.format().hasAlpha;
    return mayBeTransparent && measureErrors(engine, a, b, options).hasTransparency ? 4 : 3;
}

std::unique_ptr<Queue> begin(const Engine& engine, const MeasureOptions& options) {
    return Access::backend(engine).begin(options.stop);
}

} // namespace

PixelErrors measureErrors(const Engine& engine, const Surface& a, const Surface& b,
                          const MeasureOptions& options) {
    const Comparison comparison = comparisonOf(engine, a, b, options);
    const ErrorTotals totals = begin(engine, options)->errors(comparison, nullptr).value;
    const double samples = double(comparison.region.size().pixels()) * (totals.transparent ? 4 : 3);
    return {10 * std::log10(samples / totals.squaredError),
            totals.maxError,
            std::int64_t(totals.differing),
            std::int64_t(totals.nonFinite),
            totals.transparent != 0,
            totals.outOfRange != 0};
}

std::optional<double> measureSsim(const Engine& engine, const Surface& a, const Surface& b,
                                  const MeasureOptions& options) {
    const Comparison comparison = comparisonOf(engine, a, b, options);
    const Size windows{comparison.region.width - 2 * math::ssimRadius,
                       comparison.region.height - 2 * math::ssimRadius};
    if (windows.width < 1 || windows.height < 1)
        return {};
    const int channels = channelCount(engine, a, b, options);
    return 1 - begin(engine, options)->ssimLoss(comparison, channels).value / double(windows.pixels());
}

double measureFlip(const Engine& engine, const Surface& a, const Surface& b, const MeasureOptions& options) {
    const Comparison comparison = comparisonOf(engine, a, b, options);
    return begin(engine, options)->flip(comparison, flipFilters(options)).value /
           double(comparison.region.size().pixels());
}

std::vector<Difference> findDifferences(const Engine& engine, const Surface& a, const Surface& b,
                                        const MeasureOptions& options) {
    std::vector<Difference> found;
    begin(engine, options)->errors(comparisonOf(engine, a, b, options), &found);
    std::ranges::sort(found, {},
                      [](const Difference& d) { return std::tuple(-d.error, d.position.y, d.position.x); });
    return found;
}

Surface errorMap(const Engine& engine, const Surface& a, const Surface& b, MapKind kind, double gain,
                 const MeasureOptions& options) {
    Comparison comparison = comparisonOf(engine, a, b, options);
    comparison.map = {float(gain), kind == MapKind::Signed};
    std::memcpy(comparison.map->colors, colorScale(kind).data(), sizeof(ColorScale));
    PlanePtr map;
    if (kind == MapKind::Ssim) {
        const int channels = channelCount(engine, a, b, options);
        map = begin(engine, options)->ssimLoss(comparison, channels).map;
    } else if (kind == MapKind::Flip) {
        map = begin(engine, options)->flip(comparison, flipFilters(options)).map;
    } else {
        map = begin(engine, options)->errors(comparison, nullptr).map;
    }
    return Access::surface(engine, std::move(map), {.hasAlpha = false});
}

Histogram histogram(const Engine& engine, const Surface& image, const MeasureOptions& options) {
    const Comparison comparison = comparisonOf(engine, image, image, options);
    return begin(engine, options)->histogram(comparison.a, comparison.region);
}

} // namespace texel
