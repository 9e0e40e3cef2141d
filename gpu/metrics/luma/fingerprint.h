#pragma once

#include "metrics/luma/luma.h"

namespace texel::detail {

/// An image is cut into cells, of which a few rows each are read.
struct Cells {
    static constexpr int across = 96;
    static constexpr int down = 54;
    static constexpr int rowsRead = 4;

    Size image;

    TEXEL_SHARED int left(int column) const { return int(std::int64_t{column} * image.width / across); }
    /// Cells overlap in an image that is narrower than their count.
    TEXEL_SHARED int width(int column) const {
        return left(column + 1) > left(column) ? left(column + 1) - left(column) : 1;
    }
    TEXEL_SHARED int y(int row, int read) const {
        return int(std::int64_t{2 * (row * rowsRead + read) + 1} * image.height /
                   (std::int64_t{2} * down * rowsRead));
    }
};

/// The sum of what is read of each cell of A, row by row.
std::vector<float> cellSumsOnCuda(cuda::SurveyJob& job, LumaRule rule);

} // namespace texel::detail
