// A plan's passes on a tensor's own memory.
#include "tensor/device.h"
#include "tensor/tensor_job.h"

namespace texel::detail {

using cuda::FilterTarget;
using cuda::Planes;
using cuda::TensorJob;

namespace {

bool hasKernelsForPlanes(const Pass& pass) {
    return movesPixels(pass) || std::holds_alternative<Resample>(pass.operation) ||
           std::holds_alternative<Rotate>(pass.operation);
}

/// Moving pixels only changes how they are addressed.
Tensor seenThrough(Tensor tensor, const Pass& pass) {
    const auto& [origin, across, down] = std::get<Remap>(pass.operation);
    const auto offsetOf = [old = tensor.strides](Point p) { return p.x * old.column + p.y * old.row; };
    tensor.data += offsetOf(origin);
    tensor.strides.column = offsetOf(across);
    tensor.strides.row = offsetOf(down);
    tensor.size = pass.size;
    return tensor;
}

Tensor tensorIn(const Planes& planes, const Tensor& like) {
    Tensor tensor = planesLike(like, planes.size, {.depth = Depth::F32, .channels = planes.channels});
    tensor.data = reinterpret_cast<std::byte*>(planes.data);
    return tensor;
}

void resamplePlanes(TensorJob& job, const Tensor& like, const Planes& source, const Resample& filters,
                    const FilterTarget& target) {
    if (filters.isGaussianWithin(largestDirectRadius))
        return launchGaussianPlanes(source, target, filters.x, job.lane.stream);
    cuda::DeviceTables& tables = job.lane.tables;
    const cuda::Weights across = tables.weights(filters.x, Axis::X, cuda::planeTileColumns);
    const cuda::Weights down = tables.weights(filters.y, Axis::Y);
    if (across.tileCount > 0)
        return launchResamplePlanes(source, target, across, down, job.lane.stream);
    const auto between = job.newPlanes(like, {source.size.width, filters.y.length});
    launchResamplePlanes(source, {between, target.metNonFinite},
                         tables.weights(identityFilter(source.size.width), Axis::X, cuda::planeTileColumns),
                         down, job.lane.stream);
    launchResamplePlanesAcross(between, target, across, job.lane.stream);
}

void filterPlanes(TensorJob& job, const Tensor& like, const Planes& source, const Pass& pass,
                  const FilterTarget& target) {
    if (std::holds_alternative<Rotate>(pass.operation))
        return launchRotatePlanes(source, target, pass, job.lane.stream);
    resamplePlanes(job, like, source, std::get<Resample>(pass.operation), target);
    if (pass.limitsRinging)
        launchLimitPlanes(source, target.planes, Sampling(pass), job.lane.stream);
}

bool suitsPlanes(const Tensor& source, const PassPlan& plan) {
    // A launch counts rows of blocks only to 65535.
    constexpr int mostRows = 1 << 17;
    const auto isSuited = [](const Pass& pass) {
        return hasKernelsForPlanes(pass) && pass.size.height <= mostRows;
    };
    return source.size.height <= mostRows && std::ranges::all_of(plan.passes, isSuited) &&
           plan.format.channels == source.format.channels &&
           (plan.onlyMoves() ||
            (cuda::hasPlainSamples(source.format) && !source.format.space.curve.tables()));
}

} // namespace

bool runDirectly(const Engine& engine, const Tensor& source, const PassPlan& plan, const Tensor& result) {
    if (!suitsPlanes(source, plan) || (plan.onlyMoves() && source.isBfloat != result.isBfloat))
        return false;
    TensorJob job(engine);
    cuda::CudaLane& lane = job.lane;
    int& metNonFinite = lane.mailbox.slots<int>(1)[0] = 0;
    Tensor current = source;
    TensorJob::OwnPlanes latest{};
    TensorJob::OwnPlanes stepInput{};
    const Encoding* stored = nullptr;
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        if (movesPixels(pass)) {
            current = seenThrough(current, pass);
            continue;
        }
        TensorJob::OwnPlanes input = job.decoded(current, float(pass.in.unit()), pass.in.curve);
        input.memory = input.memory ? input.memory : latest.memory;
        if (plan.startsStep(i))
            stepInput = input;
        stored = &pass.out;
        const bool mayWriteResult = i + 1 == plan.passes.size() && stored->curve == TransferCurve::linear();
        const std::optional<Planes> own = mayWriteResult ? cuda::asPlanes(result) : std::nullopt;
        latest = own ? TensorJob::OwnPlanes{*own} : job.newPlanes(source, pass.size);
        filterPlanes(job, source, input, pass,
                     {latest, &metNonFinite, float(pass.sharpening.value_or(0)), stepInput});
        current = own ? result : tensorIn(latest, source);
    }
    if (!stored)
        launchStridedCopy(cuda::Strided(current), cuda::Strided(result), lane.stream);
    else if (current.data != result.data)
        launchEncode(cuda::asPlanes(current).value(), float(stored->unit()),
                     lane.tables.curveOf(stored->curve), cuda::Strided(result), lane.stream);
    lane.mailbox.wait();
    return metNonFinite == 0;
}

} // namespace texel::detail
