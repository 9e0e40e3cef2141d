#include "texel/view.h"

#include "view/reduction.h"

#include <algorithm>
#include <bit>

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

AxisFilter viewFilter(int sourceLength, double start, double length, Span shown, Filter shrinking) {
    const double step = sourceLength / std::max(length, 1.0);
    const double origin = (shown.first - start) * step;
    const bool onGrid = step == 1 && origin == std::floor(origin);
    const Filter filter = step > 1 ? shrinking : Filter::Nearest;
    AxisFilter result = scalingFilter(filter, sourceLength, shown.count, origin, step, Edge::Clamp);
    if (step <= 1 && step * crispZoom > 1 && !onGrid && shrinking != Filter::Nearest) {
        result.kernel = Kernel::Area;
        result.reach = (1 + step) / 2;
    }
    return result;
}

constexpr std::array<std::uint8_t, 3> nonFiniteColor{255, 0, 255};

std::uint32_t pixelOf(std::array<std::uint8_t, 3> color) {
    return std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{color[0], color[1], color[2], 255});
}

void shadeAsColor(math::Shading& shading, const Format& format, const Look& look) {
    Matrix3 matrix = conversion(format.space, look.display);
    const auto luminance = luminanceOf(format.space.toSrgb);
    for (int i = 0; i < 9; ++i) {
        if (look.channel == Channel::Luminance)
            matrix[i] = luminance[i % 3];
        else if (look.channel != Channel::All)
            matrix[i] = i % 3 == int(look.channel) - int(Channel::Red);
        matrix[i] *= std::exp2(look.exposure);
    }
    shading.toDisplay = toColorMatrix(matrix);
}

/// A mask has its whole colour wherever it covers.
ColorScale scaleOf(const Pane& pane) {
    ColorScale scale = colorScale(pane.values.map);
    for (int level = 0; pane.values.tint && level < 256; ++level)
        for (int c = 0; c < 3; ++c)
            scale[level][c] = std::uint8_t(
                ((*pane.values.tint)[c] * (pane.blend == Blend::ByAmount ? 255 : level) + 127) / 255);
    return scale;
}

void shadeAsNumbers(math::Shading& shading, const Format& format, const ValueLook& values, const Look& look) {
    using Mode = math::Shading::Mode;
    shading.toDisplay = toColorMatrix(conversion({}, look.display));
    const bool isPlain = values.map == ColorMap::Grey && !values.tint && look.channel == Channel::All;
    shading.mode = values.map == ColorMap::Labels ? Mode::Labels
                   : values.map == ColorMap::Flow ? Mode::Flow
                   : isPlain                      ? Mode::Channels
                                                  : Mode::Mapped;
    shading.stretch = values.stretch;

    const auto [red, green, blue] = luminanceOf(format.isData() ? identityMatrix : format.space.toSrgb);
    const auto is = [&](Channel channel) { return float(look.channel == channel); };
    if (shading.mode == Mode::Channels)
        shading.weights = {1, 1, format.isData() && format.channels == 2 ? 0.0F : 1.0F, 1};
    else if (look.channel == Channel::All && (format.isData() || format.channels < 3 || format.isGrey))
        shading.weights = {1, 0, 0, 0};
    else if (look.channel == Channel::All || look.channel == Channel::Luminance)
        shading.weights = {float(red), float(green), float(blue), 0};
    else
        shading.weights = {is(Channel::Red), is(Channel::Green), is(Channel::Blue), is(Channel::Alpha)};

    // Integer colour arrives with 1 for white.
    const double unit = format.isData() ? 1 : format.white();
    const double gain = unit * std::exp2(look.exposure);
    auto [low, high] = values.range.value_or(typeRange(format));
    if (shading.mode == Mode::Flow)
        std::tie(low, high) = std::pair(0.0, std::max(std::abs(low), std::abs(high)));
    else if (format.isInverted)
        std::swap(low, high);
    shading.low = float(low / gain);
    shading.scale = float(shading.mode == Mode::Labels ? unit : std::clamp(gain / (high - low), -1e38, 1e38));
    for (int level = 0; level < 256; ++level)
        shading.light[level] = float(TransferCurve::srgb().toLinear(level / 255.0));
}

