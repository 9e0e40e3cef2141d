#include "plan/rotation.h"
#include "runtime/host/codec.h"
#include "runtime/host/passes.h"
#include "runtime/host/tiles.h"

namespace texel::host {
namespace {

constexpr int tileSide = 96;

class Rotator {
public:
    Rotator(const detail::Rotate& rotate, const Job& job)
        : rotate_(rotate), job_(job), taps_(math::tapCount(rotate.filter)), decode_(job.pass.in),
          encode_(job.pass.out) {}

    void operator()(Rect part) const {
        const math::Rotation& rotation = rotate_.rotation;
        const Rect box = detail::rotationFootprint(rotation, part, taps_);
        if (rotate_.edge == Edge::Transparent && intersection(box, Rect::of(job_.source.size)).empty()) {
            for (int y = part.y; y < part.bottom(); ++y)
                std::memset(job_.target.at(part.x, y), 0, std::size_t(part.width) * job_.target.pixelBytes);
            return;
        }

        const Scratch patch(box.size().pixels());
        for (int y = box.y; y < box.bottom(); ++y) {
            const auto [left, right] = columnsRead(part, box, y);
            decode_.withEdges(job_.source, left, right, y, rotate_.edge,
                              patch.data() + (y - box.y) * box.width + (left - box.x));
        }
        const Scratch row(part.width);
        for (int y = part.y; y < part.bottom(); ++y) {
            job_.target.prefetch(part.x, y + 2, part.width);
            if (taps_ == 1) {
                for (int x = part.x; x < part.right(); ++x)
                    row.data()[x - part.x] =
                        patch.data()[(nearest(rotation.sourceY(x, y)) - box.y) * box.width +
                                     nearest(rotation.sourceX(x, y)) - box.x];
            } else {
                // Positions are doubles up to here, and small enough for floats within the patch.
                const SampleLine line{patch.data(),
                                      box.width,
                                      float(rotation.sourceX(part.x, y) - 0.5 - box.x),
                                      float(rotation.sourceY(part.x, y) - 0.5 - box.y),
                                      float(rotation.cosine),
                                      float(-rotation.sine)};
                if (job_.pass.limitsRinging)
                    sampleWithoutRinging(line, box, {part.x, y, part.width, 1}, row.data());
                else
                    kernels_.sample[taps_ / 2 - 1](line, part.width, row.data());
            }
            encode_(row.data(), part.width, job_.target.at(part.x, y));
        }
    }

private:
    static int nearest(double position) { return int(std::floor(position + math::nearestNudge)); }

    void sampleWithoutRinging(const SampleLine& line, Rect box, Rect row, Rgba* out) const {
        std::array<bool, tileSide> isLeft;
        kernels_.sampleWithoutRinging(line, row.width, out, isLeft.data());
        const auto fetch = [&](int x, int y) { return line.patch[(y - box.y) * box.width + x - box.x]; };
        for (int i = 0; i < row.width; ++i)
            if (isLeft[i])
                out[i] =
                    math::withoutRinging(out[i], detail::Sampling(job_.pass).of(row.x + i, row.y), fetch);
    }

    /// The tile lies askew in its box and reads as little as half of it: this is its share of one row.
    std::pair<int, int> columnsRead(Rect part, Rect box, int y) const {
        const double cosine = rotate_.rotation.cosine;
        const double sine = rotate_.rotation.sine;
        const double originX = rotate_.rotation.originX;
        const double margin = (taps_ / 2.0 + 0.1) * (std::abs(cosine) + std::abs(sine));
        const double down = y + 0.5 - rotate_.rotation.originY;
        double left = box.x;
        double right = box.right();
        // An output coordinate is slope * (column + 0.5 - originX) + offset, and must fall in the tile.
        const auto keepWithin = [&](double slope, double offset, int first, int last) {
            if (std::abs(slope) < 1e-3)
                return;
            const auto [low, high] =
                std::minmax({(first - margin - offset) / slope, (last + margin - offset) / slope});
            left = std::max(left, std::floor(low + originX - 0.5));
            right = std::min(right, std::ceil(high + originX + 0.5));
        };
        keepWithin(cosine, -sine * down, part.x, part.right() - 1);
        keepWithin(sine, cosine * down, part.y, part.bottom() - 1);
        return left < right ? std::pair{int(left), int(right)} : std::pair{box.x, box.x};
    }

    const detail::Rotate& rotate_;
    const Job& job_;
    const RowKernels& kernels_ = rowKernels();
    int taps_;
    RowDecoder decode_;
    RowEncoder encode_;
};

} // namespace

void run(const detail::Rotate& rotate, const Job& job) {
    forEachTile(job.pass.needed, {tileSide, tileSide}, job.stop, Rotator(rotate, job));
}

} // namespace texel::host
