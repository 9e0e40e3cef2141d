#include "runtime/cuda/cuda_queue.h"

#include "steps/blur/gaussian.h"
#include "texel/error.h"

namespace texel::cuda {

using namespace detail;

namespace {

bool isIdentity(const AxisFilter& filter) {
    return filter == identityFilter(filter.length);
}

bool isSmallGaussian(const AxisFilter& filter) {
    return filter.kernel == Kernel::Gaussian && filter.step == 1 && filter.origin == 0 &&
           filter.reach < largestDirectRadius + 1;
}

/// Whether a group's taps fit the tiled kernel, and leave it more work than margin.
bool fitsTile(const AxisFilter& filter) {
    constexpr double largestStep = 12;
    return filter.step <= largestStep && groupHeight * filter.step + 2 * filter.reach + 2 <= tileRows;
}

} // namespace

CudaQueue::CudaQueue(CudaBackend& backend, std::stop_token stop)
    : backend_(backend), turn_(backend.turn), stop_(std::move(stop)), stream_(backend.stream),
      tables_(backend.tables) {
    check(cudaSetDevice(backend.device));
}

PlanePtr CudaQueue::newPlane(Size size, Depth depth) {
    return std::make_shared<DevicePlane>(backend_.arrays, size, depth);
}

PlanePtr CudaQueue::upload(const Image& image) {
    PlanePtr plane = newPlane(image.size(), image.format().depth);
    check(cudaMemcpy2DToArrayAsync(arrayOf(*plane).array, 0, 0, image.row(0), image.rowBytes(),
                                   image.rowBytes(), image.height(), cudaMemcpyHostToDevice, stream_));
    return plane;
}

Image CudaQueue::download(const Plane& plane, Rect region, const Format& format) {
    Image image(region.size(), format);
    check(cudaMemcpy2DFromArrayAsync(image.row(0), image.rowBytes(), arrayOf(plane).array,
                                     std::size_t(region.x) * bytesPerPixel(plane.depth), region.y,
                                     image.rowBytes(), region.height, cudaMemcpyDeviceToHost, stream_));
    return image;
}

std::optional<std::pair<Pass, Pass>> CudaQueue::inTwo(const Pass& pass) {
    if (std::holds_alternative<Remap>(pass.operation) || std::holds_alternative<Convert>(pass.operation))
        return {};
    // The first works in the working format, and the second finishes its result.
    const auto then = [&](const Pass& second) {
        Pass first = pass;
        first.out = {};
        first.sharpening = second.operands.empty() ? pass.sharpening : std::nullopt;
        return std::pair{first, second};
    };
    if (pass.out.curve.tables())
        return then({Convert{}, pass.size, {}, pass.out});
    if (pass.sharpening) {
        const Pointwise mix{
            {makeStep(StepKind::Sharpen, {0, *pass.sharpening})}, TransferCurve::linear(), false};
        Pass mixing{mix, pass.size};
        mixing.out = pass.out;
        mixing.operands = pass.operands;
        return then(mixing);
    }
    if (const auto* resample = std::get_if<Resample>(&pass.operation)) {
        const auto& [x, y] = *resample;
        if (!(fitsTile(x) && fitsTile(y)) && !isIdentity(x) && !isIdentity(y))
            return splitByAxis(pass, Axis::Y);
    }
    return {};
}

PlanePtr CudaQueue::run(const Pass& pass, const Plane& source, std::span<const PlanePtr> operands) {
    if (stop_.stop_requested())
        throw Cancelled();
    const auto* remap = std::get_if<Remap>(&pass.operation);
    if (!remap && !std::holds_alternative<Convert>(pass.operation) && pass.in.curve.tables()) {
        const Pass toWorking{Convert{}, source.size, pass.in};
        Pass fromWorking = pass;
        fromWorking.in = {};
        return run(fromWorking, *run(toWorking, source, {}), operands);
    }
    if (const auto two = inTwo(pass))
        return run(two->second, *run(two->first, source, operands), operands);

    PlanePtr result = newPlane(pass.size, pass.out.depth);
    if (remap)
        launchRemap(arrayOf(source).surface, arrayOf(*result).surface, pass.size, source.depth, *remap,
                    stream_);
    else
        launch(pass, tables_.source(source, pass.in), tables_.target(*result, pass.out), operands);
    return result;
}

void CudaQueue::launch(const Pass& pass, const KernelInput& source, const KernelOutput& target,
                       std::span<const PlanePtr> operands) {
    if (const auto* rotate = std::get_if<Rotate>(&pass.operation))
        launchRotate(source, target, *rotate, stream_);
    else if (const auto* resample = std::get_if<Resample>(&pass.operation))
        launch(*resample, source, target);
    else if (std::holds_alternative<Pointwise>(pass.operation))
        launchPointwise(source, target, tables_.program(pass, operands), stream_);
    else
        launchConvert(source, target, stream_);
}

void CudaQueue::launch(const Resample& resample, const KernelInput& source, const KernelOutput& target) {
    const auto& [x, y] = resample;
    if (isSmallGaussian(x) && isSmallGaussian(y))
        launchGaussian(source, target, x, stream_);
    else if (!fitsTile(y))
        launchResampleDown(source, target, tables_.weights(y, Axis::Y), stream_);
    else if (!fitsTile(x))
        launchResampleAcross(source, target, tables_.weights(x, Axis::X), stream_);
    else
        launchResampleTiles(source, target, tables_.weights(x, Axis::X), tables_.weights(y, Axis::Y),
                            stream_);
}

PlanePtr CudaQueue::compose(Size size, std::uint32_t background, std::span<const Layer> layers,
                            const TransferCurve& display) {
    PlanePtr frame = newPlane(size, Depth::U8);
    const KernelOutput target = tables_.target(*frame, {Depth::U8, display});
    launchFill(target, background, stream_);
    for (const Layer& layer : layers)
        launchCompose(tables_.source(*layer.pixels, {}), target, layer.position, layer.shading, stream_);
    return frame;
}

void CudaQueue::mark() {
    auto& events = backend_.events;
    if (marks_ == events.size()) {
        Event event;
        check(cudaEventCreate(event.out()));
        events.push_back(std::move(event));
    }
    check(cudaEventRecord(events[marks_++], stream_));
}

std::vector<double> CudaQueue::finish() {
    check(cudaStreamSynchronize(stream_));
    std::vector<double> times;
    for (std::size_t i = 1; i < marks_; ++i) {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, backend_.events[i - 1], backend_.events[i]));
        times.push_back(milliseconds);
    }
    return times;
}

} // namespace texel::cuda
