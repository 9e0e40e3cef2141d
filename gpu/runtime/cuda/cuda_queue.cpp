#include "runtime/cuda/cuda_queue.h"

#include "plan/pass_tile.h"
#include "plan/step_definition.h"
#include "runtime/cuda/current_device.h"
#include "runtime/cuda/filter_job.h"
#include "runtime/cuda/survey_job.h"

namespace texel::cuda {

using namespace detail;

namespace {

bool isIdentity(const AxisFilter& filter) {
    return filter == identityFilter(filter.length);
}

/// A half cannot hold the darkest levels of a steeper curve.
bool suitsHalves(const KernelInput& source, const KernelOutput& target) {
    return source.depth == Depth::U8 && target.depth == Depth::U8 && source.curve.gamma < 2.7F;
}

/// Whether the way down may run on tensor cores.
bool reducesInHalves(const Resample& resample, const KernelInput& source) {
    // They round their sums towards zero, which over more taps would add up to a level of 16 bits.
    constexpr double furthestFine = 160;
    const AxisFilter& y = resample.y;
    if (source.depth == Depth::F32 && !source.holdsHalves)
        return false;
    const Leeway needed =
        source.depth == Depth::U16 && y.reach <= furthestFine ? Leeway::Fine : Leeway::Slight;
    return y.step > 1 && y.kernel != Kernel::Nearest && y.edge != Edge::Wrap &&
           resample.x.edge != Edge::Wrap && resample.leeway >= needed;
}

/// Whether a group's taps fit the tiled kernel, and leave it more work than margin.
bool fitsTile(const AxisFilter& filter) {
    constexpr double largestStep = 12;
    return filter.step <= largestStep && groupHeight * filter.step + 2 * filter.reach + 2 <= tileRows;
}

bool takesAnyEncoding(const Pass& pass) {
    return pass.onlyLimits() || std::holds_alternative<Renumbering>(pass.operation) ||
           std::holds_alternative<Remap>(pass.operation) || std::holds_alternative<Convert>(pass.operation) ||
           pass.seesNonFinite();
}

bool readsItsSource(const Pass& pass) {
    return takesAnyEncoding(pass) ||
           (pass.in.suitsGpuKernels() && (!pass.limitsRinging || pass.in.depth == Depth::F32));
}

} // namespace

CudaQueue::CudaQueue(int device, CudaLane& lane, std::stop_token stop)
    : lane_(lane), turn_(lane.turn), stop_(std::move(stop)), stream_(lane.stream), tables_(lane.tables) {
    enterDevice(device);
}

PlanePtr CudaQueue::newPlane(Size size, const Format& format) {
    return std::make_shared<DevicePlane>(lane_.arrays, size, format);
}

void CudaQueue::copyIn(const Image& image, const Plane& plane, Point at) {
    if (!ArrayLayout::isPadded(plane.depth, plane.channels))
        return lane_.staging.upload(image, arrayOf(plane).array, at);
    forEachLooseBand(image.size(), [&](Rect band, const Array& loose) {
        lane_.staging.upload(image.part(band), loose.array, {});
        launchPadding(Padding::Add, loose.surface, arrayOf(plane).surface,
                      {at.x, at.y + band.y, band.width, band.height}, stream_);
    });
}

void CudaQueue::forEachLooseBand(Size size, const std::function<void(Rect, const Array&)>& work) {
    constexpr int pixelsAtOnce = 1 << 22;
    const int rows = std::min(pixelsAtOnce / size.width, size.height);
    const DevicePlane loose(lane_.arrays, {3 * size.width, rows}, mapFormat);
    for (int top = 0; top < size.height; top += rows)
        work({0, top, size.width, std::min(rows, size.height - top)}, loose.array());
}

PlanePtr CudaQueue::upload(const Image& image) {
    PlanePtr plane = newPlane(image.size(), image.format());
    copyIn(image, *plane, {});
    return plane;
}

PlanePtr CudaQueue::patched(const Plane& plane, const Image& patch, Point at) {
    const Encoding same{.depth = plane.depth, .channels = plane.channels};
    PlanePtr copy = run({Remap{}, plane.size, same, same}, plane, {});
    copyIn(patch, *copy, at);
    return copy;
}

bool CudaQueue::patchInPlace(Plane& plane, const Image& patch, Point at) {
    static_cast<DevicePlane&>(plane).occupied = {};
    copyIn(patch, plane, at);
    return true;
}

Image CudaQueue::download(const Plane& plane, Rect region, const Format& format) {
    if (arrayOf(plane).holdsHalves())
        return download(*run({Convert{}, plane.size}, plane, {}), region, format);
    Image image(region.size(), format);
    if (!ArrayLayout::isPadded(plane.depth, plane.channels)) {
        lane_.staging.download(arrayOf(plane).array, {region.x, region.y}, image);
        return image;
    }
    forEachLooseBand(region.size(), [&](Rect band, const Array& loose) {
        launchPadding(Padding::Remove, loose.surface, arrayOf(plane).surface,
                      {region.x, region.y + band.y, band.width, band.height}, stream_);
        Image rows = image.part(band);
        lane_.staging.download(loose.array, {}, rows);
    });
    return image;
}

std::optional<std::pair<Pass, Pass>> CudaQueue::inTwo(const Pass& pass) {
    if (takesAnyEncoding(pass))
        return {};
    // The first works in the working format, and the second finishes its result.
    const auto then = [&](const Pass& second) {
        Pass first = pass;
        first.out = second.in;
        first.sharpening = second.operands.empty() ? pass.sharpening : std::nullopt;
        return std::pair{first, second};
    };
    if (!pass.out.suitsGpuKernels())
        return then({Convert{}, pass.size, pass.between(), pass.out});
    if (const auto amount = pass.sharpening)
        return then({Pointwise{.mix = {{float(-*amount), float(1 + *amount)}}}, pass.size, pass.between(),
                     pass.out, pass.operands});
    if (const auto* resample = std::get_if<Resample>(&pass.operation)) {
        const auto& [x, y, leeway] = *resample;
        if (!(fitsTile(x) && fitsTile(y)) && !isIdentity(x) && !isIdentity(y))
            return splitByAxis(pass, Axis::Y);
    }
    return {};
}

PlanePtr CudaQueue::run(const Pass& pass, const Plane& source, std::span<const PlanePtr> operands) {
    if (stop_.stop_requested())
        throw Cancelled();
    if (!readsItsSource(pass)) {
        // A view reads a small part of a large image, which would take far more memory as floats.
        if (const auto part = onPartRead(pass, source.size)) {
            const Encoding same{.depth = source.depth, .channels = source.channels};
            const Remap cut{{part->source.x, part->source.y}};
            return run(part->pass, *run({cut, part->source.size(), same, same}, source, {}), operands);
        }
        Pass fromWorking = pass;
        fromWorking.in = workingEncoding(pass.in.channels == 1);
        return run(fromWorking, *run({Convert{}, source.size, pass.in, fromWorking.in}, source, {}),
                   operands);
    }
    if (const auto two = inTwo(pass))
        return run(two->second, *run(two->first, source, operands), operands);

    const auto result =
        std::make_shared<DevicePlane>(lane_.arrays, pass.size, pass.out.storage(), pass.mayStoreHalves);
    const KernelInput in = tables_.source(source, pass.in);
    const KernelOutput out = tables_.target(*result, pass.out);
    const auto operand = [&](std::size_t i) {
        return i < operands.size() ? tables_.source(*operands[i], pass.operands[i].encoding) : in;
    };
    if (pass.onlyLimits()) {
        launchLimits(in, operand(0), out, Sampling(pass), stream_);
        return result;
    }
    std::visit(
        Cases{[&](const Remap& remap) {
                  launchRemap(arrayOf(source).surface, out.surface, pass.size, arrayOf(source).layout, remap,
                              stream_);
              },
              [&](const Convert&) { launchConvert(in, out, stream_); },
              [&](const Resample& resample) { launch(resample, in, out); },
              [&](const Rotate& rotate) {
                  launchRotate(in, out, pass, stream_);
                  // One channel has no alpha, and its zeros are opaque.
                  if (rotate.edge == Edge::Transparent && out.channels == 4)
                      result->occupied = {rotate.rotation, source.size};
              },
              [&](const Neighbourhood& filter) { launch(filter, pass, in, out, operands); },
              [&](const WholeImage& whole) { run(whole, pass, source, *result); },
              [&](const Pointwise&) { launchPointwise(in, out, tables_.program(pass, operands), stream_); },
              [&](const Renumbering& work) {
                  launchRenumbering({in, operand(0), operand(1)}, out, work, stream_);
              },
              [&](const Colorize& colorize) { launchColorize(in, out, colorize.colors, stream_); }},
        pass.operation);
    return result;
}

void CudaQueue::launch(const Neighbourhood& filter, const Pass& pass, const KernelInput& source,
                       const KernelOutput& target, std::span<const PlanePtr> operands) {
    std::vector<KernelInput> others(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i)
        others[i] = tables_.source(*operands[i], pass.operands[i].encoding);
    FilterJob job(lane_, pass, {source, target, Rect::of(target.size), filter.step.edge, filter.lanes},
                  others, stop_);
    definitionOf(filter).onCuda(filter, job);
    check(cudaGetLastError());
}

void CudaQueue::run(const WholeImage& whole, const Pass& pass, const Plane& source, const Plane& result) {
    FilterJob job(lane_, pass,
                  {tables_.source(source, pass.in), tables_.target(result, pass.out), Rect::of(pass.size),
                   Edge::Clamp, 1},
                  {}, stop_);
    if (definitionOf(whole).onCuda(whole, job))
        return;
    const Image pixels = download(source, Rect::of(source.size), source.storage());
    check(cudaStreamSynchronize(stream_));
    copyIn(runOnHost(pass, pixels, stop_), result, {});
}

void CudaQueue::launch(const Resample& resample, const KernelInput& source, const KernelOutput& target) {
    const auto& [x, y, leeway] = resample;
    const bool inHalves = lane_.hasTensorCores && leeway == Leeway::Halves;
    const bool downInHalves = lane_.hasTensorCores && reducesInHalves(resample, source);
    if (lane_.hasTensorCores && suitsHalves(source, target) && resample.isGaussianWithin(widestTensorBlur))
        launchTensorGaussian(source, target, x, stream_);
    else if (lane_.hasTensorCores && source.depth == Depth::U16 && target.depth == Depth::U16 &&
             leeway >= Leeway::Fine && resample.isGaussianWithin(largestDirectRadius))
        launchSplitGaussian(source, target, x, stream_);
    else if (resample.isGaussianWithin(largestDirectRadius))
        launchGaussian(source, target, x, stream_);
    else if (inHalves && source.depth == Depth::F32 && target.depth == Depth::U8 && suitsTensorEnlarge(x) &&
             suitsTensorEnlarge(y))
        launchTensorEnlarge(source, target, resample, stream_);
    else if (!fitsTile(y))
        launchResampleDown(source, target, tables_.weights(y, Axis::Y), downInHalves, stream_);
    else if (!fitsTile(x))
        launchResampleAcross(source, target, tables_.weights(x, Axis::X), stream_);
    else
        launchResampleTiles(source, target, tables_.weights(x, Axis::X), tables_.weights(y, Axis::Y),
                            downInHalves, stream_);
}

PlanePtr CudaQueue::compose(Size size, std::uint32_t background, std::span<const Layer> layers,
                            const TransferCurve& display) {
    PlanePtr frame = newPlane(size, {});
    const KernelOutput target = tables_.target(*frame, {Depth::U8, display});
    launchFill(target, background, stream_);
    for (const Layer& layer : layers) {
        if (layer.stencil)
            launchStencil(tables_.source(*layer.pixels, workingEncoding(true)), target, layer.position,
                          *layer.stencil, stream_);
        else
            launchCompose(tables_.source(*layer.pixels, {}),
                          layer.hidden ? tables_.source(*layer.hidden, workingEncoding(true)).texture : 0,
                          target, layer.position, layer.shading, stream_);
    }
    return frame;
}

PlanePtr CudaQueue::mosaic(std::span<const PlanePtr> strips, Size tile, Size grid) {
    PlanePtr whole = newPlane({tile.width * grid.width, tile.height * grid.height}, strips[0]->storage());
    for (int first = 0; const PlanePtr& strip : strips) {
        const int frames = strip->size.height / tile.height;
        const int cells = &strip == &strips.back() ? int(grid.pixels()) - first : frames;
        launchMosaic(arrayOf(*strip).surface, arrayOf(*whole).surface, arrayOf(*strip).layout,
                     {tile, grid.width, first, frames, cells}, stream_);
        first += frames;
    }
    return whole;
}

Findings CudaQueue::survey(const Survey& survey, const Comparison& comparison, bool wantsMap) {
    if (stop_.stop_requested())
        throw Cancelled();
    const auto onDevice = [&](const MeasuredImage& image) {
        return MeasuredSource{tables_.source(*image.plane, image.encoding), image.needsNoConversion,
                              image.premultiplied, image.toSrgb, image.numbers};
    };
    const PlanePtr map = wantsMap ? newPlane(comparison.region.size(), mapFormat) : nullptr;
    const Pair pair{
        onDevice(comparison.a),
        onDevice(comparison.b),
        comparison.region,
        comparison.noiseFloor,
        comparison.needsStoredCheck,
        comparison.unit,
        comparison.counted ? tables_.source(*comparison.counted, encodingOf(countedFormat)).texture : 0,
        map ? cudaSurfaceObject_t(arrayOf(*map).surface) : 0};
    SurveyJob job(pair, stream_, lane_.hasTensorCores, lane_.memory, lane_.mailbox, stop_);
    return {survey.onCuda(job), map};
}

void CudaQueue::mark() {
    auto& events = lane_.events;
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
        check(cudaEventElapsedTime(&milliseconds, lane_.events[i - 1], lane_.events[i]));
        times.push_back(milliseconds);
    }
    return times;
}

} // namespace texel::cuda
