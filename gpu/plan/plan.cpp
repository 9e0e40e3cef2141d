#include "plan/plan.h"

#include "plan/rotation.h"
#include "steps/blur/gaussian.h"
#include "texel/error.h"

#include <algorithm>
#include <cmath>

namespace texel::detail {
namespace {

bool mayMagnify(const Step& step) {
    constexpr std::array kinds{StepKind::Sharpen, StepKind::Gain, StepKind::Curve, StepKind::Lut,
                               StepKind::Difference};
    return step.enabled && std::ranges::count(kinds, step.kind) > 0;
}

/// A pass holds all its operands at once, which would defeat the point of those that can be read again.
bool hasRoomForOperand(const Pass& pass, const Step& step) {
    constexpr std::int64_t mostPixels = 1 << 24;
    return !step.reloadableImage || pass.operands.empty() ||
           pass.size.pixels() * (std::ssize(pass.operands) + 1) <= mostPixels;
}

class Planner {
public:
    Planner(Size size, const Format& format, const RunOptions& options)
        : size_(size), source_(format), light_(format.depth == Depth::F32 ? Light::Linear : options.light) {
        plan_.format = format;
        plan_.format.depth = options.depth.value_or(format.depth);
        plan_.format.premultiplied = format.premultiplied && plan_.format.depth == Depth::F32;
    }

    void add(const Step& step, int index, std::span<const Step> later) {
        steps_ = {index};
        const Size size = resultSize(size_, {&step, 1});
        switch (step.kind) {
        case StepKind::Copy: append(Remap{}, size); break;
        case StepKind::Scale:
        case StepKind::Resize: scale(step, size); break;
        case StepKind::Rotate: rotate(step, size); break;
        case StepKind::Blur:
        case StepKind::Sharpen: blur(step, later); break;
        case StepKind::Flip:
            append(step.values[0] == 0 ? Remap{{size.width - 1, 0}, {-1, 0}, {0, 1}}
                                       : Remap{{0, size.height - 1}, {1, 0}, {0, -1}},
                   size);
            break;
        case StepKind::Crop: append(Remap{.origin = {int(step.values[2]), int(step.values[3])}}, size); break;
        default: pointwise(step);
        }
    }

    void keepOnly(Rect region) {
        steps_.clear();
        append(Remap{.origin = {region.x, region.y}}, checkedRegion(region, size_).size());
    }

    PassPlan finish() {
        steps_.clear();
        const auto computes = [](const Pass& pass) { return !std::holds_alternative<Remap>(pass.operation); };
        auto remaining = std::ranges::count_if(plan_.passes, computes);
        const bool onlyMoves = remaining == 0;
        Encoding current = encodingOf(source_, light_);
        Encoding stepInput = current;
        for (std::size_t i = 0; i < plan_.passes.size(); ++i) {
            Pass& pass = plan_.passes[i];
            pass.in = current;
            if (plan_.startsStep(i))
                stepInput = current;
            if (pass.sharpening)
                pass.operands = {{.encoding = stepInput}};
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
        plan_.steps.push_back(steps_);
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

    void blur(const Step& step, std::span<const Step> later) {
        const bool sharpens = step.kind == StepKind::Sharpen;
        if (sharpens && step.values[1] == 0)
            return;
        // Only the last step may lean on the coarseness of 8 bits.
        Encoding result{std::ranges::any_of(later, &Step::enabled) ? Depth::F32 : plan_.format.depth};
        if (light_ == Light::Linear)
            result.curve = source_.space.curve;
        double headroom = sharpens ? 2 + 2 * std::abs(step.values[1]) : 1;
        if (source_.depth == Depth::F32 && plan_.format.depth != Depth::F32)
            headroom *= 1e4;
        if (std::ranges::any_of(later, mayMagnify))
            headroom *= 100;
        const std::vector<Resample> resamples =
            gaussianResamples(size_, step.values[0], step.edge, result, headroom);
        for (const Resample& resample : resamples) {
            append(resample, {resample.x.length, resample.y.length});
            reachOutside(step.edge);
        }
        if (sharpens && !resamples.empty())
            plan_.passes.back().sharpening = step.values[1];
    }

    /// Joins the pass before it, if that is of the same kind.
    void pointwise(const Step& step) {
        const Syntax syntax = describe(step.kind).syntax;
        if ((syntax == Syntax::ImageFile && !step.secondImage()) ||
            (syntax == Syntax::TableFile && !step.table))
            throw Error(std::string(describe(step.kind).name) + ": its file has not been read: " + step.file);
        const auto* open =
            plan_.passes.empty() ? nullptr : std::get_if<Pointwise>(&plan_.passes.back().operation);
        if (open && open->steps.size() < mostFusedSteps && hasRoomForOperand(plan_.passes.back(), step))
            plan_.steps.back().push_back(steps_[0]);
        else
            append(Pointwise{{}, source_.space.curve, light_ == Light::Encoded}, size_);
        Pass& pass = plan_.passes.back();
        std::get<Pointwise>(pass.operation).steps.push_back(step);
        if (syntax != Syntax::ImageFile)
            return;
        const Format second = step.secondImage().format();
        const bool isAlike = second.depth != Depth::F32 && second.space == source_.space;
        pass.operands.push_back({step.secondImage(), encodingOf(second, isAlike ? light_ : Light::Linear),
                                 conversion(second.space, source_.space),
                                 !isAlike && light_ == Light::Encoded});
        plan_.format.hasAlpha |= step.kind == StepKind::Blend && second.hasAlpha;
    }

    PassPlan plan_;
    Size size_;
    Format source_;
    Light light_;
    std::vector<int> steps_;
};

} // namespace

PassPlan makePlan(Size size, const Format& format, std::span<const Step> steps, const RunOptions& options) {
    Planner planner(size, format, options);
    for (int i = 0; i < std::ssize(steps); ++i)
        if (steps[i].enabled)
            planner.add(steps[i], i, steps.subspan(i + 1));
    if (options.region)
        planner.keepOnly(*options.region);
    return planner.finish();
}

void narrow(PassPlan& plan) {
    for (auto i = std::ssize(plan.passes) - 1; i > 0; --i)
        plan.passes[i - 1].needed = sourceNeeded(plan.passes[i], plan.passes[i - 1].size);
}

} // namespace texel::detail
