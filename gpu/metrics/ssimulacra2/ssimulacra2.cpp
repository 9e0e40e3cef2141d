#include "metrics/ssimulacra2/ssimulacra2.h"

#include "base/build.h"
#include "base/listed.h"
#include "metrics/definition.h"
#include "metrics/ssimulacra2/ssimulacra2_kernels.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

namespace {

using host::SsimulacraKernels;

constexpr int blurRadius = math::ssimulacraRadius;
constexpr int leastSide = 8;

// The published weights, a row for each channel and scale. A small image, which has fewer scales, takes the
// first rows in turn.
// clang-format off
constexpr float weights[3 * mostSsimulacraScales * math::ssimulacraSums]{
    0, 0.000737660671, 0, 0, 0.000779348168, 0,
    0, 0.000437115573, 0, 1.10417264, 0.000662848341, 0.000152316328,
    0, 0.00164064375, 0, 1.84224555, 11.4411726, 0,
    0.000798910944, 0.000176816438, 0, 1.8787595, 10.9490699, 0,
    0.000728934699, 0.967793708, 0, 0.000140034243, 0.998176698, 0.000319497559,
    0.000455099211, 0, 0, 0.00136487662, 0, 0,
    0, 0, 0, 7.46689033, 0, 17.445834,
    0.000623560163, 0, 0, 6.68367815, 0.00037724408, 1.02788994,
    225.205153, 0, 0, 19.2132382, 0.00114015246, 0.00123775564,
    176.393176, 0, 0, 24.43301, 0.285208026, 0.000448543692,
    0, 0, 0, 34.7790634, 44.8356253, 0,
    0, 0, 0, 0, 0, 0,
    0, 0.000868055657, 0, 0, 0, 0,
    0, 0.000531319187, 0, 0.000165338142, 0, 0,
    0, 0, 0, 0.00041791718, 0.00172908282, 0,
    0.00208270058, 0, 0, 8.82698276, 23.1924334, 0,
    95.1080499, 0.986397803, 0.983438279, 0.0012286405, 171.266726, 0.980785887,
    0, 0, 0, 0.000513006459, 0, 0.000108540579,
};
// clang-format on

/// `errors` are as SsimulacraKernels::blurDown() leaves them.
void weigh(const SsimulacraScale& scale, const math::Rgba* errors, int pitch, std::span<float> losses) {
    for (int i = 0; i < 3; ++i)
        for (const math::Rgba* error = errors + i * pitch; float& loss : losses) {
            loss += error->r * scale.weightOfEven(0, i) + error->g * scale.weightOfEven(1, i) +
                    error->b * scale.weightOfEven(2, i);
            ++error;
        }
}

/// In bands, as the blur runs the whole way along each row, and then down each column. `losses` may be null.
void addScale(const host::RowPair& light, const SsimulacraScale& scale, const std::stop_token& stop,
              std::span<double> totals, float* losses) {
    using math::Rgba;
    const auto& kernels = host::fastest<SsimulacraKernels>();
    const int width = light.size.width;
    const int height = light.size.height;
    const int band = std::min(height + blurRadius, std::max(16, 4 * usableCores()));
    const int ringRows = band + math::ssimulacraDelay;
    const int pitch = (width + 7) / 8 * 8 + 2 * host::metricBlock + 4;
    const std::size_t rowPixels = std::size_t(pitch) * (2 + math::ssimulacraMoments);
    // The last row stays zeros, for what lies above and below the image.
    std::vector<Rgba> ring((ringRows + 1) * rowPixels);
    const auto rowAt = [&](int y) {
        return &ring[(y >= 0 && y < height ? y % ringRows : ringRows) * rowPixels + host::metricBlock];
    };
    const host::Scratch state(std::size_t(pitch) * SsimulacraKernels::stateSize);
    std::fill_n(state.data(), std::size_t(pitch) * SsimulacraKernels::stateSize, Rgba{});

    std::vector<Rgba> errors(losses ? 3 * pitch : 0);
    std::mutex mutex;
    for (int top = 0; top < height + blurRadius; top += band) {
        host::forEachTile({0, top, 1, std::clamp(height - top, 0, band)}, {1, 1}, stop, [&](Rect row) {
            for (const int side : {0, 1}) {
                light.read(side, 0, row.y, width, rowAt(row.y) + side * pitch);
                std::fill_n(rowAt(row.y) + side * pitch + width, host::metricBlock, Rgba{});
                kernels.toXyb(rowAt(row.y) + side * pitch, width);
            }
            kernels.blurAcross(rowAt(row.y), pitch, width);
        });
        host::forEachTile(
            {0, top, width, std::min(band, height + blurRadius - top)}, {128, band}, stop, [&](Rect part) {
                std::array<double, sumsPerScale> sums{};
                Rgba* const ownErrors = losses ? errors.data() + part.x : nullptr;
                for (int y = part.y; y < part.bottom(); ++y) {
                    kernels.blurDown(rowAt(y) + part.x, rowAt(y - math::ssimulacraDelay) + part.x,
                                     y < blurRadius ? nullptr : rowAt(y - blurRadius) + part.x, pitch,
                                     part.width,
                                     state.data() + std::size_t(part.x) * SsimulacraKernels::stateSize,
                                     sums.data(), ownErrors);
                    if (losses && y >= blurRadius)
                        weigh(
                            scale, ownErrors, pitch,
                            {losses + std::size_t(y - blurRadius) * width + part.x, std::size_t(part.width)});
                }
                const std::scoped_lock lock(mutex);
                std::ranges::transform(sums, totals, totals.begin(), std::plus{});
            });
    }
}

void fillMap(const host::SurveyJob& job, const SsimulacraLosses& losses) {
    const Rect region = job.comparison.region;
    host::forEachTile(region, host::stripFor(region), job.stop, [&](Rect part) {
        for (int y = part.y; y < part.bottom(); ++y)
            for (int x = part.x; x < part.right(); ++x)
                *job.mapAt(x, y) = job.countedLanes(x, y) != 0 ? losses.mapAt(x - region.x, y - region.y) : 0;
    });
}

class ScaleErrors : public Survey {
public:
    ScaleErrors(int scales, float background) : scales_(scales), background_(background) {}

