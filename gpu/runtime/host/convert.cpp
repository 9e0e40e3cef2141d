#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {

void run(const detail::Convert&, const Job& job) {
    const RowDecoder decode(job.pass.in);
    const RowEncoder encode(job.pass.out);
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        const Scratch row(part.width);
        for (int y = part.y; y < part.bottom(); ++y) {
            decode(job.source.at(part.x, y), part.width, row.data());
            encode(row.data(), part.width, job.target.at(part.x, y));
        }
    });
}

void run(const detail::Colorize& colorize, const Job& job) {
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        for (int y = part.y; y < part.bottom(); ++y) {
            const auto* values = reinterpret_cast<const float*>(job.source.at(part.x, y));
            std::transform(values, values + part.width, reinterpret_cast<unsigned*>(job.target.at(part.x, y)),
                           [&](float value) { return colorize.colors(value); });
        }
    });
}

} // namespace texel::host
