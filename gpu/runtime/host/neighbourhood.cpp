#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/patch.h"
#include "runtime/host/tiles.h"
#include "steps/definition.h"

#include <cmath>

namespace texel::host {

void run(const detail::Neighbourhood& filter, const Job& job) {
    const detail::NeighbourhoodStep& definition = definitionOf(filter);
    const RowDecoder decode(job.pass.in);
    const RowEncoder encode(job.pass.out);
    const bool isOneChannel = job.pass.between().channels == 1;
    // A run can only stop between tiles, so each takes some tens of milliseconds at most.
    const int side = std::clamp(int(std::sqrt(3e6 / definition.cost(filter.step))), 8, 128);
    forEachTile(job.pass.needed, {side, side}, job.stop, [&](Rect part) {
        const Rect box = detail::grown(part, filter.reach);
        const Scratch source(box.size().pixels());
        for (int y = 0; y < box.height; ++y)
            decode.withEdges(job.source, box.x, box.right(), box.y + y, filter.step.edge,
                             source.data() + y * box.width);
        std::vector<Rgba> result(std::size_t(part.width + 1) * part.height, Rgba{0, 0, 0, 1});
        const Patch patch{part.size(), isOneChannel ? 1 : 4, source.data() + filter.reach * (box.width + 1),
                          box.width, result.data()};
        definition.onHost(filter.step, patch);
        for (int y = 0; y < part.height; ++y)
            encode(&patch.out(0, y), part.width, job.target.at(part.x, part.y + y));
    });
}

} // namespace texel::host
