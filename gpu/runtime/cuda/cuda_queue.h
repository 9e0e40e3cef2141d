#pragma once

#include "runtime/cuda/cuda_backend.h"

namespace texel::cuda {

/// Picks the kernels for each pass and launches them on the back end's stream.
class CudaQueue : public detail::Queue {
public:
    CudaQueue(CudaBackend& backend, std::stop_token stop);

    detail::PlanePtr upload(const Image& image) override;
    Image download(const detail::Plane& plane, Rect region, const Format& format) override;
    detail::PlanePtr run(const detail::Pass& pass, const detail::Plane& source,
                         std::span<const detail::PlanePtr> operands) override;
    detail::PlanePtr compose(Size size, std::uint32_t background, std::span<const detail::Layer> layers,
                             const TransferCurve& display) override;
    detail::Measurement<detail::ErrorTotals> errors(const detail::Comparison& comparison,
                                                    std::vector<Difference>* worst) override;
    detail::Measurement<double> ssimLoss(const detail::Comparison& comparison, int channels) override;
    detail::Measurement<double> flip(const detail::Comparison& comparison,
                                     const detail::FlipFilters& filters) override;
    Histogram histogram(const detail::MeasuredImage& image, Rect region) override;
    void mark() override;
    std::vector<double> finish() override;

private:
    detail::PlanePtr newPlane(Size size, Depth depth);
    /// The same work as two simpler passes, where no kernel does it in one.
    std::optional<std::pair<detail::Pass, detail::Pass>> inTwo(const detail::Pass& pass);
    void launch(const detail::Pass& pass, const KernelInput& source, const KernelOutput& target,
                std::span<const detail::PlanePtr> operands);
    void launch(const detail::Resample& resample, const KernelInput& source, const KernelOutput& target);

    CudaBackend& backend_;
    std::scoped_lock<std::mutex> turn_;
    std::stop_token stop_;
    cudaStream_t stream_;
    DeviceTables& tables_;
    std::size_t marks_ = 0;
};

} // namespace texel::cuda
