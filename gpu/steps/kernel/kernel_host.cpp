#include "steps/kernel/kernel_host.h"

#include "runtime/host/patches.h"
#include "runtime/host/tiles.h"
#include "steps/kernel/tap_kernels.h"
#include <opencv2/imgproc.hpp>

namespace texel::detail {

namespace {

using host::TapKernels;

/// From about this many weights, OpenCV is quicker through the DFT.
constexpr std::size_t mostDirectWeights = 1200;

void setAlpha(math::Rgba* result, const math::Rgba* source, int count, std::optional<float> scale) {
    for (int x = 0; x < count; ++x)
        result[x].a = scale ? result[x].a * *scale : source[x].a;
}

void setAlpha(cv::Mat& result, const cv::Mat& source, std::optional<float> scale) {
    for (int y = 0; y < result.rows; ++y)
        setAlpha(result.ptr<math::Rgba>(y), source.ptr<math::Rgba>(y), result.cols, scale);
}

/// Weights as they lie over two rows of results. Zeros are left out, as a motion blur has little else.
class PairedTaps {
public:
    PairedTaps(const KernelWeights& weights, int channels) {
        const auto [width, height] = weights.size;
        const auto at = [&, size = weights.size](int x, int y) {
            return y >= 0 && y < size.height ? weights.values[y * size.width + x] : 0;
        };
        for (int y = 0; y <= height; ++y) {
            for (int x = 0; x < width; ++x) {
                if (at(x, y) == 0 && at(x, y - 1) == 0)
                    continue;
                taps_.push_back({y, x * channels, {at(x, y), at(x, y - 1)}});
                ++(y == 0 ? counts_.upper : y < height ? counts_.both : counts_.lower);
            }
        }
    }

    bool sum(const float* const* rows, int count, bool isOpaque, float* const* results) const {
        return kernels_.sum(rows, taps_.data(), counts_, count, isOpaque, results);
    }

private:
    const TapKernels& kernels_ = host::fastest<TapKernels>();
    std::vector<host::Tap> taps_;
    host::TapCounts counts_{};
};

/// Working pixels are then the stored ones, as long as those are finite.
bool storesWorkingPixels(const Neighbourhood& filter, const Encoding& encoding) {
    return encoding.depth == Depth::F32 && encoding.hasOwnKernels() && !filter.hasAlpha() &&
           encoding.channels == (filter.lanes == 1 ? 1 : 4);
}

class DirectCorrelation {
public:
    DirectCorrelation(const Neighbourhood& filter, const Correlation& correlation, const host::Job& job)
        : filter_(filter), correlation_(correlation), job_(job), rows_(filter, job),
          side_(correlation.weights.size), channels_(CV_MAT_CN(rows_.type())),
          first_(correlation.factors.empty() ? correlation.weights : correlation.factors[1], channels_) {
        if (!correlation.factors.empty())
            across_.emplace(correlation.factors[0], channels_);
    }

    void run() const {
        const bool isInPlace =
            storesWorkingPixels(filter_, job_.pass.in) && storesWorkingPixels(filter_, job_.pass.out);
        // Memory is quickest in long rows, so they are as long as the second cache allows.
        const Size tile{(1 << 19) / ((side_.height + 1) * CV_ELEM_SIZE(rows_.type())),
                        32 + 2 * (side_.height - 1)};
        host::forEachTile(job_.pass.needed, tile, job_.stop, [&](Rect part) {
            const Rect done = isInPlace ? inPlace(part) : Rect{};
            for (const Rect rest : host::restOf(part, done))
                throughRing(rest);
        });
    }

private:
    /// `between` has two rows as long as the source's.
    bool sumPair(const float* const* source, int count, cv::Mat1f& between, float* const* results) const {
        const bool isOpaque = filter_.lanes == 3;
        if (!across_)
            return first_.sum(source, count, isOpaque, results);
        float* const columns[]{between[0], between[1]};
        first_.sum(source, count + (side_.width - 1) * channels_, false, columns);
        return across_->sum(columns, count, isOpaque, results);
    }

