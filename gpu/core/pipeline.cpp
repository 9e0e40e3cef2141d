#include "texel/pipeline.h"

#include "core/backend.h"
#include "core/plan.h"

#include <utility>

namespace texel {

using namespace detail;

struct Pipeline::State {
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
        while (common > 0 && !done[common - 1].result)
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

    Engine engine;
    std::size_t budget;
    Surface source;
    std::vector<Done> done;
};

Pipeline::Pipeline(Engine engine, std::size_t budgetBytes)
    : state_(std::make_unique<State>(State{std::move(engine), budgetBytes})) {}
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

RunResult Pipeline::run(const Surface& source, std::span<const Step> steps, const RunOptions& options) {
    auto& [engine, budget, lastSource, done] = *state_;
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
    queue->mark();
    for (std::size_t i = first; i < plan.passes.size(); ++i) {
        current = queue->run(plan.passes[i], *current);
        queue->mark();
        done.push_back({plan.passes[i], current});
        state_->dropBeyondBudget();
    }
    const std::vector<double> times = queue->finish();

    for (std::size_t i = 0; i < done.size(); ++i) {
        if (i >= first)
            result.milliseconds += done[i].milliseconds = times[i - first];
        if (plan.steps[i] >= 0)
            result.stepMilliseconds[plan.steps[i]] += done[i].milliseconds;
    }
    result.surface = Access::surface(engine, std::move(current), plan.format);
    return result;
}

} // namespace texel
