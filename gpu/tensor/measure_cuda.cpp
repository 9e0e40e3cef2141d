// The metrics that read a tensor's own memory.
#include "metrics/ssim/ssim.h"
#include "metrics/statistics/census.h"
#include "tensor/device.h"
#include "tensor/tensor_job.h"

#include <numeric>

namespace texel::detail {

using cuda::BlockErrors;
using cuda::PlanePair;

namespace {

/// All that is known of a frame, in its stored numbers.
struct FrameSums {
    const BlockErrors& errors;
    double samples;
    double span;
    double ssim;
    double msSsim;
};

using FromSums = double (*)(const FrameSums&);

double psnrOf(const FrameSums& sums) {
    return 10 * std::log10(sums.samples * sums.span * sums.span / sums.errors.squared);
}

FromSums formulaFor(const MetricInfo* metric) {
    static const std::map<std::string_view, FromSums> formulas{
        {"psnr", psnrOf},
        {"ssim", [](const FrameSums& s) { return s.ssim; }},
        {"ms_ssim", [](const FrameSums& s) { return s.msSsim; }},
        {"max_error", [](const FrameSums& s) { return s.errors.largest / s.span; }},
        {"differing_pixels", [](const FrameSums& s) { return double(s.errors.differing); }},
        {"mse", [](const FrameSums& s) { return s.errors.squared / s.samples; }},
        {"mae", [](const FrameSums& s) { return s.errors.absolute / s.samples; }},
        {"max_abs", [](const FrameSums& s) { return double(s.errors.largest); }}};
    const auto found = formulas.find(metric->key);
    return found == formulas.end() ? nullptr : found->second;
}

bool areMeasuredAsStored(const Tensor& a, const Tensor& b) {
    const auto isPlain = [](const Tensor& each) {
        return each.memoryKind == MemoryKind::Device && cuda::hasPlainSamples(each.format) &&
               !each.format.storesLight();
    };
    const bool areAlike = a.format.isData() ? b.format.isData() && a.format.channels == b.format.channels
                                            : a.format == b.format;
    return isPlain(a) && isPlain(b) && areAlike && a.frames <= mostFramesAtOnce && a.size.height <= 1 << 17;
}

bool fitsIn(const MetricInfo& metric, Rect region) {
    return std::min(region.width, region.height) >= metric.leastSide;
}

std::vector<BlockErrors> errorsOfFrames(cuda::TensorJob& job, const PlanePair& pair, Rect region) {
    const std::size_t each = cuda::errorBlocksPerFrame(pair.a.size);
    const std::span blocks = job.lane.mailbox.slots<BlockErrors>(each * pair.a.frames);
    launchBlockErrors(pair.a, pair.b, region, blocks.data(), job.lane.stream);
    job.lane.mailbox.wait();
    std::vector<BlockErrors> frames(pair.a.frames);
    for (std::size_t frame = 0; frame < frames.size(); ++frame)
        for (const BlockErrors& block : blocks.subspan(frame * each, each))
            frames[frame].add(block);
    return frames;
}

/// The mean losses of SSIM and of MS-SSIM's scales, for each frame and channel.
class PlaneLosses {
public:
    PlaneLosses(cuda::TensorJob& job, const Tensor& like, PlanePair pair, bool wantsSsim, bool wantsScales)
        : size_(pair.a.size), frames_(like.frames), channels_(like.format.channels) {
        cuda::CudaLane& lane = job.lane;
        const std::size_t count = placeOf(wantsScales ? msSsimScales + 1 : 1, 0);
        const cuda::DeviceMemory::Block memory = lane.memory.allocate(count * sizeof(double));
        auto* totals = reinterpret_cast<double*>(memory.get());
        cuda::check(cudaMemsetAsync(totals, 0, count * sizeof(double), lane.stream));
        if (wantsSsim)
            launchPlaneSsim(pair, false, totals, lane.stream);
        std::vector<cuda::TensorJob::OwnPlanes> levels;
        for (int scale = 0; wantsScales && scale < msSsimScales; ++scale) {
            if (scale > 0) {
                const auto halfSized = [&] {
                    return cuda::Planes(levels.emplace_back(job.newPlanes(like, sizeAt(scale))));
                };
                const PlanePair half{halfSized(), halfSized()};
                launchHalvePlanes(std::exchange(pair, half), half, lane.stream);
            }
            launchPlaneSsim(pair, scale + 1 < msSsimScales, totals + placeOf(scale + 1, 0), lane.stream);
        }
        const std::span sums = lane.mailbox.read(totals, count);
        sums_.assign(sums.begin(), sums.end());
    }

