#include "math/edge.h"
#include "runtime/host/patches.h"
#include "runtime/host/tiles.h"
#include "steps/rank/rank.h"
#include "steps/rank/small_squares.h"
#include <opencv2/core/hal/hal.hpp>

namespace texel::detail {

namespace {

/// The extreme of each square in two sweeps over the image, whose time hardly depends on the radius.
template <typename Sample>
class Sweeps {
public:
    using Choose = void (*)(const Sample*, std::size_t, const Sample*, std::size_t, Sample*, std::size_t, int,
                            int, void*);

    Sweeps(const Neighbourhood& filter, const host::Job& job, const host::FilterRows& rows, Choose function)
        : filter_(filter), job_(job), rows_(rows), choose_(function), side_(2 * filter.reach + 1),
          channels_(CV_MAT_CN(rows.type())), read_(sourceNeeded(job.pass, job.source.size)),
          between_({job.pass.needed.width, read_.height},
                   {.depth = sizeof(Sample) == 4 ? Depth::F32 : job.pass.in.depth, .channels = channels_}) {}

    void run() {
        const Rect needed = job_.pass.needed;
        host::forEachTile({needed.x, read_.y, needed.width, read_.height}, {16384, 16}, job_.stop,
                          [&](Rect part) { across(part); });
        // A side's worth of rows should stay in the cache.
        const int bytes = std::clamp((1 << 20) / side_, 1024, 8192);
        host::forEachTile(needed, {bytes / between_.format().pixelBytes(), side_ * (256 / side_ + 1)},
                          job_.stop, [&](Rect part) { down(part); });
    }

private:
    void choose(const Sample* a, const Sample* b, Sample* result, int pixels) const {
        choose_(a, 0, b, 0, result, 0, pixels * channels_, 1, nullptr);
    }
    Sample* betweenAt(int x, int y) {
        return between_.row<Sample>(y - read_.y) + (x - job_.pass.needed.x) * channels_;
    }

    /// Each round doubles the run of pixels that a value stands for.
    void across(Rect part) {
        const int length = part.width + side_ - 1;
        std::vector<Sample> from(std::size_t(length) * channels_);
        std::vector<Sample> to(from.size());
        for (int y = part.y; y < part.bottom(); ++y) {
            rows_.read(part.x - filter_.reach, part.right() + filter_.reach, y, from.data());
            int run = 1;
            for (; 2 * run < side_; run *= 2, from.swap(to))
                choose(from.data(), from.data() + run * channels_, to.data(), length - 2 * run + 1);
            choose(from.data(), from.data() + (side_ - run) * channels_, betweenAt(part.x, y), part.width);
        }
    }

    /// Van Herk's method: a square is the end of one block of rows and the start of the next.
    void down(Rect part) {
        const std::size_t length = std::size_t(part.width) * channels_;
        const std::vector<Sample> zeros(length);
        const auto row = [&](int y) -> const Sample* {
            const int inside = math::edgeIndex(y, job_.source.size.height, filter_.step.edge);
            return inside < 0 ? zeros.data() : betweenAt(part.x, inside);
        };
        std::vector<Sample> ends(length * side_);
        std::vector<Sample> start(length);
        for (int top = part.y; top < part.bottom(); top += side_) {
            const int first = top - filter_.reach;
            std::copy_n(row(first + side_ - 1), length, start.data());
            for (int i = side_ - 1; i >= 0; --i)
                choose(row(first + i), i == side_ - 1 ? start.data() : &ends[(i + 1) * length],
                       &ends[i * length], part.width);
            for (int i = 0; i < side_ && top + i < part.bottom(); ++i) {
                choose(start.data(), row(first + side_ - 1 + i), start.data(), part.width);
                choose(start.data(), &ends[i * length], &ends[i * length], part.width);
                rows_.write(&ends[i * length], part.width, {part.x, top + i});
            }
        }
    }

    const Neighbourhood& filter_;
    const host::Job& job_;
    const host::FilterRows& rows_;
    Choose choose_;
    int side_;
    int channels_;
    Rect read_;
    Image between_;
};

} // namespace

void extremeOnHost(const Neighbourhood& filter, Extreme extreme, const host::Job& job) {
    const bool isLeast = extreme == Extreme::Least;
    const auto& kernels = host::fastest<host::SquareKernels>();
    if (pickInSmallSquares(isLeast ? kernels.least : kernels.most, filter, job))
        return;
    const host::FilterRows rows(filter, job, true);
    using namespace cv::hal;
    if (CV_MAT_DEPTH(rows.type()) == CV_8U)
        Sweeps<std::uint8_t>(filter, job, rows, isLeast ? min8u : max8u).run();
    else if (CV_MAT_DEPTH(rows.type()) == CV_16U)
        Sweeps<std::uint16_t>(filter, job, rows, isLeast ? min16u : max16u).run();
    else
        Sweeps<float>(filter, job, rows, isLeast ? min32f : max32f).run();
}

} // namespace texel::detail
