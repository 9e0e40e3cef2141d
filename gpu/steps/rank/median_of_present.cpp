#include "runtime/host/patches.h"
#include "steps/rank/rank.h"

#include <algorithm>

namespace texel::detail {

namespace {

float middleOf(std::span<float> values, bool splitsTies) {
    const auto lower = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, lower);
    return splitsTies && values.size() % 2 == 0 ? *lower / 2 + *std::min_element(lower + 1, values.end()) / 2
                                                : *lower;
}

} // namespace

void medianOfPresentOnHost(const Neighbourhood& filter, const host::Job& job) {
    const host::FilterRows rows(filter, job);
    const int side = 2 * filter.reach + 1;
    rows.forEachPatch({64, std::clamp(2000 / (side * side), 1, 64)}, [&](const cv::Mat& source) {
        cv::Mat result = rows.inner(source).clone();
        const int stride = source.channels();
        std::vector<float> present(std::size_t(side) * side);
        for (int y = 0; y < result.rows; ++y) {
            for (int i = 0; i < result.cols * stride; ++i) {
                float& value = result.ptr<float>(y)[i];
                if (i % stride >= filter.lanes || value == math::absentMark)
                    continue;
                std::size_t count = 0;
                for (int row = 0; row < side; ++row) {
                    const float* first = source.ptr<float>(y + row) + i;
                    for (int column = 0; column < side; ++column) {
                        present[count] = first[column * stride];
                        count += present[count] != math::absentMark;
                    }
                }
                value = middleOf(std::span(present).first(count), filter.splitsTies);
            }
        }
        return result;
    });
}

} // namespace texel::detail
