#include "metrics/luma/luma_rows.h"
#include "metrics/vmaf/vmaf.h"
#include "metrics/vmaf/vmaf_kernels.h"
#include "runtime/host/instruction_sets.h"
#include "runtime/host/tiles.h"

#include <algorithm>
#include <mutex>

namespace texel::detail {

namespace {

using namespace host;

/// Both images at one scale.
class Level {
public:
    Level(const SurveyJob& job, const LumaRules& luma) : size(job.comparison.region.size()) {
        stored_.emplace_back(job.comparison.a, job.comparison.region, luma.a);
        stored_.emplace_back(job.comparison.b, job.comparison.region, luma.b);
    }
    explicit Level(Size own) : size(own), planes_{Image(own, mapFormat), Image(own, mapFormat)} {}

    float* at(int side, int x, int y) { return planes_[side].row<float>(y) + x; }

    /// With `reach` samples around it, which `inside` brings into the image.
    void load(int side, Rect part, int reach, int (*inside)(int, int), VmafTile tile) const {
        const int left = std::max(part.x - reach, 0);
        const int right = std::min(part.right() + reach, size.width);
        for (int y = -reach; y < part.height + reach; ++y) {
            const auto at = [&](int x) { return tile.row(y) + (x - part.x); };
            const int from = inside(part.y + y, size.height);
            if (stored_.empty())
                std::copy_n(planes_[side].row<float>(from) + left, right - left, at(left));
            else
                stored_[side].read(left, from, right - left, at(left));
            for (int x = part.x - reach; x < left; ++x)
                *at(x) = *at(inside(x, size.width));
            for (int x = right; x < part.right() + reach; ++x)
                *at(x) = *at(std::max(inside(x, size.width), left));
        }
    }

    Size size;

private:
    std::vector<LumaRows> stored_;
    std::array<Image, 2> planes_;
};

struct Workspace {
    alignas(64) std::array<float, 6 * VmafTile::floats> samples{};

    VmafTile tile(int side) { return {&samples[side * VmafTile::floats]}; }
    float* spare() { return tile(2).samples; }
    DetailTile bands(int side) { return {spare() + side * DetailTile::floats}; }
};

/// Calls `work` with each part loaded, and adds up the sums that it finds.
template <std::size_t Count>
void overTiles(const Level& level, int reach, int (*inside)(int, int), const std::stop_token& stop,
               double* totals, const auto& work) {
    std::mutex mutex;
    forEachTile(Rect::of(level.size), {VmafTile::width, VmafTile::height}, stop, [&](Rect part) {
        static thread_local const auto space = std::make_unique<Workspace>();
        for (const int side : {0, 1})
            level.load(side, part, reach, inside, space->tile(side));
        const std::array<double, Count> sums = work(part, *space);
        const std::scoped_lock lock(mutex);
        std::transform(sums.begin(), sums.end(), totals, totals, std::plus{});
    });
}

/// These two give the next scale.
Level addInformation(const Level& level, int scale, float gainLimit, const std::stop_token& stop,
                     double* totals) {
    const VmafKernels& kernels = fastest<VmafKernels>();
    Level next(halvedDown(level.size));
    overTiles<2>(level, 8 >> scale, math::mirrored, stop, totals, [&](Rect part, Workspace& space) {
        for (int side = 0; side < 2 && scale + 1 < math::vmafScales && part.height > 1; ++side)
            kernels.halve[scale](space.tile(side), part.width, part.height,
                                 next.at(side, part.x / 2, part.y / 2), next.size.width);
        const auto [kept, whole] = kernels.information[scale](space.tile(0), space.tile(1), part.width,
                                                              part.height, gainLimit, space.spare());
        return std::array<double, 2>{kept, whole};
    });
    return next;
}

/// Where a band ends, its masking continues as the image does.
void continueMasking(DetailTile bands, Rect part, Size whole) {
    for (int y = -1; y <= part.height; ++y) {
        float* row = bands.row(0, y);
        if (part.x == 0)
            row[-1] = row[1];
        if (part.right() == whole.width)
            row[part.width] = row[part.width - 1];
    }
    if (part.y == 0)
        std::copy_n(bands.row(0, 1) - 1, part.width + 2, bands.row(0, -1) - 1);
    if (part.bottom() == whole.height)
        std::copy_n(bands.row(0, part.height - 1) - 1, part.width + 2, bands.row(0, part.height) - 1);
}

Level addDetail(const Level& level, int scale, const math::DetailRule& rule, const std::stop_token& stop,
                double* totals) {
    const VmafKernels& kernels = fastest<VmafKernels>();
    Level next(halvedUp(level.size));
    overTiles<6>(level, 4, math::mirroredForDetail, stop, totals, [&](Rect pixels, Workspace& space) {
        const Rect part{pixels.x / 2, pixels.y / 2, (pixels.width + 1) / 2, (pixels.height + 1) / 2};
        for (const int side : {0, 1}) {
            kernels.transform[scale == 0](space.tile(side), part.width, part.height, space.bands(side));
            for (int y = 0; y < part.height; ++y)
                std::copy_n(space.bands(side).row(0, y), part.width, next.at(side, part.x, part.y + y));
        }
        std::array<double, 6> sums{};
        const Rect counted = intersection(part, middleOf(next.size));
        if (counted.empty())
            return sums;
        kernels.split(space.bands(0), space.bands(1), part.width, part.height, rule);
        continueMasking(space.bands(1), part, next.size);
        for (int y = counted.y; y < counted.bottom(); ++y)
            kernels.addDetail(space.bands(0), space.bands(1), counted.x - part.x, y - part.y, counted.width,
                              rule, sums.data());
        return sums;
    });
    return next;
}

} // namespace

std::vector<double> vmafSumsOnHost(const SurveyJob& job, const VmafSettings& settings) {
    std::vector<double> totals(std::size_t{math::vmafScales} * vmafSumsPerScale);
    Level blurred(job, settings.luma);
    Level coarse(job, settings.luma);
    for (int scale = 0; scale < math::vmafScales; ++scale) {
        double* sums = &totals[std::size_t(scale) * vmafSumsPerScale];
        blurred = addInformation(blurred, scale, settings.gainLimit, job.stop, sums + KeptInformation);
        coarse = addDetail(coarse, scale, settings.detailRule(scale), job.stop, sums + KeptDetail);
    }
    return totals;
}

double motionOnHost(const SurveyJob& job, const LumaRules& luma) {
    double sum = 0;
    overTiles<1>(Level(job, luma), math::motionRadius, math::mirrored, job.stop, &sum,
                 [](Rect part, Workspace& space) {
                     return std::array<double, 1>{fastest<VmafKernels>().motion(space.tile(0), space.tile(1),
                                                                                part.width, part.height)};
                 });
    return sum;
}

} // namespace texel::detail
