#include "base/build.h"

#include "tensor/device.h"
#include "texel/error.h"
#include "texel/range.h"

namespace texel {

using namespace detail;

namespace {

Interval rangeOfFrames(const Engine& engine, const Tensor& tensor) {
    ValueCensus census;
    const int most = Sheet().mostFrames(engine, tensor.size);
    for (int first = 0; first < tensor.frames; first += most)
        census.add({engine, surfaceOf(engine, tensor.slice(first, most))});
    return census.range();
}

void checkTensorPair(const Engine& engine, const Tensor& a, const Tensor& b,
                     const TensorPairOptions& options) {
    checkTensor(engine, a);
    checkTensor(engine, b);
    if (a.size != b.size)
        throw Error("the sizes differ: " + toString(a.size) + " and " + toString(b.size));
    if (a.frames != b.frames)
        throw Error("the batches differ: " + std::to_string(a.frames) + " and " + std::to_string(b.frames) +
                    " images");
    if (options.border < 0)
        throw Error("a border cannot be negative");
    if (options.range && !(options.range->span() > 0 && std::isfinite(options.range->span())))
        throw Error("a range must be finite, and rise");
    if (!options.mask)
        return;
    checkTensor(engine, *options.mask);
    if (options.mask->frames != 1 && options.mask->frames != a.frames)
        throw Error("there are " + std::to_string(options.mask->frames) + " masks for " +
                    std::to_string(a.frames) + " images");
}

} // namespace

std::vector<Measures> measure(const Engine& engine, const Tensor& a, const Tensor& b,
                              const MetricList& metrics, const TensorPairOptions& options) {
    checkTensorPair(engine, a, b, options);
    follow(engine, options.stream);
    std::optional<Interval> range = options.range;
    const auto findRange = [&] { return range ? *range : range.emplace(rangeOfFrames(engine, a)); };
    if constexpr (builtWithCuda)
        if (auto measures = measureDirectly(engine, a, b, metrics, options, findRange))
            return std::move(*measures);
    if (a.frames > 1 && a.format.isData() && b.format.isData())
        findRange();

    const auto maskOf = [&](int frame) {
        return options.mask ? surfaceOf(engine, options.mask->slice(frame)) : Surface();
    };
    const Surface sharedMask = options.mask && options.mask->frames == 1 ? maskOf(0) : Surface();
    std::vector<Measures> all(a.frames);
    forEachFrame(engine, a, [&](int frame) {
        const auto sideOf = [&](const Tensor& tensor) {
            return PairSide{surfaceOf(engine, tensor.slice(frame))};
        };
        all[frame] = Pair(engine, sideOf(a), sideOf(b),
                          {.border = options.border,
                           .range = range,
                           .maskOnEngine = sharedMask ? sharedMask : maskOf(frame)})
                         .measure(metrics);
    });
    return all;
}

} // namespace texel
