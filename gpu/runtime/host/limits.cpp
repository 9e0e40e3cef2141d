#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {

namespace {

template <bool IsGrey>
void limitRows(const Job& job, Rect part) {
    const detail::Sampling sampling(job.pass);
    const HostPlane& source = job.source;
    const Rect held = source.held();
    const bool isStraight = job.pass.in.straight;
    const auto fetch = [&](int x, int y) {
        if (!held.contains({x, y})) {
            x = math::edgeIndex(x, source.size.width, sampling.edge);
            y = math::edgeIndex(y, source.size.height, sampling.edge);
            if (x < 0 || y < 0)
                return Rgba{0, 0, 0, IsGrey ? 1.0F : 0.0F};
            x = std::clamp(x, held.x, held.right() - 1);
            y = std::clamp(y, held.y, held.bottom() - 1);
        }
        const auto* p = reinterpret_cast<const float*>(source.at(x, y));
        const Rgba pixel = math::finitePart(IsGrey ? Rgba{*p, *p, *p, 1} : Rgba{p[0], p[1], p[2], p[3]});
        return isStraight ? math::premultiply(pixel) : pixel;
    };
    const RowDecoder decode(job.pass.operands[0].encoding);
    const RowEncoder encode(job.pass.out);
    const Scratch row(part.width);
    for (int y = part.y; y < part.bottom(); ++y) {
        decode(hostPlane(*job.operands[0]).at(part.x, y), part.width, row.data());
        for (int i = 0; i < part.width; ++i)
            row.data()[i] = math::withoutRinging(row.data()[i], sampling.of(part.x + i, y), fetch);
        encode(row.data(), part.width, job.target.at(part.x, y));
    }
}

} // namespace

void limitRinging(const Job& job) {
    forEachTile(job.pass.needed, {256, 32}, job.stop, [&](Rect part) {
        job.source.channels == 1 ? limitRows<true>(job, part) : limitRows<false>(job, part);
    });
}

} // namespace texel::host
