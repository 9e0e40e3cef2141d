#include "view/reduction.h"

#include "plan/leeway.h"
#include "view/mask.h"

#include <texel/view.h>

namespace texel {
namespace detail {
namespace {

bool isMask(Reduction kind) {
    return kind == Reduction::NonFinite || kind == Reduction::NoData;
}

Surface smallLabels(const Engine& engine, const Surface& image) {
    Format format = mapFormat;
    format.channels = image.format().channels;
    return renumbered(engine, {Renumbering::Kind::Labels}, {image}, format, {}, Lane::View);
}

Surface shrunk(const Engine& engine, const Surface& image, const Surface& from, Reduction kind, int level) {
    const auto axis = [&](int whole, int length) {
        const int wanted = int(std::ceil(std::ldexp(whole, -level)));
        AxisFilter filter = scalingFilter(shrinkingFilter(image.format(), kind), length, wanted, 0,
                                          double(length) / wanted, Edge::Clamp);
        // A mask must cover all that its pixels reach in the image, which may have been shrunk in stages.
        if (isMask(kind)) {
            filter.width *= 1.5;
            filter.reach *= 1.5;
        }
        return filter;
    };
    const Format& full = isMask(kind) ? mapFormat : image.format();
    Format format{Depth::F32,
                  full.space,
                  full.mayBeTransparent(),
                  true,
                  full.isData() || full.channels == 1 ? full.channels : 4,
                  full.meaning};
    format.isGrey = full.isGrey;
    const Resample shrink{axis(image.size().width, from.size().width),
                          axis(image.size().height, from.size().height),
                          kind == Reduction::Light ? leewayUnder(full.space.curve) : Leeway::None};
    const auto queue = Access::backend(engine).begin({}, Lane::View);
    PlanePtr plane = queue->run(
        {shrink, {shrink.x.length, shrink.y.length}, encodingFor(from.format(), kind), encodingOf(format)},
        *Access::data(engine, from).plane);
    queue->finish();
    return Access::surface(engine, std::move(plane), format);
}

} // namespace

Encoding encodingFor(const Format& format, Reduction kind) {
    return encodingOf(format, kind == Reduction::Light ? Light::Linear : Light::Encoded);
}

Filter shrinkingFilter(const Format& format, Reduction kind) {
    const bool isBounded = kind == Reduction::Light && !format.isData() && !traitsOf(format.depth).isFloat;
    return isBounded ? Filter::Bicubic : Filter::Bilinear;
}

Surface reducedCopy(const Engine& engine, const Surface& image, Reduction kind, int level) {
    if (level <= 0 && !isMask(kind) && kind != Reduction::Labels && kind != Reduction::Lengths)
        return image;
    const SurfaceData& data = Access::data(engine, image);
    if (kind == Reduction::Numbers && (data.format.isData() || data.format.storesLight()))
        kind = Reduction::Light;
    const std::scoped_lock lock(data.reductionsMutex);
    if (auto kept = data.reductions[{kind, level}].get())
        return Access::surface(std::move(kept));

    Surface from = isMask(kind) && level > 0 ? reducedCopy(engine, image, kind, 0) : image;
    for (int finer = level - 1; finer > 0 && from == image; --finer)
        if (auto kept = data.reductions[{kind, finer}].get())
            from = Access::surface(std::move(kept));
    Surface result = level > 0                   ? shrunk(engine, image, from, kind, level)
                     : isMask(kind)              ? maskOf(engine, image, kind)
                     : kind == Reduction::Labels ? smallLabels(engine, image)
                                                 : renumbered(engine, {Renumbering::Kind::Length}, {image},
                                                              mapFormat, {}, Lane::View);
    data.reductions[{kind, level}] = {engine.budget(), Access::shared(result),
                                      Access::data(engine, result).plane->bytes()};
    return result;
}

} // namespace detail

Surface vectorLengths(const Engine& engine, const Surface& image) {
    return detail::reducedCopy(engine, image, detail::Reduction::Lengths, 0);
}

Surface reduced(const Engine& engine, const Surface& image, int level) {
    if (!image.format().isData() || level <= 0)
        return detail::reducedCopy(engine, image, detail::Reduction::Light, level);
    const auto side = [&](int length) { return std::ceil(std::ldexp(length, -level)); };
    Step pick = makeStep(StepKind::Resize, {side(image.size().width), side(image.size().height)});
    pick.filter = Filter::Nearest;
    return engine.run(image, {&pick, 1});
}

} // namespace texel
