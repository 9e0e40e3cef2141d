#include "steps/rank/small_squares.h"

#include "runtime/host/patches.h"
#include "runtime/host/tiles.h"

namespace texel::detail {

namespace {

using host::SquareKernels;

struct SquarePicker {
    SquareKernels::Rows kernel;
    int reach;
    const host::Job& job;
    const host::FilterRows& rows;
    int pixelBytes = CV_ELEM_SIZE(rows.type());

    /// For pixels that must be decoded, or that the edge rule supplies.
    void throughCopy(Rect part) const {
        const int width = std::max(part.width, SquareKernels::leastBytes / pixelBytes + 1);
        const int height = int(cv::alignSize(part.height, SquareKernels::rows));
        cv::Mat source(height + 2 * reach, width + 2 * reach, rows.type());
        if (Size{width, height} != part.size())
            std::memset(source.data, 0, source.total() * pixelBytes);
        for (int y = 0; y < part.height + 2 * reach; ++y)
            rows.read(part.x - reach, part.right() + reach, part.y - reach + y, source.ptr(y));
        cv::Mat result(SquareKernels::rows, width, rows.type());
        for (int top = 0; top < part.height; top += SquareKernels::rows) {
            kernel(source.ptr<std::byte>(top), source.step, pixelBytes, width * pixelBytes,
                   result.ptr<std::byte>(), result.step);
            for (int y = top; y < std::min(top + SquareKernels::rows, part.height); ++y)
                rows.write(result.ptr(y - top), part.width, {part.x, part.y + y});
        }
    }

    /// Stored pixels go straight from the source to the target, but for a frame along the image's edges.
    void inPlace(Rect part) const {
        Rect inner = intersection(part, grown(Rect::of(job.source.size), -reach));
        inner.height -= inner.height % SquareKernels::rows;
        if (inner.empty() || inner.width * pixelBytes < SquareKernels::leastBytes)
            return throughCopy(part);
        for (int y = inner.y; y < inner.bottom(); y += SquareKernels::rows)
            kernel(job.source.at(inner.x - reach, y - reach), job.source.image().stride(), pixelBytes,
                   inner.width * pixelBytes, job.target.at(inner.x, y), job.target.image().stride());
        for (const Rect rest : host::restOf(part, inner))
            throughCopy(rest);
    }
};

} // namespace

bool pickInSmallSquares(const SquareKernels::Table& table, const Neighbourhood& filter,
                        const host::Job& job) {
    if (filter.reach > SquareKernels::largestRadius)
        return false;
    const auto kernelFor = [&](Depth depth) { return table[int(depth)].byRadius[filter.reach - 1]; };
    const Depth depth = job.pass.in.depth;
    const host::FilterRows rows(filter, job, depth < Depth::F32 && kernelFor(depth));
    const SquarePicker picker{kernelFor(rows.isStored() ? depth : Depth::F32), filter.reach, job, rows};
    if (!picker.kernel)
        return false;
    if (rows.isStored())
        host::forEachTile(job.pass.needed, {8192, 32}, job.stop, [&](Rect part) { picker.inPlace(part); });
    else
        host::forEachTile(job.pass.needed, {256, 64}, job.stop, [&](Rect part) { picker.throughCopy(part); });
    return true;
}

} // namespace texel::detail
