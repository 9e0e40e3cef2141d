#include "host/codec.h"
#include "host/passes.h"
#include "host/tiles.h"

namespace texel::host {

void run(const detail::Convert&, const Job& job) {
    const Decoder decode(job.pass.in);
    const Encoder encode(job.pass.out);
    const TransferCurve& curve = job.pass.in.curve;
    const bool curvedFloats = job.pass.in.depth == Depth::F32 && curve != TransferCurve::linear();
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        const Scratch row(part.width);
        for (int y = part.y; y < part.bottom(); ++y) {
            decode(job.source.at(part.x, y), part.width, row.data());
            if (curvedFloats)
                for (Rgba& p : std::span(row.data(), part.width))
                    p = {float(curve.toLinear(p.r, 0)), float(curve.toLinear(p.g, 1)),
                         float(curve.toLinear(p.b, 2)), p.a};
            encode(row.data(), part.width, job.target.at(part.x, y));
        }
    });
}

} // namespace texel::host
