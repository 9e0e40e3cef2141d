#include "texel/banded_shrink.h"

#include "plan/plan.h"
#include "runtime/host/resample.h"
#include "texel/error.h"

#include <mutex>
#include <utility>

namespace texel {

namespace {

using detail::Pass;
using detail::Resample;
using host::HostPlane;

/// A part of the shrunk image, which is computed once all that it reads has come. Neighbours both read
/// the margin between them.
struct Slab {
    Rect result;
    Rect read;
    std::int64_t missingPixels = read.size().pixels();
    /// At least as large as `read`, from its first piece until it is computed.
    Image buffer;
};

/// How the first pass is cut up.
struct Cutting {
    /// Shrinks each band along its rows as it comes, so that the slabs gather less.
    std::optional<Pass> across;
    Pass rest;
    std::vector<Slab> slabs;
};

std::size_t bytesOf(Rect area, const detail::Encoding& encoding) {
    return area.size().pixels() * encoding.storage().pixelBytes();
}

std::vector<Slab> slabsOf(Pass pass, bool areColumns, double bytes) {
    const auto& resample = std::get<Resample>(pass.operation);
    const Size source{resample.x.sourceLength, resample.y.sourceLength};
    const Rect whole = pass.needed;
    const int length = areColumns ? whole.width : whole.height;
    // Long enough that margins are the smaller part of the work. The filters take outputs in pairs, and
    // other pairs might round otherwise.
    const double share = bytes / double(bytesOf(sourceNeeded(pass, source), pass.in));
    const int each = 2 * std::max(int(std::min(share, 1.0) * length / 2), 4);
    std::vector<Slab> slabs;
    for (int done = 0; done < length; done += each) {
        pass.needed = intersection(whole, areColumns ? Rect{whole.x + done, whole.y, each, whole.height}
                                                     : Rect{whole.x, whole.y + done, whole.width, each});
        slabs.push_back({pass.needed, sourceNeeded(pass, source)});
    }
    return slabs;
}

std::optional<Cutting> cuttingOf(const BandedSource& source, const detail::PassPlan& plan) {
    // What a user's kernel makes of the format is only known to a Pipeline.
    const auto isWhole = [](const Pass& pass) {
        return std::holds_alternative<detail::WholeImage>(pass.operation);
    };
    if (source.format.isData() || plan.passes.empty() || !plan.startsStep(1) ||
        std::ranges::any_of(plan.passes, isWhole))
        return {};
    const Pass& first = plan.passes[0];
    const auto* resample = std::get_if<Resample>(&first.operation);
    if (!resample || first.limitsRinging || !first.operands.empty() ||
        first.size.pixels() > source.size.pixels() / 4)
        return {};

    Cutting cutting{.rest = first};
    // Below this, the floats between the axes would be nearly as large as the source.
    constexpr double leastStepToSplit = 6;
    if (!source.comesInColumns && resample->x.step > leastStepToSplit) {
        auto [across, down] = splitByAxis(first, detail::Axis::X);
        if (across.size.height == source.size.height)
            cutting = {std::move(across), std::move(down)};
    }
    // Margins cost little once the rows have been shrunk.
    cutting.slabs = slabsOf(cutting.rest, source.comesInColumns, cutting.across ? 1 << 20 : 4 << 20);
    // Up to three slabs are gathered at a time.
    const std::size_t room = bytesOf(Rect::of(source.size), first.in) / 3;
    const bool savesMemory = std::ranges::all_of(
        cutting.slabs, [&](const Slab& each) { return bytesOf(each.read, cutting.rest.in) <= room; });
    return savesMemory ? std::optional(std::move(cutting)) : std::nullopt;
}

detail::PassPlan narrowedPlan(const BandedSource& source, std::span<const Step> steps,
                              const RunOptions& options) {
    detail::PassPlan plan =
        detail::makePlan(source.size, source.format, {}, steps, options, Engine::cpu().capabilities());
    narrow(plan);
    return plan;
}

} // namespace

struct BandedShrink::State {
    /// Fresh memory costs more than filling it, so buffers are used again. Call it under the mutex.
    Image takeBuffer() {
        if (!idleBuffers.empty()) {
            Image buffer = std::move(idleBuffers.back());
            idleBuffers.pop_back();
            return buffer;
        }
        Size largest;
        for (const Slab& slab : cutting.slabs)
            largest = {std::max(largest.width, slab.read.width), std::max(largest.height, slab.read.height)};
        return {largest, cutting.rest.in.storage()};
    }

