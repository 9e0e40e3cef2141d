#include "runtime/host/patches.h"
#include "steps/rank/network.h"
#include "steps/rank/rank.h"
#include "steps/rank/small_squares.h"
#include <bit>
#include <opencv2/imgproc.hpp>

namespace texel::detail {

namespace {

/// The values in a square, as a bit for each rank among those of the whole tile. The median moves little from
/// one square to the next, so it is sought from where it was.
class RankSet {
public:
    explicit RankSet(std::size_t ranks) : words_(ranks / 64 + 1) {}

    void add(int rank) { toggle(rank, 1); }
    void remove(int rank) { toggle(rank, -1); }

    /// The member that has so many below it.
    int select(int below) {
        while (before_ > below)
            before_ -= std::popcount(words_[--word_]);
        while (before_ + std::popcount(words_[word_]) <= below)
            before_ += std::popcount(words_[word_++]);
        std::uint64_t bits = words_[word_];
        for (int i = before_; i < below; ++i)
            bits &= bits - 1;
        return 64 * word_ + std::countr_zero(bits);
    }

private:
    void toggle(int rank, int change) {
        words_[rank >> 6] ^= std::uint64_t{1} << (rank & 63);
        before_ += rank >> 6 < word_ ? change : 0;
    }

    std::vector<std::uint64_t> words_;
    int word_ = 0;
    /// The members in the words before that one.
    int before_ = 0;
};

void laneByRanks(const cv::Mat& source, int lane, int radius, cv::Mat& result) {
    const int channels = source.channels();
    std::vector<std::uint64_t> order(source.total());
    for (std::size_t i = 0; i < order.size(); ++i)
        order[i] = std::uint64_t{math::rankKey(source.ptr<float>()[i * channels + lane])} << 32 | i;
    std::ranges::sort(order);
    cv::Mat1i ranks(source.size());
    for (int rank = 0; const std::uint64_t entry : order)
        ranks[0][std::uint32_t(entry)] = rank++;

    const int side = 2 * radius + 1;
    RankSet square(order.size());
    for (int i = 0; i < side * side; ++i)
        square.add(ranks(i / side, i % side));
    // The square snakes through the tile.
    for (int y = 0, x = 0; y < result.rows; ++y) {
        for (const int step = y % 2 == 0 ? 1 : -1;; x += step) {
            result.ptr<float>(y)[x * channels + lane] =
                math::valueOfRankKey(order[square.select(side * side / 2)] >> 32);
            if (x + step < 0 || x + step == result.cols)
                break;
            const int* leaving = &ranks(y, step > 0 ? x : x + side - 1);
            for (int i = 0; i < side; ++i, leaving += ranks.cols) {
                square.remove(*leaving);
                square.add(leaving[step * side]);
            }
        }
        for (int i = 0; i < side && y + 1 < result.rows; ++i) {
            square.remove(ranks(y, x + i));
            square.add(ranks(y + side, x + i));
        }
    }
}

} // namespace

void medianOnHost(const Neighbourhood& filter, const host::Job& job) {
    if (pickInSmallSquares(host::fastest<host::SquareKernels>().median, filter, job))
        return;
    const int radius = filter.reach;
    // Past 5 x 5, OpenCV takes only bytes, of any number of channels but two.
    const host::FilterRows rows(filter, job, job.pass.in.depth == Depth::U8 && job.pass.in.channels != 2);
    if (rows.isStored())
        return rows.forEachPatch({512 - 2 * radius, 512}, [&](const cv::Mat& source) {
            cv::Mat result;
            if (filter.lanes == 3 && source.channels() == 4) {
                cv::Mat colors;
                cv::cvtColor(source, colors, cv::COLOR_RGBA2RGB);
                cv::medianBlur(colors, result, 2 * radius + 1);
                cv::cvtColor(result, result, cv::COLOR_RGB2RGBA);
            } else {
                cv::medianBlur(source, result, 2 * radius + 1);
            }
            return rows.inner(result);
        });
    const int side = std::clamp(6 * radius, 48, 128);
    rows.forEachPatch({side, side}, [&](const cv::Mat& source) {
        cv::Mat result = cv::Mat::zeros(rows.inner(source).size(), source.type());
        for (int lane = 0; lane < filter.lanes; ++lane)
            laneByRanks(source, lane, radius, result);
        return result;
    });
}

} // namespace texel::detail
