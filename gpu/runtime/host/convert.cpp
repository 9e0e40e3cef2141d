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

void run(const detail::Renumbering& work, const Job& job) {
    std::array planes{&job.source, &job.source, &job.source};
    std::ranges::transform(job.operands, planes.begin() + 1,
                           [](const auto& each) { return &hostPlane(*each); });
    forEachTile(job.pass.needed, stripFor(job.pass.needed), job.stop, [&](Rect part) {
        math::Samples pixels[3]{};
        for (int y = part.y; y < part.bottom(); ++y) {
            std::byte* out = job.target.at(part.x, y);
            for (int x = part.x; x < part.right(); ++x) {
                for (int i = 0; i < work.inputCount; ++i)
                    pixels[i] = math::loadSamples(planes[i]->at(x, y), traitsOf(planes[i]->depth).bytes,
                                                  planes[i]->channels);
                for (int c = 0; c < job.target.channels; ++c, out += work.outputBytes) {
                    const std::uint64_t bits = work(pixels, c);
                    // Nearly all are floats, and a copy of a known size is no call.
                    work.outputBytes == 4 ? std::memcpy(out, &bits, 4)
                                          : std::memcpy(out, &bits, work.outputBytes);
                }
            }
        }
    });
}

} // namespace texel::host
