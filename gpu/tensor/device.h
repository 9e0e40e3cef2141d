#pragma once

#include "plan/plan.h"
#include "tensor/frames.h"

// What is done with tensors in device memory. Only a build with CUDA defines these.
namespace texel::detail {

/// A launch has a block for each frame or three planes, and can count no further.
constexpr int mostFramesAtOnce = 1 << 15;

void followOnCuda(const Engine& engine, CallerStream stream);
Surface gatherOnCuda(const Engine& engine, const Tensor& tensor, Sheet sheet);
void scatterOnCuda(const Engine& engine, const Surface& surface, const Tensor& tensor, Sheet sheet);
std::shared_ptr<std::byte> scratchOnCuda(const Engine& engine, std::size_t bytes);

/// Moves, scales, blurs and rotates all frames at once, in their own memory. False for any other plan, and
/// where a NaN or an infinity turns up.
bool runDirectly(const Engine& engine, const Tensor& source, const PassPlan& plan, const Tensor& result);

/// The same for the metrics of single samples, SSIM and MS-SSIM. It asks for data's range only where the
/// extremes do not settle it.
std::optional<std::vector<Measures>> measureDirectly(const Engine& engine, const Tensor& a, const Tensor& b,
                                                     const MetricList& metrics,
                                                     const TensorPairOptions& options,
                                                     const std::function<Interval()>& findRange);

} // namespace texel::detail
