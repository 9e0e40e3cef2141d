#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {

void run(const detail::Convert&, const Job& job) {
    const RowDecoder decode(job.pass.in);
    const RowEncoder encode(job.pass.out);
    const TransferCurve& curve = job.pass.in.curve;
    const bool curvedFloats = job.pass.in.depth == Depth::F32 && curve != TransferCurve::linear();
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        const Scratch row(part.width);
        for (int y = part.y; y < part.bottom(); ++y) {
            decode(job.source.at(part.x, y), part.width, row.data());
            if (curvedFloats)
                applyCurve(curve, false, {row.data(), std::size_t(part.width)});
            encode(row.data(), part.width, job.target.at(part.x, y));
        }
    });
}

} // namespace texel::host
