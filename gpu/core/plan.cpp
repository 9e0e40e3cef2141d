#include "core/plan.h"

#include "core/gaussian.h"
#include "core/rotation.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>

namespace texel::detail {
namespace {

class Planner {
public:
    Planner(Size size, const Format& format, const RunOptions& options)
        : size_(size), source_(format), light_(format.depth == Depth::F32 ? Light::Linear : options.light) {
        plan_.format = format;
        plan_.format.depth = options.depth.value_or(format.depth);
        plan_.format.premultiplied = format.premultiplied && plan_.format.depth == Depth::F32;
    }

    void add(const Step& step, int index, bool isLast) {
        step_ = index;
        const Size size = resultSize(size_, {&step, 1});
        switch (step.kind) {
        case StepKind::Copy: append(Remap{}, size); break;
        case StepKind::Scale:
        case StepKind::Resize: scale(step, size); break;
        case StepKind::Rotate: rotate(step, size); break;
        case StepKind::Blur: blur(step, isLast); break;
        }
    }

    void keepOnly(Rect region) {
        checkedRegion(region, size_);
        step_ = -1;
        append(Remap{.origin = {region.x, region.y}}, region.size());
    }

    Plan finish() {
        step_ = -1;
        const auto computes = [](const Pass& pass) { return !std::holds_alternative<Remap>(pass.operation); };
        auto remaining = std::ranges::count_if(plan_.passes, computes);
        const bool onlyMoves = remaining == 0;
        Encoding current = encodingOf(source_, light_);
        for (Pass& pass : plan_.passes) {
            pass.in = current;
            if (computes(pass))
                current = --remaining == 0 ? encodingOf(plan_.format, light_) : Encoding{};
            pass.out = current;
        }

        const Depth depth = plan_.format.depth;
        if (onlyMoves && depth != source_.depth) {
            convert(source_.depth);
        } else if (depth == Depth::F32 && light_ == Light::Encoded) {
            append(Convert{}, size_);
            plan_.passes.back().in.curve = source_.space.curve;
        }
        return std::move(plan_);
    }

private:
    void append(const decltype(Pass::operation)& operation, Size size) {
        plan_.passes.push_back({operation, size});
        plan_.steps.push_back(step_);
        size_ = size;
    }

    void reachOutside(Edge edge) { plan_.format.hasAlpha |= edge == Edge::Transparent; }

    /// Colour stays straight throughout, so that it survives under an alpha of 0.
    void convert(Depth from) {
        const Depth to = plan_.format.depth;
        append(Convert{}, size_);
        const TransferCurve& curve = source_.space.curve;
        plan_.passes.back().in = {from, to == Depth::F32 ? curve : TransferCurve::linear()};
        plan_.passes.back().out = {to, from == Depth::F32 ? curve : TransferCurve::linear(),
                                   source_.premultiplied};
    }

    void scale(const Step& step, Size size) {
        if (size == size_)
            return;
        const auto axis = [&](int from, int to) {
            return scalingFilter(step.filter, from, to, 0, double(from) / to, step.edge);
        };
        append(Resample{axis(size_.width, size.width), axis(size_.height, size.height)}, size);
        if (step.filter != Filter::Nearest)
            reachOutside(step.edge);
    }

    void rotate(const Step& step, Size size) {
        const math::Rotation rotation = rotationOf(size_, step.values[0]);
        const int cosine = int(rotation.cosine);
        const int sine = int(rotation.sine);
        if (std::fmod(step.values[0], 90) != 0) {
            append(Rotate{rotation, step.filter, step.edge}, size);
            reachOutside(step.edge);
        } else if (cosine != 1) {
            append(Remap{{int(rotation.originX), int(rotation.originY)}, {cosine, -sine}, {sine, cosine}},
                   size);
        }
    }

    void blur(const Step& step, bool isLast) {
        // Later steps may magnify an error, so only the last may lean on the coarseness of 8 bits.
        Encoding result{isLast ? plan_.format.depth : Depth::F32};
        if (light_ == Light::Linear)
            result.curve = source_.space.curve;
        const bool clipsHighlights = source_.depth == Depth::F32 && plan_.format.depth != Depth::F32;
        const double headroom = clipsHighlights ? 1e4 : 1;
        for (const Resample& resample :
             gaussianResamples(size_, step.values[0], step.edge, result, headroom)) {
            append(resample, {resample.x.length, resample.y.length});
            reachOutside(step.edge);
        }
    }

    Plan plan_;
    Size size_;
    Format source_;
    Light light_;
    int step_ = -1;
};

} // namespace

Plan makePlan(Size size, const Format& format, std::span<const Step> steps, const RunOptions& options) {
    Planner planner(size, format, options);
    auto remaining = std::ranges::count_if(steps, &Step::enabled);
    for (int i = 0; i < std::ssize(steps); ++i)
        if (steps[i].enabled)
            planner.add(steps[i], i, --remaining == 0);
    if (options.region)
        planner.keepOnly(*options.region);
    return planner.finish();
}

void narrow(Plan& plan) {
    for (auto i = std::ssize(plan.passes) - 1; i > 0; --i)
        plan.passes[i - 1].needed = sourceNeeded(plan.passes[i], plan.passes[i - 1].size);
}

} // namespace texel::detail
