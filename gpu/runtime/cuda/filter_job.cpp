#include "runtime/cuda/filter_job.h"

#include "runtime/cuda/cuda_backend.h"

namespace texel::cuda {

FilterJob::FilterJob(CudaLane& lane, const detail::Pass& asPlanned, const Band& all,
                     std::vector<KernelInput> others, std::stop_token stop)
    : pass(asPlanned), whole(all), operands(std::move(others)), stream(lane.stream), device(lane.device),
      room(lane.room), lane_(lane), memory_(lane.memory), stop_(std::move(stop)) {}

void FilterJob::forEachBand(const Band& work, double instructionsPerPixel,
                            const std::function<void(const Band&)>& launch, int blockRows) const {
    // No fewer pixels than fill the GPU, and in whole blocks.
    const double pixels = std::max(0x1p17, 1e11 / instructionsPerPixel);
    const int rows =
        blockRows * (int(std::min<double>(pixels / work.rows.width, work.rows.height)) / blockRows + 1);
    for (Band band = work; band.rows.y < work.rows.bottom(); band.rows.y += rows) {
        band.rows.height = std::min(rows, work.rows.bottom() - band.rows.y);
        launch(band);
        endBand(stream, stop_);
    }
}

FilterJob::Between FilterJob::between(Size size, const detail::Encoding& encoding) {
    const auto& plane =
        *planes_.emplace_back(std::make_shared<DevicePlane>(lane_.arrays, size, encoding.storage()));
    return {lane_.tables.target(plane, encoding), lane_.tables.source(plane, encoding)};
}

KernelInput FilterJob::floatSource() {
    if (whole.source.depth == Depth::F32)
        return whole.source;
    const Between floats = between(whole.source.size);
    launchConvert(whole.source, floats.target, stream);
    return floats.source;
}

Curve FilterJob::curveOf(const TransferCurve& curve) const {
    return lane_.tables.curveOf(curve);
}

SharedBuffer FilterJob::sharedBuffer(std::size_t bytes) const {
    return makeSharedBuffer(lane_, bytes);
}

} // namespace texel::cuda
