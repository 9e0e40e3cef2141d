#include "metrics/ssim/weighted.h"

#include "base/build.h"
#include "metrics/ssim/ssim_kernels.h"
#include "metrics/surveyor.h"
#include "runtime/host/survey_job.h"

namespace texel::detail {

namespace {

struct OwnPlanes : math::WeightedPlanes {
    explicit OwnPlanes(Size extent) : WeightedPlanes{nullptr, extent}, memory(length()) {
        values = memory.data();
    }

    std::vector<float> memory;
};

void forEachRow(Size size, const std::stop_token& stop, const std::function<void(int y)>& work) {
    host::forEachTile({0, 0, 1, size.height}, {1, 8}, stop, [&](Rect rows) {
        for (int y = rows.y; y < rows.bottom(); ++y)
            work(y);
    });
}

void gather(const host::SurveyJob& job, int lane, const math::WeightedPlanes& planes) {
    const host::RowPair rows = rowsOf(job);
    const Rect region = job.comparison.region;
    forEachRow(planes.size, job.stop, [&](int y) {
        const host::Scratch a(region.width);
        const host::Scratch b(region.width);
        rows.read(0, 0, y, region.width, a.data());
        rows.read(1, 0, y, region.width, b.data());
        for (int x = 0; x < region.width; ++x)
            planes.set(x, y, a.data()[x], b.data()[x], lane, job.countedLanes(region.x + x, region.y + y));
    });
}

/// Adds to two sums, and `share` of each loss to any map.
void addLosses(const host::SurveyJob& job, const math::WeightedPlanes& planes, bool isContrastOnly,
               float share, double* sums) {
    const Rect region = job.comparison.region;
    std::mutex mutex;
    forEachRow(planes.size, job.stop, [&](int y) {
        std::vector<float> losses(planes.pitch());
        host::fastest<host::SsimKernels>().weighted(planes, y, isContrastOnly, losses.data());
        float* map = job.mapAt(region.x, region.y + y);
        double loss = 0;
        double weight = 0;
        for (int x = 0; x < planes.size.width; ++x) {
            const float own = planes.windowFits(x, y) ? planes.weightAt(x, y) : 0;
            loss += own * losses[x];
            weight += own;
            if (map)
                map[x] += share * losses[x];
        }
        const std::scoped_lock lock(mutex);
        sums[0] += loss;
        sums[1] += weight;
    });
}

} // namespace

bool needsWeightedSsim(Surveyor& pair) {
    return pair.leavesOut() || pair.farthest(Reading::Encoded) > farthestForQuickSsim;
}

Totals WeightedSsim::onHost(const host::SurveyJob& job) const {
    const Rect region = job.comparison.region;
    const int channels = std::max(lanes_, 1);
    Totals totals{std::vector<double>(placeOf(scales_, 0))};
    for (int y = region.y; job.map && y < region.bottom(); ++y)
        std::fill_n(job.mapAt(region.x, y), region.width, 0.0F);
    for (int lane = 0; lane < channels; ++lane) {
        OwnPlanes planes(region.size());
        gather(job, lanes_ > 0 ? lane : -1, planes);
        for (int scale = 0; scale < scales_; ++scale) {
            if (scale > 0) {
                OwnPlanes half({planes.size.width / 2, planes.size.height / 2});
                forEachRow(half.size, job.stop, [&](int y) {
                    for (int x = 0; x < half.size.width; ++x)
                        half.setToMeanOf(planes, x, y);
                });
                planes = std::move(half);
            }
            addLosses(job, planes, scale + 1 < scales_, 1.0F / float(channels),
                      &totals.sums[placeOf(scale, lane)]);
        }
    }
    return totals;
}

Totals WeightedSsim::onCuda(cuda::SurveyJob& job) const {
    if constexpr (builtWithCuda)
        return weightedSsimOnCuda(job, lanes_, scales_);
    return {};
}

} // namespace texel::detail
