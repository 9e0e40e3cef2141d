#include "runtime/host/patches.h"

#include "math/edge.h"
#include "plan/step_definition.h"
#include "runtime/host/tiles.h"

namespace texel::host {

namespace {

int typeFor(const detail::Neighbourhood& filter, const detail::Encoding& in, bool mayBeStored) {
    if (mayBeStored && filter.picksStored && (in.depth == Depth::U8 || in.depth == Depth::U16))
        return CV_MAKETYPE(in.depth == Depth::U8 ? CV_8U : CV_16U, in.channels);
    return filter.lanes == 1 ? CV_32FC1 : CV_32FC4;
}

/// Long rows go through it in pieces, which stay in the cache.
constexpr int pieceLength = 256;
using Piece = std::array<Rgba, pieceLength + 1>;

} // namespace

FilterRows::FilterRows(const detail::Neighbourhood& filter, const Job& job, bool mayBeStored)
    : filter_(filter), job_(job), type_(typeFor(filter, job.pass.in, mayBeStored)), decode_(job.pass.in),
      encode_(job.pass.out) {}

void FilterRows::read(int left, int right, int y, void* pixels) const {
    const HostPlane& plane = job_.source;
    const Edge edge = filter_.step.edge;
    if (type_ == CV_32FC4)
        return decode_.withEdges(plane, left, right, y, edge, static_cast<Rgba*>(pixels));
    if (type_ == CV_32FC1) {
        Piece piece;
        for (int x = left; x < right; x += pieceLength) {
            const int count = std::min(pieceLength, right - x);
            decode_.withEdges(plane, x, x + count, y, edge, piece.data());
            std::transform(piece.data(), piece.data() + count, static_cast<float*>(pixels) + (x - left),
                           [](Rgba p) { return p.r; });
        }
        return;
    }
    const int row = math::edgeIndex(y, plane.size.height, edge);
    for (int x = left, run = 0; x < right; x += run) {
        const int column = math::edgeIndex(x, plane.size.width, edge);
        run = column >= 0 && column == x ? std::min(right, plane.size.width) - x : 1;
        std::byte* out = static_cast<std::byte*>(pixels) + std::size_t(x - left) * plane.pixelBytes;
        if (row < 0 || column < 0)
            std::memset(out, 0, std::size_t(run) * plane.pixelBytes);
        else
            std::memcpy(out, plane.at(column, row), std::size_t(run) * plane.pixelBytes);
    }
}

cv::Mat FilterRows::read(Rect box) const {
    const HostPlane& plane = job_.source;
    if (isStored() && intersection(box, Rect::of(plane.size)) == box)
        return {box.height, box.width, type_, const_cast<std::byte*>(plane.at(box.x, box.y)),
                plane.image().stride()};
    cv::Mat pixels(box.height, box.width, type_);
    for (int y = 0; y < box.height; ++y)
        read(box.x, box.right(), box.y + y, pixels.ptr(y));
    return pixels;
}

void FilterRows::write(const void* pixels, int count, Point at) const {
    if (isStored()) {
        std::memcpy(job_.target.at(at.x, at.y), pixels, std::size_t(count) * job_.target.pixelBytes);
        return;
    }
    Piece piece;
    for (int done = 0; done < count; done += pieceLength) {
        const int length = std::min(pieceLength, count - done);
        if (const float* grey = static_cast<const float*>(pixels) + done; type_ == CV_32FC1)
            std::transform(grey, grey + length, piece.data(), [](float v) { return Rgba{v, v, v, 1}; });
        else
            std::copy_n(static_cast<const Rgba*>(pixels) + done, length, piece.data());
        for (int i = 0; filter_.lanes == 3 && i < length; ++i)
            piece[i].a = 1;
        encode_(piece.data(), length, job_.target.at(at.x + done, at.y));
    }
}

void FilterRows::writeAndSpoil(void* pixels, int count, Point at) const {
    if (type_ == CV_32FC4)
        encode_(static_cast<Rgba*>(pixels), count, job_.target.at(at.x, at.y));
    else
        write(pixels, count, at);
}

void FilterRows::forEachPatch(Size tile, const std::function<cv::Mat(const cv::Mat&)>& work) const {
    forEachTile(job_.pass.needed, tile, job_.stop, [&](Rect part) {
        const cv::Mat result = work(read(detail::grown(part, filter_.reach)));
        for (int y = 0; y < part.height; ++y)
            write(result.ptr(y), part.width, {part.x, part.y + y});
    });
}

cv::Mat FilterRows::inner(const cv::Mat& source) const {
    const int reach = filter_.reach;
    return source({reach, reach, source.cols - 2 * reach, source.rows - 2 * reach});
}

std::vector<Rect> restOf(Rect outer, Rect inner) {
    if (inner.empty())
        return {outer};
    std::vector<Rect> sides{{outer.x, outer.y, outer.width, inner.y - outer.y},
                            {outer.x, inner.y, inner.x - outer.x, inner.height},
                            {inner.right(), inner.y, outer.right() - inner.right(), inner.height},
                            {outer.x, inner.bottom(), outer.width, outer.bottom() - inner.bottom()}};
    std::erase_if(sides, [](Rect side) { return side.empty(); });
    return sides;
}

void run(const detail::Neighbourhood& filter, const Job& job) {
    definitionOf(filter).onHost(filter, job);
}

void run(const detail::WholeImage& whole, const Job& job) {
    definitionOf(whole).onHost(whole, job);
}

} // namespace texel::host
