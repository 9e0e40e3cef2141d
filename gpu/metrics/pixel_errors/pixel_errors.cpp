#include "metrics/pixel_errors/pixel_errors.h"

#include "base/build.h"
#include "metrics/pixel_errors/error_kernels.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

using namespace host;

Totals PixelErrorSurvey::onHost(const SurveyJob& job) const {
    constexpr int tileWidth = 8 * block;
    const MetricRows a(job.comparison.a, true);
    const MetricRows b(job.comparison.b, true);
    const Comparison& pair = job.comparison;
    const float noiseFloor = pair.noiseFloor;
    const auto rowErrors = fastest<ErrorKernels>().errors;
    Totals totals{std::vector<double>(OutOfRange + 1)};
    std::mutex mutex;
    forEachTile(job.comparison.region, {tileWidth, block}, job.stop, [&](Rect part) {
        std::array<double, OutOfRange + 1> sums{};
        float largest = 0;
        std::array<Difference, tileWidth / block> worst{};
        std::array<Rgba, tileWidth + metricBlock> first;
        std::array<Rgba, tileWidth + metricBlock> differences;
        std::array<Rgba, tileWidth> spare;
        for (int y = part.y; y < part.bottom(); ++y) {
            a.read(part.x, y, part.width, first.data());
            b.read(part.x, y, part.width, differences.data());
            for (auto* row : {&first, &differences})
                std::fill_n(row->begin() + part.width, metricBlock, Rgba{0, 0, 0, 1});
            RowErrors row = rowErrors(first.data(), differences.data(), part.width, noiseFloor);
            if (pair.isWideData) {
                std::fill_n(first.begin(), part.width + metricBlock, Rgba{});
                for (int i = 0; i < part.width; ++i)
                    differences[i] = math::wideDifference(pair.a.numbers, samplesAt(pair.a, part.x + i, y),
                                                          pair.b.numbers, samplesAt(pair.b, part.x + i, y));
                const bool isOutOfRange = row.outOfRange;
                row = rowErrors(first.data(), differences.data(), part.width, noiseFloor);
                row.outOfRange = isOutOfRange;
            }
            sums[SquaredError] += row.squaredError;
            sums[Differing] += row.differing;
            sums[Transparent] += row.transparent;
            sums[OutOfRange] += row.outOfRange;
            largest = std::max(largest, row.maxError);

            const Rgba* floatsA = a.floats(part.x, y, part.width, first.data());
            const Rgba* floatsB = b.floats(part.x, y, part.width, spare.data());
            float* map = job.mapAt(part.x, y);
            const bool mayHideOne =
                pair.needsStoredCheck && row.differing < part.width &&
                std::memcmp(hostPlane(*pair.a.plane).at(part.x, y), hostPlane(*pair.b.plane).at(part.x, y),
                            std::size_t(part.width) * pair.a.plane->pixelBytes) != 0;
            if (!map && !mayHideOne && !floatsA && !floatsB && !(namesPlaces_ && row.differing > 0))
                continue;
            for (int i = 0; i < part.width; ++i) {
                float error = math::worstChannel(differences[i]);
                error = std::abs(error) > noiseFloor ? error : 0;
                if ((floatsA ? math::nonFiniteKinds(floatsA[i]) : 0) !=
                    (floatsB ? math::nonFiniteKinds(floatsB[i]) : 0)) {
                    ++sums[NonFinite];
                    sums[Differing] += error == 0;
                    error = INFINITY;
                } else if (error == 0 && mayHideOne &&
                           math::samplesDiffer(pair.a.numbers, pair.a.premultiplied,
                                               samplesAt(pair.a, part.x + i, y),
                                               samplesAt(pair.b, part.x + i, y))) {
                    ++sums[Differing];
                    error = math::leastError;
                    largest = std::max(largest, error);
                }
                if (std::abs(error) > worst[i / block].error)
                    worst[i / block] = {{part.x + i, y}, std::abs(error)};
                if (map)
                    map[i] = mapIsSigned_ ? error : std::abs(error);
            }
        }
        const std::scoped_lock lock(mutex);
        std::ranges::transform(totals.sums, sums, totals.sums.begin(), std::plus{});
        totals.largest = std::max<double>(totals.largest, largest);
        if (namesPlaces_)
            std::ranges::copy_if(worst, std::back_inserter(totals.places),
                                 [](const Difference& d) { return d.error > 0; });
    });
    return totals;
}

Totals PixelErrorSurvey::onCuda(cuda::SurveyJob& job) const {
    if constexpr (builtWithCuda)
        return pixelErrorsOnCuda(job, namesPlaces_, mapIsSigned_);
    return {};
}

} // namespace texel::detail
