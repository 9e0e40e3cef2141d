#include "plan/gaps.h"

#include "plan/step_definition.h"
#include <utility>

namespace texel::detail {

namespace {

Format floatsLike(const Format& data) {
    return {
        .depth = Depth::F32, .hasAlpha = false, .channels = data.channels, .meaning = SampleMeaning::Data};
}

} // namespace

Surface markedFloats(const Engine& engine, const Surface& data, const std::stop_token& stop) {
    return renumbered(engine, {Renumbering::Kind::Marked}, {data}, floatsLike(data.format()), stop);
}

Surface GappedData::apply(Renumbering work, const std::vector<Surface>& inputs) const {
    return renumbered(engine_, work, inputs, floatsLike(inputs[0].format()), stop_);
}

Surface GappedData::run(const Step& step, const Surface& source) const {
    const RunResult result = runPlainly(engine_, source, {&step, 1}, {.stop = stop_});
    reports_.insert(reports_.end(), result.kernels.begin(), result.kernels.end());
    return result.surface;
}

Surface GappedData::run(const Pass& pass, const Surface& source, const Surface& operand) const {
    std::vector<PlanePtr> operands;
    if (operand)
        operands.push_back(Access::data(engine_, operand).plane);
    const auto queue = Access::backend(engine_).begin(stop_);
    PlanePtr plane = runPass(*queue, pass, *Access::data(engine_, source).plane, operands);
    queue->finish();
    return Access::surface(engine_, std::move(plane), source.format(), source.origin());
}

Surface GappedData::withOwnGaps(const Surface& result) const {
    return apply({Kind::WithCodes}, {result, apply({Kind::Codes}, {marked_})});
}

Surface GappedData::asItIs(const Step& step) const {
    return run(step, marked_);
}

Surface GappedData::ignoring(float stand, const Step& step) const {
    return withOwnGaps(run(step, filled(stand)));
}

Surface GappedData::averaged(const Step& step, double total) const {
    const Surface weights = run(step, apply({Kind::Presence}, {marked_}));
    return withOwnGaps(apply({Kind::Divided, total, 1e-7 * total}, {run(step, filled(0)), weights, marked_}));
}

Surface GappedData::sharpened(const Step& blur, double amount) const {
    return withOwnGaps(apply({Kind::Extrapolated, amount}, {marked_, averaged(blur)}));
}

Surface GappedData::resampled(const Step& step) const {
    const PassPlan plan = makePlan(marked_.size(), marked_.format(), {}, {&step, 1}, {});
    if (plan.onlyMoves())
        return asItIs(step);
    Step centres = step;
    centres.filter = Filter::Nearest;
    const Surface zeroed = filled(0);
    Surface result = run(centres, zeroed);
    if (step.filter != Filter::Nearest) {
        Pass pass = plan.passes[0];
        const bool limitsRinging = std::exchange(pass.limitsRinging, false);
        // Weights of both signs may all but cancel, and then the pixel under the centre is the better guess.
        const double least = step.filter == Filter::Bilinear ? 0 : 0.25;
        result = apply({Kind::Divided, 1, least},
                       {run(pass, zeroed), run(pass, apply({Kind::Presence}, {marked_})), result});
        if (limitsRinging) {
            pass.limitsRinging = true;
            pass.operands = {{.encoding = pass.out}};
            result = run(pass, filled(math::absentMark), result);
        }
    }
    const Surface whole = apply({Kind::WithCodes}, {result, run(centres, apply({Kind::Codes}, {marked_}))});
    return Access::surface(engine_, Access::data(engine_, whole).plane, whole.format());
}

Surface GappedData::skipping(const Step& step) const {
    PassPlan plan = makePlan(marked_.size(), marked_.format(), {}, {&step, 1}, {});
    if (plan.passes.empty())
        return marked_;
    auto& filter = std::get<Neighbourhood>(plan.passes[0].operation);
    filter.skipsAbsent = true;
    filter.splitsTies = !isWhole_;
    return withOwnGaps(run(plan.passes[0], filled(math::absentMark)));
}

Surface GappedData::spoiled(const Step& step, const Step& reads) const {
    Surface result = run(step, filled(0));
    if (reachOf(step) > 0)
        result = apply({Kind::Spoiled}, {result, run(reads, apply({Kind::Absence}, {marked_}))});
    if (step.image)
        result =
            apply({Kind::WithCodes}, {result, apply({Kind::Codes}, {engine_.upload(step.image->pixels())})});
    return withOwnGaps(result);
}

Surface GappedData::levelled(const Step& step) const {
    return run(step, filled(statistics(engine_, marked_)[0].mean));
}

Surface StepDefinition::aroundGaps(const Step& step, const GappedData& data) const {
    const std::optional<int> radius = reach(step);
    if (!radius || describe().action == StepAction::Copy)
        return data.asItIs(step);
    Step reads = makeStep("dilate", {{"radius", double(*radius)}});
    reads.edge = step.edge;
    return data.spoiled(step, reads);
}

} // namespace texel::detail
