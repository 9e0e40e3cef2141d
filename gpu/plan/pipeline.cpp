#include "texel/pipeline.h"

#include "plan/careful_run.h"
#include "plan/gaps.h"
#include "plan/plan.h"
#include "plan/tiled_queue.h"
#include "texel/error.h"

#include <algorithm>
#include <utility>

namespace texel {

using namespace detail;

namespace {

/// Where the images between steps do not fit the GPU's free memory, they visit it in tiles of this size.
constexpr Size modestTile{4096, 2048};

/// The most that is alive at once: a pass's source, result and operands.
std::size_t peakBytes(const PassPlan& plan) {
    std::size_t peak = 0;
    std::size_t source = 0;
    for (const Pass& pass : plan.passes) {
        const std::size_t pixels = pass.needed.size().pixels();
        const std::size_t result = pixels * pass.out.storage().pixelBytes();
        const bool takesTwoTrips = pass.limitsRinging && std::holds_alternative<Resample>(pass.operation);
        std::size_t operands = takesTwoTrips ? pixels * pass.between().storage().pixelBytes() : 0;
        for (const Operand& operand : pass.operands)
            operands += operand.image && !operand.image->canGiveWay()
                            ? 0
                            : pixels * operand.encoding.storage().pixelBytes();
        peak = std::max(peak, std::exchange(source, result) + result + operands);
    }
    return peak;
}

/// The plan leaves room for colour and alpha from a user's kernel. An image that had none, and was given
/// none, still has none.
Format formatAfterKernels(const Surface& source, std::span<const Step> steps, const RunResult& result) {
    Format format = result.surface.format();
    if (format.isData() || format.channels < 4 ||
        std::ranges::none_of(steps, [](const Step& step) { return step.enabled && step.kernel; }))
        return format;
    std::vector<Step> others;
    std::ranges::copy_if(steps, std::back_inserter(others), [](const Step& step) { return !step.kernel; });
    const Format without = resultFormat(source.size(), source.format(), others);
    const auto anyHas = [&](bool KernelReport::Run::*what) {
        return result.kernels.empty() || std::ranges::any_of(result.kernels, [&](const KernelReport& each) {
                   return each.run && *each.run.*what;
               });
    };
    format.hasAlpha = without.mayBeTransparent() || anyHas(&KernelReport::Run::hasAlpha);
    format.isGrey = (without.isGrey || without.channels < 3) && !anyHas(&KernelReport::Run::hasColor);
    return format;
}

std::optional<Rect> partAffected(Rect changed, Size size, std::span<const Step> steps) {
    const std::optional<int> reach = detail::totalReach(steps);
    return reach && *reach < maxSide ? std::optional(intersection(grown(changed, *reach), Rect::of(size)))
                                     : std::nullopt;
}

} // namespace

struct detail::PipelineState {
    struct Done {
        Pass pass;
        Kept<Plane> result;
        std::size_t bytes;
        double milliseconds = 0;
    };
    struct Upload {
        SecondImagePtr image;
        Kept<Plane> plane;
    };

    /// Forgets what the plan does differently, back to a result that is still there, and gives that.
    PlanePtr keepCommonStart(const PassPlan& plan) {
        std::size_t common = 0;
        while (common < std::min(done.size(), plan.passes.size()) && done[common].pass == plan.passes[common])
            ++common;
        for (; common > 0; --common) {
            done.erase(done.begin() + std::ptrdiff_t(common), done.end());
            if (PlanePtr kept = plan.startsStep(common) ? done.back().result.get() : nullptr)
                return kept;
        }
        done.clear();
        return Access::data(engine, source).plane;
    }

    /// The latest results are the likeliest to be started from.
    void dropBeyondBudget() {
        std::size_t total = 0;
        for (auto entry = done.rbegin(); entry != done.rend(); ++entry) {
            total += entry->bytes;
            if (total > budget)
                entry->result = {};
        }
    }

    void forgetUnusedUploads(const PassPlan& plan) {
        std::erase_if(uploads, [&](const Upload& upload) {
            return std::ranges::none_of(plan.passes, [&](const Pass& pass) {
                return std::ranges::count(pass.operands, upload.image, &Operand::image) > 0;
            });
        });
    }

    PlanePtr planeOf(const SecondImagePtr& image, Queue& queue) {
        auto upload = std::ranges::find(uploads, image, &Upload::image);
        if (upload == uploads.end())
            upload = uploads.insert(upload, {image});
        PlanePtr plane = upload->plane.get();
        if (!plane) {
            plane = queue.upload(image->pixels());
            upload->plane = {engine.budget(), plane, plane->bytes()};
        }
        return plane;
    }