    void gather(const HostPlane& piece) {
        const Rect held = piece.held();
        for (Slab& slab : cutting.slabs) {
            const Rect common = intersection(held, slab.read);
            if (common.empty())
                continue;
            std::unique_lock lock(mutex);
            if (!slab.buffer)
                slab.buffer = takeBuffer();
            HostPlane gathered(
                piece.size,
                slab.buffer.part(Rect::of(slab.read.size())).withOrigin({slab.read.x, slab.read.y}));
            lock.unlock();
            gathered.paste(
                piece.image().part({common.x - held.x, common.y - held.y, common.width, common.height}),
                {common.x - slab.read.x, common.y - slab.read.y});
            lock.lock();
            slab.missingPixels -= common.size().pixels();
            if (slab.missingPixels > 0)
                continue;
            lock.unlock();
            Pass part = cutting.rest;
            part.needed = slab.result;
            host::run(std::get<Resample>(part.operation), {part, gathered, *shrunk, stop});
            lock.lock();
            idleBuffers.push_back(std::exchange(slab.buffer, {}));
        }
    }

    Size sourceSize;
    detail::PassPlan plan;
    Cutting cutting;
    std::stop_token stop;
    detail::WeightTable acrossWeights =
        cutting.across ? host::weightsAcross(*cutting.across) : detail::WeightTable{};
    std::shared_ptr<HostPlane> shrunk = std::make_shared<HostPlane>(plan.passes[0]);
    std::vector<Image> idleBuffers;
    /// For those, and for what the slabs have gathered.
    std::mutex mutex;
};

bool BandedShrink::suits(const BandedSource& source, std::span<const Step> steps, const RunOptions& options) {
    return cuttingOf(source, narrowedPlan(source, steps, options)).has_value();
}

BandedShrink::BandedShrink(const BandedSource& source, std::span<const Step> steps,
                           const RunOptions& options) {
    detail::PassPlan plan = narrowedPlan(source, steps, options);
    std::optional<Cutting> cutting = cuttingOf(source, plan);
    if (!cutting)
        throw Error("these steps cannot take their source in bands");
    state_.reset(new State{source.size, std::move(plan), std::move(*cutting), options.stop});
}

BandedShrink::~BandedShrink() = default;

void BandedShrink::add(const Image& band) {
    const HostPlane source(state_->sourceSize, band);
    if (!state_->cutting.across)
        return state_->gather(source);
    Pass part = *state_->cutting.across;
    part.needed = intersection(part.needed, {0, band.origin().y, part.size.width, band.height()});
    if (part.needed.empty())
        return;
    HostPlane narrowed(part);
    host::resampleWith(state_->acrossWeights, {part, source, narrowed, state_->stop});
    state_->gather(narrowed);
}

Image BandedShrink::finish() {
    const detail::PassPlan& plan = state_->plan;
    if (!state_->shrunk || std::ranges::any_of(state_->cutting.slabs, &Slab::missingPixels))
        throw Error("each band of the source must come once");
    state_->idleBuffers.clear();
    const auto queue = detail::Access::backend(Engine::cpu()).begin(state_->stop);
    detail::PlanePtr current = std::move(state_->shrunk);
    detail::PlanePtr stepInput;
    for (std::size_t i = 1; i < plan.passes.size(); ++i) {
        if (plan.startsStep(i))
            stepInput = current;
        std::vector<detail::PlanePtr> operands;
        operands.reserve(plan.passes[i].operands.size());
        for (const detail::Operand& operand : plan.passes[i].operands)
            operands.push_back(operand.image ? queue->upload(operand.image->pixels()) : stepInput);
        current = runPass(*queue, plan.passes[i], *current, operands);
    }
    return queue->download(*current, Rect::of(current->size), plan.format).withOrigin(plan.origin);
}

} // namespace texel
