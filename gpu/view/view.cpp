#include "texel/view.h"

#include "plan/backend.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace texel {

using namespace detail;

namespace {

/// From here up, pixels are large enough that uneven widths do not show, so none is blended.
constexpr double crispZoom = 3;

/// The frame's pixels whose centres lie on the image, or one if it is thinner than a pixel.
Span covered(double start, double length, int clipStart, int clipEnd) {
    const double first = std::ceil(start - 0.5);
    const double end = std::max(std::ceil(start + length - 0.5), first + 1);
    const auto clip = [&](double value) { return int(std::clamp<double>(value, clipStart, clipEnd)); };
    return {clip(first), clip(end) - clip(first)};
}

AxisFilter viewFilter(int sourceLength, double start, double length, Span shown) {
    const double step = sourceLength / std::max(length, 1.0);
    const double origin = (shown.first - start) * step;
    const bool onGrid = step == 1 && origin == std::floor(origin);
    const Filter filter = step > 1 ? Filter::Bicubic : Filter::Nearest;
    AxisFilter result = scalingFilter(filter, sourceLength, shown.count, origin, step, Edge::Clamp);
    if (step <= 1 && step * crispZoom > 1 && !onGrid) {
        result.kernel = Kernel::Area;
        result.reach = (1 + step) / 2;
    }
    return result;
}

math::Shading shadingFor(const Format& format, const Look& look) {
    const ColorSpace space = format.isData() ? ColorSpace{} : format.space;
    Matrix3 matrix = conversion(space, look.display);
    const Matrix3 luminance = product({0.2126, 0.7152, 0.0722}, space.toSrgb);
    for (int i = 0; i < 9; ++i) {
        if (look.channel == Channel::Luminance)
            matrix[i] = luminance[i % 3];
        else if (look.channel != Channel::All)
            matrix[i] = i % 3 == int(look.channel) - int(Channel::Red);
        matrix[i] *= std::exp2(look.exposure);
    }
    return {toColorMatrix(matrix), look.channel == Channel::Alpha,
            int(std::bit_width(unsigned(std::max(look.checkerSize, 1)))) - 1,
            format.isData() ? float(1 / traitsOf(format.depth).white) : 0};
}

} // namespace

Surface reduced(const Engine& engine, const Surface& image, int level) {
    if (level <= 0)
        return image;
    const SurfaceData& data = Access::data(engine, image);
    const std::scoped_lock lock(data.reductionsMutex);
    if (auto kept = data.reductions[level].get())
        return Access::surface(std::move(kept));
    Surface from = image;
    for (int finer = level - 1; finer > 0 && from == image; --finer)
        if (auto kept = data.reductions[finer].get())
            from = Access::surface(std::move(kept));

    const auto axis = [&](int whole, int length) {
        const int wanted = int(std::ceil(std::ldexp(whole, -level)));
        return scalingFilter(Filter::Bicubic, length, wanted, 0, double(length) / wanted, Edge::Clamp);
    };
    const Format& full = data.format;
    const Format format{Depth::F32,
                        full.space,
                        full.mayBeTransparent(),
                        true,
                        full.isData() || full.channels == 1 ? full.channels : 4,
                        full.meaning};
    const Resample shrink{axis(image.size().width, from.size().width),
                          axis(image.size().height, from.size().height)};
    const auto queue = Access::backend(engine).begin({}, Lane::View);
    PlanePtr plane = queue->run(
        {shrink, {shrink.x.length, shrink.y.length}, encodingOf(from.format()), encodingOf(format)},
        *Access::data(engine, from).plane);
    queue->finish();
    Surface result = Access::surface(engine, plane, format);
    data.reductions[level] = {engine.budget(), Access::shared(result), plane->bytes()};
    return result;
}

Surface renderView(const Engine& engine, Size frame, std::span<const Pane> panes, const Look& look) {
    checkedSize(frame.width, frame.height);
    struct Job {
        Surface source;
        Pass pass;
        Point position;
        math::Shading shading;
    };
    std::vector<Job> jobs;
    for (const auto& [image, at, paneClip] : panes) {
        const Rect clip = intersection(paneClip, Rect::of(frame));
        const Span across = covered(at.x, at.width, clip.x, clip.right());
        const Span down = covered(at.y, at.height, clip.y, clip.bottom());
        if (across.count == 0 || down.count == 0)
            continue;
        const double shrink = std::min(image.size().width / at.width, image.size().height / at.height);
        const Surface source = reduced(engine, image, std::ilogb(std::clamp<double>(shrink, 1, maxSide)));
        const Resample resample{viewFilter(source.size().width, at.x, at.width, across),
                                viewFilter(source.size().height, at.y, at.height, down)};
        const Pass pass{
            resample, {across.count, down.count}, encodingOf(source.format()), workingEncoding(false)};
        jobs.push_back({source, pass, {across.first, down.first}, shadingFor(image.format(), look)});
    }

    const auto queue = Access::backend(engine).begin({}, Lane::View);
    std::vector<Layer> layers;
    layers.reserve(jobs.size());
    for (const Job& job : jobs)
        layers.push_back(
            {queue->run(job.pass, *Access::data(engine, job.source).plane), job.position, job.shading});
    const auto [red, green, blue] = look.background;
    const auto background = std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{red, green, blue, 255});
    PlanePtr plane = queue->compose(frame, background, layers, look.display.curve);
    queue->finish();
    return Access::surface(engine, std::move(plane), {Depth::U8, look.display, false});
}

} // namespace texel