    int reach() const override { return (blurRadius + 1) * grain(); }
    int grain() const override { return 1 << (scales_ - 1); }

    Totals onHost(const host::SurveyJob& job) const override {
        host::RowPair light = rowsOf(job).then([this](math::Rgba* pixels, int count) {
            host::fastest<SsimulacraKernels>().toLight(pixels, count, background_);
        });
        Totals totals{std::vector<double>(std::size_t(scales_) * sumsPerScale)};
        const std::vector<SsimulacraScale> scales = ssimulacraScalesOf(light.size, scales_);
        std::vector<std::vector<float>> planes(scales_);
        SsimulacraLosses losses{.scales = scales_};
        for (int i = 0; i < scales_; ++i) {
            if (i > 0)
                light = halved(light, scales[i].size, job.stop);
            if (job.map) {
                planes[i].resize(light.size.pixels());
                losses.values[i] = planes[i].data();
                losses.sizes[i] = light.size;
            }
            addScale(light, scales[i], job.stop,
                     std::span(totals.sums).subspan(std::size_t(i) * sumsPerScale), losses.values[i]);
        }
        if (job.map)
            fillMap(job, losses);
        return totals;
    }

    Totals onCuda(cuda::SurveyJob& job) const override {
        if constexpr (builtWithCuda)
            return ssimulacraSumsOnCuda(job, scales_, background_);
        return {};
    }

private:
    int scales_;
    float background_;
};

int scaleCountOf(Size size) {
    int count = 1;
    for (; count < mostSsimulacraScales && Size{leastSide, leastSide}.fitsIn(size);
         size = halfRoundedUp(size))
        ++count;
    return count;
}

double scoreOver(Surveyor& pair, float background) {
    const int count = scaleCountOf(pair.size());
    const std::vector<double> sums = pair.totals(ScaleErrors(count, background), Reading::Displayed).sums;
    // What is left out is equal in both, and adds nothing to the sums.
    const double share = pair.countedPixels() / double(pair.size().pixels());
    double loss = 0;
    for (const double* sum = sums.data();
         const SsimulacraScale& scale : ssimulacraScalesOf(pair.size(), count)) {
        for (const auto& ofChannel : scale.weights) {
            for (int i = 0; i < math::ssimulacraSums; ++i) {
                const double mean = std::abs(*sum++) / (double(scale.size.pixels()) * share);
                loss += ofChannel[i] * (i < 3 ? mean : std::pow(mean, 0.25));
            }
        }
    }
    return 100 - math::ssimulacraPointsLost(loss);
}

/// The greys behind transparency, of which the worse counts.
std::vector<float> groundsOf(Surveyor& pair) {
    if (pair.holdsData() || pair.srgbLanes() < 4)
        return {0};
    // As in the reference program, only alpha in A brings a dark and a light one.
    return pair.formatOfA().mayBeTransparent() ? std::vector{0.1F, 0.9F} : std::vector{0.5F};
}

} // namespace

std::vector<SsimulacraScale> ssimulacraScalesOf(Size size, std::size_t count) {
    std::vector<SsimulacraScale> scales(count);
    for (std::size_t i = 0; i < count; ++i, size = halfRoundedUp(size)) {
        scales[i].size = size;
        for (int c = 0; c < 3; ++c)
            std::copy_n(weights + (c * count + i) * math::ssimulacraSums, math::ssimulacraSums,
                        scales[i].weights[c]);
    }
    return scales;
}

class Ssimulacra2 : public MetricDefinition {
public:
    MetricInfo describe() const override {
        return {.key = "ssimulacra2",
                .label = "SSIMULACRA 2",
                .help = "Perceived quality of a compressed image: 90 looks the same, 70 is good, 50 is fair",
                .better = Better::Higher,
                .notation = Notation::Decimals,
                .digits = 2,
                .whenIdentical = 100,
                .leastSide = leastSide,
                .maps = {{"ssimulacra2", "SSIMULACRA 2", "1 − SSIMULACRA 2 / 100"}}};
    }

    double measure(Surveyor& pair) const override {
        const std::vector<float> grounds = groundsOf(pair);
        const double first = scoreOver(pair, grounds[0]);
        return grounds.size() > 1 ? std::min(first, scoreOver(pair, grounds[1])) : first;
    }

    PlanePtr map(Surveyor& pair, int) const override {
        const std::vector<float> grounds = groundsOf(pair);
        const bool secondIsWorse =
            grounds.size() > 1 && scoreOver(pair, grounds[1]) < scoreOver(pair, grounds[0]);
        return pair.map(ScaleErrors(scaleCountOf(pair.size()), grounds[secondIsWorse]), Reading::Displayed);
    }
};

template const MetricDefinition& listed<MetricDefinition, Ssimulacra2>();

} // namespace texel::detail
