#pragma once

#include "runtime/cuda/cuda_backend.h"

namespace texel::cuda {

/// Picks the kernels for each pass and launches them on a lane's stream.
class CudaQueue : public detail::Queue {
public:
    CudaQueue(int device, CudaLane& lane, std::stop_token stop);

    detail::PlanePtr upload(const Image& image) override;
    detail::PlanePtr patched(const detail::Plane& plane, const Image& patch, Point at) override;
    bool patchInPlace(detail::Plane& plane, const Image& patch, Point at) override;
    Image download(const detail::Plane& plane, Rect region, const Format& format) override;
    detail::PlanePtr run(const detail::Pass& pass, const detail::Plane& source,
                         std::span<const detail::PlanePtr> operands) override;
    detail::PlanePtr compose(Size size, std::uint32_t background, std::span<const detail::Layer> layers,
                             const TransferCurve& display) override;
    detail::PlanePtr mosaic(std::span<const detail::PlanePtr> strips, Size tile, Size grid) override;
    detail::Findings survey(const detail::Survey& survey, const detail::Comparison& comparison,
                            bool wantsMap) override;
    void mark() override;
    std::vector<double> finish() override;

private:
    detail::PlanePtr newPlane(Size size, const Format& format);
    void copyIn(const Image& image, const detail::Plane& plane, Point at);
    /// Three floats are padded on the device, and pass through an array that is not.
    void forEachLooseBand(Size size, const std::function<void(Rect, const Array&)>& work);
    /// The same work as two simpler passes, where no kernel does it in one.
    std::optional<std::pair<detail::Pass, detail::Pass>> inTwo(const detail::Pass& pass);
    void launch(const detail::Resample& resample, const KernelInput& source, const KernelOutput& target);
    void launch(const detail::Neighbourhood& filter, const detail::Pass& pass, const KernelInput& source,
                const KernelOutput& target, std::span<const detail::PlanePtr> operands);
    void run(const detail::WholeImage& whole, const detail::Pass& pass, const detail::Plane& source,
             const detail::Plane& result);

    CudaLane& lane_;
    std::scoped_lock<std::mutex> turn_;
    std::stop_token stop_;
    cudaStream_t stream_;
    DeviceTables& tables_;
    std::size_t marks_ = 0;
};

} // namespace texel::cuda
