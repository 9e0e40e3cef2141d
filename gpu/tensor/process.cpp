#include "base/build.h"
#include "plan/step_definition.h"
#include "tensor/device.h"
#include "texel/error.h"
#include <texel/stack.h>

namespace texel {

using namespace detail;

namespace {

/// Empty where a frame's result would depend on its place in the sheet. Margins serve only one step, as it
/// would leave them wrong for the next.
std::optional<Sheet> sheetFor(std::span<const Step> steps, Size frame) {
    Sheet sheet;
    for (const Step& step : steps) {
        if (!step.enabled)
            continue;
        const std::optional<int> reach = reachOf(step);
        if (!reach || step.image || definitionOf(step.kind).knowsItsPlace())
            return {};
        if (*reach == 0)
            continue;
        if (sheet.margin > 0 || step.edge == Edge::Transparent || *reach > frame.height)
            return {};
        sheet = {*reach, step.edge};
    }
    return sheet;
}

struct TensorRun {
    const Engine& engine;
    RunOptions options;

    void operator()(const Tensor& source, std::span<const Step> steps, const PassPlan& plan,
                    const Tensor& result) const {
        const bool isOnDevice = source.memoryKind == MemoryKind::Device;
        if constexpr (builtWithCuda)
            if (isOnDevice && runDirectly(engine, source, plan, result))
                return;
        const bool isBatchOnDevice = isOnDevice && source.frames > 1;
        if (const auto sheet = isBatchOnDevice ? sheetFor(steps, source.size) : std::nullopt) {
            const int most = sheet->mostFrames(engine, source.size);
            for (int first = 0; first < source.frames; first += most)
                throughSurface(source.slice(first, most), steps, result.slice(first, most), *sheet);
            return;
        }
        // Floats lose nothing between two steps, so each can go its own quickest way.
        if constexpr (builtWithCuda)
            if (isBatchOnDevice && steps.size() > 1 && source.format.depth == Depth::F32 &&
                !source.format.mayBeTransparent())
                return stepByStep(source, steps, result);
        forEachFrame(engine, source,
                     [&](int frame) { throughSurface(source.slice(frame), steps, result.slice(frame), {}); });
    }

    PassPlan planFor(const Tensor& source, std::span<const Step> steps) const {
        return makePlan(source.size, source.format, {}, steps, options);
    }

    void throughSurface(const Tensor& source, std::span<const Step> steps, const Tensor& result,
                        Sheet sheet) const {
        copyToTensor(engine, engine.run(surfaceOf(engine, source, sheet), steps, options), result, sheet);
    }

    void stepByStep(const Tensor& source, std::span<const Step> steps, const Tensor& result) const {
        const PassPlan first = planFor(source, steps.first(1));
        Tensor between = planesLike(source, resultSize(source.size, steps.first(1)), first.format);
        std::shared_ptr<std::byte> memory;
        if constexpr (builtWithCuda)
            memory = scratchOnCuda(engine, between.frames * between.strides.frame);
        between.data = memory.get();
        (*this)(source, steps.first(1), first, between);
        (*this)(between, steps.subspan(1), planFor(between, steps.subspan(1)), result);
    }
};

} // namespace

void project(const Engine& engine, const Tensor& source, Fold fold, const Tensor& result, Light light,
             CallerStream stream) {
    checkTensor(engine, source);
    checkTensor(engine, result);
    if (result.size != source.size || result.frames != 1 || result.memoryKind != source.memoryKind ||
        result.format.channels != source.format.channels ||
        result.format.depth != Projector::resultFormat(fold, source.format).depth)
        throw Error("the tensor for the result is not of the size, the type or the memory of the projection");
    follow(engine, stream);
    Projector projector(fold, light);
    for (int frame = 0; frame < source.frames; ++frame)
        projector.add(engine.download(surfaceOf(engine, source.slice(frame))));
    copyToTensor(engine, engine.upload(projector.result()), result);
}

void process(const Engine& engine, const Tensor& source, std::span<const Step> steps, const Tensor& result,
             Light light, CallerStream stream) {
    checkTensor(engine, source);
    checkTensor(engine, result);
    const TensorRun run{engine, {.light = light}};
    const PassPlan plan = run.planFor(source, steps);
    const Size size = plan.passes.empty() ? source.size : plan.passes.back().size;
    if (result.size != size || result.frames != source.frames || result.memoryKind != source.memoryKind ||
        result.format.depth != plan.format.depth || result.format.channels != plan.format.channels)
        throw Error(
            "the tensor for the result is not of the size, the type or the memory that the steps give");
    follow(engine, stream);
    // What lies between two passes is kept to about a gigabyte.
    const auto most = int(std::clamp<std::int64_t>((1 << 26) / std::max(source.size.pixels(), size.pixels()),
                                                   1, mostFramesAtOnce));
    for (int first = 0; first < source.frames; first += most)
        run(source.slice(first, most), steps, plan, result.slice(first, most));
}

} // namespace texel