    RunResult execute(const PassPlan& plan, std::size_t stepCount, const std::stop_token& stop) {
        PlanePtr current = keepCommonStart(plan);
        const std::size_t first = done.size();
        const auto queue = Access::backend(engine).begin(stop);
        PlanePtr stepInput;
        for (std::size_t i = first; i < plan.passes.size(); ++i) {
            const Pass& pass = plan.passes[i];
            if (plan.startsStep(i))
                stepInput = current;
            std::vector<PlanePtr> operands;
            operands.reserve(pass.operands.size());
            for (const Operand& operand : pass.operands)
                operands.push_back(operand.image ? planeOf(operand.image, *queue) : stepInput);
            queue->mark();
            current = runPass(*queue, pass, *current, operands);
            queue->mark();
            done.push_back({pass, {engine.budget(), current, current->bytes()}, current->bytes()});
            dropBeyondBudget();
        }
        // Every other interval is the uploads between two passes.
        const std::vector<double> times = queue->finish();

        RunResult result{Access::surface(engine, std::move(current), plan.format, plan.origin),
                         std::vector<double>(stepCount)};
        for (std::size_t i = 0; i < done.size(); ++i) {
            if (i >= first)
                result.milliseconds += done[i].milliseconds = times[2 * (i - first)];
            if (const auto& report = done[i].pass.report.place; report && *report)
                result.kernels.push_back(**report);
            for (const int step : plan.steps[i])
                result.stepMilliseconds[step] += done[i].milliseconds / double(plan.steps[i].size());
        }
        return result;
    }

    /// Where `updated` is the last source with a rectangle replaced, redoes only the part of the last result
    /// that depends on it. Otherwise every earlier result is dropped.
    void moveOnTo(const Surface& updated, const PassPlan& plan, std::span<const Step> steps,
                  RunOptions options) {
        const SurfaceData& data = Access::data(engine, updated);
        const bool follows = source && data.parent.lock() == Access::shared(source) && !options.region &&
                             engine.capabilities().computesParts &&
                             std::ranges::equal(done, plan.passes, {}, &Done::pass);
        const PlanePtr last = follows && !done.empty() ? done.back().result.get() : nullptr;
        std::vector<Done> passes = std::exchange(done, {});
        source = updated;
        options.region = last ? partAffected(data.changed, updated.size(), steps) : std::nullopt;
        if (!options.region)
            return;
        const Image patch = engine.download(engine.run(updated, steps, options));
        const PlanePtr result =
            Access::backend(engine).begin()->patched(*last, patch, {options.region->x, options.region->y});
        for (Done& pass : passes)
            pass.result = {};
        passes.back().result = {engine.budget(), result, result->bytes()};
        done = std::move(passes);
    }

    RunResult runInTiles(std::span<const Step> steps, const RunOptions& options) {
        done.clear();
        const Engine tiled = withTiles(engine, modestTile);
        RunResult result =
            PipelineState{tiled, 0}.run(tiled.upload(engine.download(source).frozen()), steps, options);
        result.surface = engine.upload(tiled.download(std::move(result.surface)).frozen());
        return result;
    }

    RunResult run(const Surface& image, std::span<const Step> steps, const RunOptions& options) {
        return run(image, planFor(image, steps, options), steps, options);
    }

    PassPlan planFor(const Surface& image, std::span<const Step> steps, const RunOptions& options) const {
        const Capabilities can = engine.capabilities();
        PassPlan plan =
            makePlan(image.size(), Access::data(engine, image).format, image.origin(), steps, options, can);
        if (can.computesParts)
            narrow(plan);
        return plan;
    }

    RunResult run(const Surface& image, const PassPlan& plan, std::span<const Step> steps,
                  const RunOptions& options) {
        if (image != source)
            moveOnTo(image, plan, steps, options);
        forgetUnusedUploads(plan);
        RunResult result{source, std::vector<double>(steps.size())};
        if (plan.passes.empty()) {
            done.clear();
            if (plan.format != source.format())
                result.surface = withFormat(engine, source, plan.format);
            return result;
        }
        if (!engine.capabilities().hasOwnMemory) {
            withHostMemory(peakBytes(plan), options.stop,
                           [&] { result = execute(plan, steps.size(), options.stop); });
            return result;
        }
        try {
            return execute(plan, steps.size(), options.stop);
        } catch (const DeviceOutOfMemory&) {
            if (Access::backend(engine).largestPlane().fitsIn(modestTile))
                throw;
        }
        return runInTiles(steps, options);
    }

    Engine engine;
    std::size_t budget;
    Surface source;
    std::vector<Done> done;
    std::vector<Upload> uploads;
};

Pipeline::Pipeline(Engine engine, std::size_t budgetBytes)
    : state_(std::make_unique<PipelineState>(PipelineState{std::move(engine), budgetBytes})) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

RunResult Pipeline::run(const Surface& source, std::span<const Step> steps, const RunOptions& options) {
    PipelineState& state = *state_;
    const PassPlan plan = state.planFor(source, steps, options);
    if (std::optional<RunResult> careful = runCarefully(state.engine, source, plan, steps, options)) {
        state = {state.engine, state.budget};
        return *careful;
    }
    RunResult result = state.run(source, plan, steps, options);
    if (const Format format = formatAfterKernels(source, steps, result); format != result.surface.format())
        result.surface = withFormat(state.engine, result.surface, format);
    return result;
}

RunResult detail::runPlainly(const Engine& engine, const Surface& source, std::span<const Step> steps,
                             const RunOptions& options) {
    return PipelineState{engine, 0}.run(source, steps, options);
}

} // namespace texel
