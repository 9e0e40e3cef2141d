#pragma once

#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include <opencv2/core.hpp>

namespace texel::host {

/// The pixels of a neighbourhood pass, in a form that OpenCV takes. Any number of threads may use it.
class FilterRows {
public:
    /// They are working pixels of one float or four, unless the pass picks stored ones of 8 or 16 bits and
    /// `mayBeStored`.
    FilterRows(const detail::Neighbourhood& filter, const Job& job, bool mayBeStored = false);

    /// As OpenCV names it.
    int type() const { return type_; }
    bool isStored() const { return CV_MAT_DEPTH(type_) != CV_32F; }
    /// Any columns of any row, under the edge rule.
    void read(int left, int right, int y, void* pixels) const;
    /// It may share the source's pixels, so it is only to be read.
    cv::Mat read(Rect box) const;
    void write(const void* pixels, int count, Point at) const;
    /// The same without a copy, for pixels that have room for one more, and alphas of 1 if they are opaque.
    void writeAndSpoil(void* pixels, int count, Point at) const;

    /// `work` gets a tile with the pass's reach around it, and gives the tile's result. A run can only stop
    /// between tiles, so each should take some tens of milliseconds at most.
    void forEachPatch(Size tile, const std::function<cv::Mat(const cv::Mat& source)>& work) const;
    /// The tile within such a source. OpenCV's filters look past its sides.
    cv::Mat inner(const cv::Mat& source) const;

private:
    const detail::Neighbourhood& filter_;
    const Job& job_;
    int type_;
    RowDecoder decode_;
    RowEncoder encode_;
};

/// Up to four rectangles that cover what `inner`, which may be empty, leaves of `outer`.
std::vector<Rect> restOf(Rect outer, Rect inner);

} // namespace texel::host