/// Labels that lie over an image, and have colours of their own, keep them.
bool showsNumbers(const Pane& pane) {
    const Format& format = pane.image.format();
    const bool isPainted =
        pane.blend == Blend::WhereNonZero && !format.isData() && format.channels > 2 && !format.isGrey;
    return !isPainted && pane.values.showsNumbers(format);
}

math::Shading shadingFor(const Pane& pane, Look look) {
    const Format& format = pane.image.format();
    const ValueLook& values = pane.values;
    if (pane.blend != Blend::Replace)
        look.channel = Channel::All;
    if (pane.blend > Blend::Add)
        look.exposure = 0;
    math::Shading shading{.showsAlpha =
                              look.channel == Channel::Alpha && !(format.isData() && format.channels == 4),
                          .checkerShift = int(std::bit_width(unsigned(std::max(look.checkerSize, 1)))) - 1,
                          .isData = format.isData(),
                          .blend = pane.blend,
                          .opacity = float(pane.opacity),
                          .outline = pane.outline,
                          .unit = format.isData() ? 1 : float(format.white())};
    if (showsNumbers(pane)) {
        shadeAsNumbers(shading, format, values, look);
        std::memcpy(shading.colors, scaleOf(pane).data(), sizeof(ColorScale));
    } else {
        shadeAsColor(shading, format, look);
        shading.toneMap = values.toneMap;
    }
    return shading;
}

} // namespace

Interval typeRange(const Format& format) {
    return format.declaredRange.value_or(
        Interval{isSignedInteger(format.depth) ? -format.white() - 1 : 0, format.white()});
}

Surface renderView(const Engine& engine, Size frame, std::span<const Pane> panes, const Look& look) {
    checkedSize(frame.width, frame.height);
    struct Job {
        Surface source;
        Pass pass;
        Layer layer;
        /// It is no layer, but says where the one before is hidden.
        bool hides;
    };
    std::vector<Job> jobs;
    for (const Pane& pane : panes) {
        const Surface& image = pane.image;
        const Placement& at = pane.placement;
        const Rect clip = intersection(pane.clip, Rect::of(frame));
        const Span across = covered(at.x, at.width, clip.x, clip.right());
        const Span down = covered(at.y, at.height, clip.y, clip.bottom());
        if (across.count == 0 || down.count == 0)
            continue;
        const double shrink = std::min(image.size().width / at.width, image.size().height / at.height);
        // The mean of two labels would be a third.
        const bool showsLabels = pane.values.map == ColorMap::Labels;
        const int level = showsLabels ? 0 : std::ilogb(std::clamp<double>(shrink, 1, maxSide));
        const auto add = [&](Reduction kind, Layer layer) {
            const Surface source = reducedCopy(engine, image, kind, level);
            const Filter filter = showsLabels ? Filter::Nearest : shrinkingFilter(image.format(), kind);
            const Resample resample{viewFilter(source.size().width, at.x, at.width, across, filter),
                                    viewFilter(source.size().height, at.y, at.height, down, filter)};
            layer.position = {across.first, down.first};
            jobs.push_back({source,
                            {resample,
                             {across.count, down.count},
                             encodingFor(source.format(), kind),
                             workingEncoding(layer.stencil.has_value())},
                            layer,
                            layer.stencil && pane.blend != Blend::Replace});
        };
        add(showsLabels && image.format().isData() && traitsOf(image.format().depth).bytes >= 4
                ? Reduction::Labels
            : showsNumbers(pane) ? Reduction::Numbers
                                 : Reduction::Light,
            {.shading = shadingFor(pane, look)});
        const bool marks = pane.values.marksNonFinite && traitsOf(image.format().depth).isFloat;
        if (image.format().noData)
            add(Reduction::NoData, {.stencil = pixelOf(look.background)});
        if (marks && (pane.blend == Blend::Replace || !image.format().noData))
            add(Reduction::NonFinite, {.stencil = pixelOf(nonFiniteColor)});
    }

    const auto queue = Access::backend(engine).begin({}, Lane::View);
    std::vector<Layer> layers;
    layers.reserve(jobs.size());
    for (const Job& job : jobs)
        (job.hides ? layers.back().hidden : layers.emplace_back(job.layer).pixels) =
            queue->run(job.pass, *Access::data(engine, job.source).plane);
    PlanePtr plane = queue->compose(frame, pixelOf(look.background), layers, look.display.curve);
    queue->finish();
    return Access::surface(engine, std::move(plane), {Depth::U8, look.display, false});
}

} // namespace texel
