#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"
#include "runtime/host/vectors.h"

namespace texel::host {

namespace {

using detail::Span;

/// The one or two pixels on either side of a position.
Span nearestTo(double position) {
    const int first = int(position + 0.5001) - 1;
    return {first, position - 0.5001 > first ? 2 : 1};
}

/// The test that most results pass, in vectors. It passes over the fourth lane.
bool liesAmong(Rgba result, const std::array<Rgba, 4>& nearest) {
    const auto value = load<Floats4>(&result);
    Ints4 hasLower{};
    Ints4 hasHigher{};
    for (const Rgba& pixel : nearest) {
        const auto each = load<Floats4>(&pixel);
        hasLower |= each <= value && each > -INFINITY;
        hasHigher |= each >= value && each < math::absentMark;
    }
    const Ints4 isHeld = hasLower & hasHigher;
    return (isHeld[0] & isHeld[1] & isHeld[2]) != 0;
}

void limitRows(const Job& job, Rect part) {
    const detail::Sampling sampling(job.pass);
    const HostPlane& source = job.source;
    const Rect held = source.held();
    const bool isStraight = job.pass.in.straight;
    const bool hasNoAlpha = source.channels % 2 == 1;
    const SampleReader read(job.pass.in);
    const auto fetch = [&](int x, int y) {
        if (!held.contains({x, y})) {
            x = math::edgeIndex(x, source.size.width, sampling.edge);
            y = math::edgeIndex(y, source.size.height, sampling.edge);
            if (x < 0 || y < 0)
                return Rgba{0, 0, 0, source.channels == 1 ? 1.0F : 0.0F};
            x = std::clamp(x, held.x, held.right() - 1);
            y = std::clamp(y, held.y, held.bottom() - 1);
        }

        const Rgba pixel = math::finitePart(read(source.at(x, y)));
        return isStraight ? math::premultiply(pixel) : pixel;
    };
    const RowDecoder decode(job.pass.operands[0].encoding);
    const RowEncoder encode(job.pass.out);
    const Scratch row(part.width);
    for (int y = part.y; y < part.bottom(); ++y) {
        decode(hostPlane(*job.operands[0]).at(part.x, y), part.width, row.data());
        for (int i = 0; i < part.width; ++i) {
            const math::Footprint at = sampling.of(part.x + i, y);
            const auto [left, columns] = nearestTo(at.x);
            const auto [top, rows] = nearestTo(at.y);
            Rgba& result = row.data()[i];
            if (hasNoAlpha && held.contains({left, top}) && held.contains({left + 1, top + 1})) {
                const std::byte* upper = source.at(left, top);
                const std::byte* lower = source.at(left, top + rows - 1);
                const int next = (columns - 1) * source.pixelBytes;
                if (liesAmong(result, {read(upper), read(upper + next), read(lower), read(lower + next)}))
                    continue;
            }
            result = math::withoutRinging(result, at, fetch);
        }
        encode(row.data(), part.width, job.target.at(part.x, y));
    }
}

} // namespace

void limitRinging(const Job& job) {
    forEachTile(job.pass.needed, {256, 32}, job.stop, [&](Rect part) { limitRows(job, part); });
}

} // namespace texel::host