    /// Straight from the source to the target. Gives the part that it has made, which keeps off the image's
    /// edges, and ends where NaN or infinity is met, as those must count as 0.
    Rect inPlace(Rect part) const {
        const Rect inner = intersection(part, grown(Rect::of(job_.source.size), -filter_.reach));
        if (inner.width * channels_ < TapKernels::leastCount)
            return {};
        cv::Mat1f between(2, (inner.width + side_.width - 1) * channels_);
        std::vector<const float*> source(side_.height + 1);
        int y = inner.y;
        for (; y + 2 <= inner.bottom(); y += 2) {
            for (int i = 0; i <= side_.height; ++i)
                source[i] = reinterpret_cast<const float*>(
                    job_.source.at(inner.x - side_.width / 2, y - side_.height / 2 + i));
            float* const results[]{reinterpret_cast<float*>(job_.target.at(inner.x, y)),
                                   reinterpret_cast<float*>(job_.target.at(inner.x, y + 1))};
            if (!sumPair(source.data(), inner.width * channels_, between, results))
                break;
        }
        return {inner.x, inner.y, inner.width, y - inner.y};
    }

    /// Decodes only as many rows at a time as the weights cover, so that they stay in the cache.
    void throughRing(Rect part) const {
        const int margin = side_.width / 2;
        const int count = std::max(part.width * channels_, TapKernels::leastCount);
        // An odd number of cache lines, so that the rows of a column do not fight for the same cache sets.
        const int pitch = (((count + 2 * margin * channels_) / 16 + 2) | 1) * 16;
        const int ringRows = side_.height + 1;
        cv::Mat1f scratch(ringRows + 2, pitch, 0.0F);
        cv::Mat1f between(2, pitch);
        float* const results[]{scratch[ringRows], scratch[ringRows + 1]};
        std::vector<float*> ring(ringRows);
        for (int i = 0; i < ringRows; ++i)
            ring[i] = scratch[i];

        for (int y = part.y; y < part.bottom(); y += 2) {
            const int made = std::min(2, part.bottom() - y);
            for (int i = y == part.y ? 0 : ringRows - 2; i < ringRows - 2 + made; ++i)
                rows_.read(part.x - margin, part.right() + margin, y - side_.height / 2 + i, ring[i]);
            sumPair(ring.data(), count, between, results);
            for (int i = 0; i < made; ++i) {
                if (filter_.hasAlpha())
                    setAlpha(reinterpret_cast<math::Rgba*>(results[i]),
                             reinterpret_cast<const math::Rgba*>(ring[side_.height / 2 + i]) + margin,
                             part.width, correlation_.alphaScale);
                rows_.writeAndSpoil(results[i], part.width, {part.x, y + i});
            }
            std::rotate(ring.begin(), ring.begin() + 2, ring.end());
        }
    }

    const Neighbourhood& filter_;
    const Correlation& correlation_;
    const host::Job& job_;
    host::FilterRows rows_;
    Size side_;
    int channels_;
    /// All the weights, or the column of a product, whose row is `across_`.
    PairedTaps first_;
    std::optional<PairedTaps> across_;
};

} // namespace

void correlateOnHost(const Neighbourhood& filter, const Correlation& correlation, const host::Job& job) {
    const KernelWeights& weights = correlation.weights;
    if (!correlation.factors.empty() || weights.values.size() <= mostDirectWeights)
        return DirectCorrelation(filter, correlation, job).run();
    const host::FilterRows rows(filter, job);
    const int side = 512 - 2 * filter.reach;
    rows.forEachPatch({side, side}, [&](const cv::Mat& source) {
        // It only takes the DFT of a whole matrix.
        cv::Mat whole;
        cv::filter2D(source, whole, -1, cv::Mat(weights.values).reshape(1, weights.size.height));
        cv::Mat result = rows.inner(whole);
        if (filter.hasAlpha())
            setAlpha(result, rows.inner(source), correlation.alphaScale);
        return result;
    });
}

void sobelOnHost(const Neighbourhood& filter, const host::Job& job) {
    const host::FilterRows rows(filter, job);
    rows.forEachPatch({256, 32}, [&](const cv::Mat& source) {
        cv::Mat across;
        cv::Mat down;
        cv::Sobel(rows.inner(source), across, -1, 1, 0, 3, 1.0 / 8);
        cv::Sobel(rows.inner(source), down, -1, 0, 1, 3, 1.0 / 8);
        cv::Mat result;
        cv::magnitude(across, down, result);
        if (filter.hasAlpha())
            setAlpha(result, rows.inner(source), {});
        return result;
    });
}

} // namespace texel::detail
