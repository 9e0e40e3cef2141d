#pragma once

#include "texel/engine.h"
#include "texel/user_kernel.h"

namespace texel {

namespace detail {
struct PipelineState;
}

struct RunResult {
    Surface surface;
    /// One for each step given. A step that did not have to run again keeps its earlier time, and steps that
    /// share a pass share its time evenly.
    std::vector<double> stepMilliseconds;
    /// Of the work that this run did; on a GPU, by its own clock.
    double milliseconds = 0;
    /// Of the user's kernels, and of the formulas that ran as compiled ones.
    std::vector<KernelReport> kernels;
};

/// Runs steps again and again, as under a slider. It keeps what lies between the steps, so that a run
/// starts at the first step that changed. For one thread at a time.
class Pipeline {
public:
    /// Keeps at most `budgetBytes` of earlier results, and fewer when the engine's budget is short.
    Pipeline(Engine engine, std::size_t budgetBytes);
    Pipeline(Pipeline&&) noexcept;
    Pipeline& operator=(Pipeline&&) noexcept;
    ~Pipeline();

    RunResult run(const Surface& source, std::span<const Step> steps, const RunOptions& options = {});

private:
    std::unique_ptr<detail::PipelineState> state_;
};

} // namespace texel
