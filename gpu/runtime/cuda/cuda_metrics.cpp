// The part of CudaQueue that measures.
#include "runtime/cuda/cuda_queue.h"
#include "runtime/cuda/kernels/metric_kernels.h"

#include <bit>

namespace texel::cuda {

using namespace detail;

namespace {

/// Values that kernels add to, starting at zero.
template <typename Value>
class Accumulator {
public:
    Accumulator(CudaBackend& backend, std::size_t count)
        : stream_(backend.stream), count_(count), block_(backend.memory.allocate(count * sizeof(Value))) {
        check(cudaMemsetAsync(block_.get(), 0, count * sizeof(Value), stream_));
    }

    Value* device() const { return reinterpret_cast<Value*>(block_.get()); }

    /// Waits for the kernels.
    std::vector<Value> read() const {
        std::vector<Value> values(count_);
        check(cudaMemcpyAsync(values.data(), device(), count_ * sizeof(Value), cudaMemcpyDeviceToHost,
                              stream_));
        check(cudaStreamSynchronize(stream_));
        return values;
    }

private:
    cudaStream_t stream_;
    std::size_t count_;
    DeviceMemory::Block block_;
};

MeasuredSource sourceOf(CudaBackend& backend, const MeasuredImage& image) {
    return {backend.tables.source(*image.plane, {image.plane->depth, image.curve}), image.isSrgb,
            image.premultiplied, image.toSrgb};
}

/// A Pair, and what it points to.
struct OwnedPair {
    OwnedPair(CudaBackend& backend, const Comparison& comparison)
        : pair{sourceOf(backend, comparison.a), sourceOf(backend, comparison.b), comparison.region,
               comparison.noiseFloor} {
        if (!comparison.map)
            return;
        map = std::make_shared<DevicePlane>(backend.arrays, comparison.region.size(), Depth::U8);
        colors = backend.memory.upload(std::as_bytes(std::span(&*comparison.map, 1)));
        pair.map = arrayOf(*map).surface;
        pair.mapColors = reinterpret_cast<const math::MapColors*>(colors.get());
    }

    Pair pair;
    PlanePtr map;
    DeviceMemory::Block colors;
};

} // namespace

Measurement<ErrorTotals> CudaQueue::errors(const Comparison& comparison, std::vector<Difference>* worst) {
    const OwnedPair owned(backend_, comparison);
    const Accumulator<ErrorTotals> totals(backend_, 1);
    if (!worst) {
        launchErrors(owned.pair, totals.device(), nullptr, stream_);
        return {totals.read()[0], owned.map};
    }

    constexpr int block = math::differenceBlock;
    const Rect region = comparison.region;
    const int across = (region.width + block - 1) / block;
    const Accumulator<WorstKey> keys(backend_, std::size_t(across) * ((region.height + block - 1) / block));
    launchErrors(owned.pair, totals.device(), keys.device(), stream_);
    int index = 0;
    for (const WorstKey key : keys.read()) {
        const int place = int(~unsigned(key));
        if (const auto error = std::bit_cast<float>(unsigned(key >> 32)); error > 0)
            worst->push_back({{region.x + index % across * block + place % block,
                               region.y + index / across * block + place / block},
                              error});
        ++index;
    }
    return {totals.read()[0], owned.map};
}

Measurement<double> CudaQueue::ssimLoss(const Comparison& comparison, int channels) {
    const OwnedPair owned(backend_, comparison);
    const Accumulator<double> sum(backend_, 1);
    launchSsimLoss(owned.pair, channels, ssimWindow(), sum.device(), stream_);
    return {sum.read()[0], owned.map};
}

Measurement<double> CudaQueue::flip(const Comparison& comparison, const FlipFilters& filters) {
    const OwnedPair owned(backend_, comparison);
    std::vector<math::Rgba> all;
    for (const auto* part :
         {&filters.color.across, &filters.color.down, &filters.feature.across, &filters.feature.down})
        all.insert(all.end(), part->begin(), part->end());
    const int radius = filters.color.radius();
    const auto weights = backend_.memory.upload(std::as_bytes(std::span(all)));
    const auto scratch = backend_.memory.allocate(flipScratchBytes(comparison.region.size(), radius));
    const Accumulator<double> sum(backend_, 1);
    launchFlip(owned.pair,
               {radius, reinterpret_cast<const math::Rgba*>(weights.get()),
                reinterpret_cast<math::Rgba*>(scratch.get())},
               sum.device(), stream_);
    return {sum.read()[0], owned.map};
}

Histogram CudaQueue::histogram(const MeasuredImage& image, Rect region) {
    const Accumulator<Histogram> bins(backend_, 1);
    launchHistogram(sourceOf(backend_, image), region, reinterpret_cast<unsigned*>(bins.device()), stream_);
    return bins.read()[0];
}

} // namespace texel::cuda
