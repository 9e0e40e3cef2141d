#include "texel/pipeline.h"

#include "core/backend.h"
#include "core/plan.h"

#include <utility>

namespace texel {

using namespace detail;

struct Pipeline::State {
    using Uploads = std::map<std::shared_ptr<const Image>, PlanePtr>;
    struct Done {
        Pass pass;
        /// Null once it has been given up to stay within the budget.
        PlanePtr result;
        double milliseconds = 0;
    };

    /// Forgets what the plan does differently, back to a result that is still there to start from.
    void keepCommonStart(const Plan& plan) {
        std::size_t common = 0;
        while (common < std::min(done.size(), plan.passes.size()) && done[common].pass == plan.passes[common])
            ++common;
        while (common > 0 && !(done[common - 1].result && plan.startsStep(common)))
            --common;
        done.erase(done.begin() + std::ptrdiff_t(common), done.end());
    }

    /// The latest results are the likeliest to be started from.
    void dropBeyondBudget() {
        std::size_t total = 0;
        for (auto entry = done.rbegin(); entry != done.rend(); ++entry)
            if (entry->result && (total += entry->result->bytes()) > budget)
                entry->result = nullptr;
    }

    /// Second images stay uploaded for as long as the steps use them.
    void uploadOperands(const Plan& plan, Queue& queue) {
        Uploads used;
        for (const Pass& pass : plan.passes)
            for (const Operand& operand : pass.operands)
                if (const auto& image = operand.image; image && !used.contains(image))
                    used[image] = uploads.contains(image) ? uploads[image] : queue.upload(*image);
        uploads = std::move(used);
    }

    Engine engine;
    std::size_t budget;
    Surface source;
    std::vector<Done> done;
    Uploads uploads;
};

Pipeline::Pipeline(Engine engine, std::size_t budgetBytes)
    : state_(std::make_unique<State>(State{std::move(engine), budgetBytes})) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

RunResult Pipeline::run(const Surface& source, std::span<const Step> steps, const RunOptions& options) {
    auto& [engine, budget, lastSource, done, uploads] = *state_;
    const SurfaceData& data = Access::data(engine, source);
    Plan plan = makePlan(source.size(), source.format(), steps, options);
    if (!engine.isCuda())
        narrow(plan);
    if (std::exchange(lastSource, source) != source)
        done.clear();
    state_->keepCommonStart(plan);

    RunResult result{source, std::vector<double>(steps.size())};
    if (plan.passes.empty())
        return result;

    const std::size_t first = done.size();
    PlanePtr current = done.empty() ? data.plane : done.back().result;
    const auto queue = Access::backend(engine).begin(options.stop);
    state_->uploadOperands(plan, *queue);
    queue->mark();
    PlanePtr stepInput;
    for (std::size_t i = first; i < plan.passes.size(); ++i) {
        if (plan.startsStep(i))
            stepInput = current;
        std::vector<PlanePtr> operands;
        for (const Operand& operand : plan.passes[i].operands)
            operands.push_back(operand.image ? uploads.at(operand.image) : stepInput);
        current = queue->run(plan.passes[i], *current, operands);
        queue->mark();
        done.push_back({plan.passes[i], current});
        state_->dropBeyondBudget();
    }
    const std::vector<double> times = queue->finish();

    for (std::size_t i = 0; i < done.size(); ++i) {
        if (i >= first)
            result.milliseconds += done[i].milliseconds = times[i - first];
        for (const int step : plan.steps[i])
            result.stepMilliseconds[step] += done[i].milliseconds / double(plan.steps[i].size());
    }
    result.surface = Access::surface(engine, std::move(current), plan.format);
    return result;
}

} // namespace texel