    double ssim(int frame) const {
        const double* first = &sums_[placeOf(0, frame)];
        return 1 - std::reduce(first, first + channels_) / channels_ / ssimWindowsIn(size_);
    }

    double msSsim(int frame) const {
        return msSsimOf(channels_, [&](int scale, int channel) {
            return sums_[placeOf(scale + 1, frame) + channel] / ssimWindowsIn(sizeAt(scale));
        });
    }

private:
    Size sizeAt(int scale) const { return {size_.width >> scale, size_.height >> scale}; }
    std::size_t placeOf(int launch, int frame) const { return 4 * (std::size_t(launch) * frames_ + frame); }

    Size size_;
    int frames_;
    int channels_;
    std::vector<double> sums_;
};

cuda::Planes partOf(cuda::Planes planes, Rect region) {
    planes.data += planes.offset(region.x, region.y);
    planes.size = region.size();
    return planes;
}

/// The square of a difference must neither vanish nor overflow.
bool isWithinFloats(const BlockErrors& errors) {
    return std::isfinite(errors.squared) && (errors.differing == 0 || errors.largest > 1e-15F);
}

bool suitsQuickSsim(const BlockErrors& all, Interval range) {
    const double middle = (range.low + range.high) / 2;
    const double farthest =
        std::max(middle - std::min(all.lowOfA, all.lowOfB), std::max(all.highOfA, all.highOfB) - middle);
    // Beside a large offset, floats would lose the values' own digits.
    return farthest <= farthestForQuickSsim * range.span() &&
           (float(range.low) == range.low || std::abs(range.low) < range.span());
}

} // namespace

std::optional<std::vector<Measures>> measureDirectly(const Engine& engine, const Tensor& a, const Tensor& b,
                                                     const MetricList& metrics,
                                                     const TensorPairOptions& options,
                                                     const std::function<Interval()>& findRange) {
    const int border = std::min(options.border, maxSide);
    const Rect region{border, border, a.size.width - 2 * border, a.size.height - 2 * border};
    if (options.mask || region.empty() || !areMeasuredAsStored(a, b) ||
        !std::ranges::all_of(metrics, formulaFor))
        return {};
    std::optional<cuda::TensorJob> job(engine);
    const auto first = job->decoded(a, 1, TransferCurve::linear());
    const auto second = job->decoded(b, 1, TransferCurve::linear());
    const std::vector<BlockErrors> errors = errorsOfFrames(*job, {first, second}, region);
    job.reset();
    if (!std::ranges::all_of(errors, isWithinFloats))
        return {};
    BlockErrors all;
    for (const BlockErrors& frame : errors)
        all.add(frame);
    const Interval extremes{all.lowOfA + 0.0, all.highOfA + 0.0};
    const Interval range = !a.format.isData() ? Interval{0, a.format.white()}
                           : options.range || a.format.declaredRange || mayHaveOutliers(extremes)
                               ? findRange()
                               : rangeOfSpan(extremes, all.fractionOfA == 0);

    const auto wants = [&](std::string_view key) {
        return std::ranges::any_of(
            metrics, [&](const MetricInfo* each) { return each->key == key && fitsIn(*each, region); });
    };
    const bool wantsSsim = wants("ssim");
    const bool wantsScales = wants("ms_ssim");
    std::optional<PlaneLosses> losses;
    if (wantsSsim || wantsScales) {
        if (!suitsQuickSsim(all, range))
            return {};
        losses.emplace(job.emplace(engine), a,
                       PlanePair{partOf(first, region), partOf(second, region), float(range.low),
                                 float(1 / range.span())},
                       wantsSsim, wantsScales);
        job.reset();
    }

    const std::int64_t pixels = region.size().pixels();
    std::vector<Measures> frames;
    for (int frame = 0; frame < a.frames; ++frame) {
        const FrameSums sums{errors[frame], double(pixels * a.format.channels), range.span(),
                             wantsSsim ? losses->ssim(frame) : 0, wantsScales ? losses->msSsim(frame) : 0};
        Measures& measures =
            frames.emplace_back(Measures{.errors = {.psnr = psnrOf(sums),
                                                    .maxError = sums.errors.largest / sums.span,
                                                    .differingPixels = sums.errors.differing,
                                                    .countedPixels = pixels},
                                         .pixels = pixels,
                                         .range = a.format.isData() ? std::optional(range) : std::nullopt});
        for (const MetricInfo* metric : metrics)
            measures.values.emplace_back(
                metric, fitsIn(*metric, region) ? std::optional(formulaFor(metric)(sums)) : std::nullopt);
    }
    return frames;
}

} // namespace texel::detail
