#include "plan/pass.h"

#include "plan/rotation.h"

#include <algorithm>
#include <cmath>

namespace texel::detail {
namespace {

Span inside(Span span, int length, Edge edge) {
    const Span folded = sourceSpan({.sourceLength = length, .edge = edge}, span);
    return folded.first < 0 || folded.first + folded.count > length ? Span{0, length} : folded;
}

Rect inside(Span x, Span y, Size size, Edge edge) {
    x = inside(x, size.width, edge);
    y = inside(y, size.height, edge);
    return {x.first, y.first, x.count, y.count};
}

} // namespace

bool Pass::seesNonFinite() const {
    const auto* filter = std::get_if<Neighbourhood>(&operation);
    const auto* whole = std::get_if<WholeImage>(&operation);
    return (filter && filter->seesNonFinite) || (whole && whole->seesNonFinite);
}

bool Encoding::suitsGpuKernels() const {
    if (depth == Depth::F32 && channels == 3)
        return curve == TransferCurve::linear();
    if (!hasOwnKernels() || curve.tables())
        return false;
    const CurveParameters& p = curve.parameters();
    const auto isLevel = [&](double light) {
        const double level = (std::pow(light, 1 / p.gamma) - p.offset) / p.scale * unit();
        return level > -0.25 && level < unit() + 0.25;
    };
    return depth == Depth::F32 || (isLevel(std::min(p.knee * p.slope, 1.0)) && isLevel(1) && p.knee <= 1);
}

Encoding encodingOf(const Format& format, Light light) {
    const bool isData = format.isData();
    const bool decodes = !isData && !format.storesLight() && light == Light::Linear;
    return {format.depth,
            decodes ? format.space.curve : TransferCurve::linear(),
            !isData && !(format.storesLight() && format.premultiplied),
            format.channels,
            isData,
            isData};
}

bool Resample::isGaussianWithin(int radius) const {
    return std::ranges::all_of(std::array{x, y}, [&](const AxisFilter& filter) {
        return filter.kernel == Kernel::Gaussian && filter.step == 1 && filter.origin == 0 &&
               filter.reach < radius + 1;
    });
}

Sampling::Sampling(const Pass& pass) {
    if (const auto* rotate = std::get_if<Rotate>(&pass.operation)) {
        const auto& [cosine, sine, x, y] = rotate->rotation;
        std::tie(origin[0], across[0], down[0]) = std::tuple(x, cosine, sine);
        std::tie(origin[1], across[1], down[1]) = std::tuple(y, -sine, cosine);
        std::tie(lobeX, lobeY, edge) = std::tuple(1.0F, 1.0F, rotate->edge);
        lobes = math::tapCount(rotate->filter) / 2;
        return;
    }
    const auto& [x, y, leeway] = std::get<Resample>(pass.operation);
    std::tie(origin[0], across[0], down[0]) = std::tuple(centreOf(x, 0), x.step, 0.0);
    std::tie(origin[1], across[1], down[1]) = std::tuple(centreOf(y, 0), 0.0, y.step);
    // An axis that is left as it is has no kernel.
    const auto lobeOf = [](const AxisFilter& axis) {
        return axis.kernel == Kernel::Nearest ? 0.1F : float(axis.width);
    };
    const AxisFilter& scaled = x.kernel == Kernel::Nearest ? y : x;
    std::tie(lobeX, lobeY, edge) = std::tuple(lobeOf(x), lobeOf(y), scaled.edge);
    lobes = int(std::lround(scaled.reach / scaled.width));
}

std::pair<Pass, Pass> splitByAxis(const Pass& pass, Axis preferred) {
    const auto& [x, y, leeway] = std::get<Resample>(pass.operation);
    const bool xFirst = preferred == Axis::X ? 2 * x.step >= y.step : x.step > 2 * y.step;
    Pass first = pass;
    Pass second = pass;
    first.out = second.in = pass.between();
    first.sharpening.reset();
    if (xFirst) {
        first.operation = Resample{x, identityFilter(y.sourceLength), leeway};
        second.operation = Resample{identityFilter(x.length), y, leeway};
        first.size.height = y.sourceLength;
    } else {
        first.operation = Resample{identityFilter(x.sourceLength), y, leeway};
        second.operation = Resample{x, identityFilter(y.length), leeway};
        first.size.width = x.sourceLength;
    }
    first.needed = sourceNeeded(second, first.size);
    return {first, second};
}

Rect sourceNeeded(const Pass& pass, Size source) {
    const Rect part = pass.needed;
    return std::visit(
        Cases{[&](const Resample& resample) {
                  return inside(sourceSpan(resample.x, {part.x, part.width}),
                                sourceSpan(resample.y, {part.y, part.height}), source, Edge::Wrap);
              },
              [&](const Rotate& rotate) {
                  const Rect box = rotationFootprint(rotate.rotation, part, math::tapCount(rotate.filter));
                  return inside({box.x, box.width}, {box.y, box.height}, source, rotate.edge);
              },
              [&](const Neighbourhood& filter) {
                  const Rect box = grown(part, filter.reach);
                  return inside({box.x, box.width}, {box.y, box.height}, source, filter.step.edge);
              },
              [&](const Remap& remap) {
                  const Point a = remap.sourceOf(part.x, part.y);
                  const Point b = remap.sourceOf(part.right() - 1, part.bottom() - 1);
                  return Rect{std::min(a.x, b.x), std::min(a.y, b.y), std::abs(a.x - b.x) + 1,
                              std::abs(a.y - b.y) + 1};
              },
              [&](const WholeImage&) { return Rect::of(source); }, [&](const Convert&) { return part; },
              [&](const Pointwise&) { return part; }, [&](const Colorize&) { return part; },
              [&](const Renumbering&) { return part; }},
        pass.operation);
}

} // namespace texel::detail
