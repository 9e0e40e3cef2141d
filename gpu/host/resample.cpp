#include "host/codec.h"
#include "host/passes.h"
#include "host/tiles.h"
#include "math/edge.h"

#include <climits>

namespace texel::host {
namespace {

using detail::Span;
using detail::WeightTable;

struct Tables {
    WeightTable across;
    WeightTable down;
    Decoder decode;
    Encoder encode;
};

/// A tile's source rows after the horizontal filter. It makes them when asked, four at a time, and keeps
/// only as many as one output row needs, so the tile stays in cache however tall it is.
class FilteredRows {
public:
    FilteredRows(const Job& job, const Tables& tables, Rect part, int pitch, Span rows, Span columns)
        : source_(job.source), tables_(tables), part_(part), pitch_(pitch), rows_(rows), columns_(columns),
          held_(tables.down.stride / interleavedRows + 2, -1),
          decoded_(std::size_t(columns.count) * interleavedRows),
          ring_(held_.size() * interleavedRows * pitch) {
        // The vertical filter reads the padding too.
        for (std::size_t row = 0; row < held_.size() * interleavedRows; ++row)
            std::fill_n(ring_.data() + row * pitch + part.width, pitch - part.width, Rgba{});
    }

    void collect(Span span, const Rgba** pointers) {
        const int first = span.first - rows_.first;
        int group = first / interleavedRows;
        std::size_t slot = group % held_.size();
        for (int tap = -(first % interleavedRows); tap < span.count; ++group) {
            Rgba* filtered = ring_.data() + slot * interleavedRows * pitch_;
            if (std::exchange(held_[slot], group) != group)
                make(group, filtered);
            for (int i = 0; i < interleavedRows; ++i, ++tap)
                if (tap >= 0 && tap < span.count)
                    pointers[tap] = filtered + i * pitch_;
            slot = slot + 1 == held_.size() ? 0 : slot + 1;
        }
    }

private:
    void make(int group, Rgba* filtered) {
        const Size size = source_.size;
        for (int i = 0; i < interleavedRows; ++i) {
            const int row = rows_.first + std::min(group * interleavedRows + i, rows_.count - 1);
            const int y = math::edgeIndex(row, size.height, Edge::Wrap);
            for (int done = 0; done < columns_.count;) {
                const int x = math::edgeIndex(columns_.first + done, size.width, Edge::Wrap);
                const int count = std::min(columns_.count - done, size.width - x);
                source_.prefetch(x, y + interleavedRows, count);
                tables_.decode(source_.at(x, y), count,
                               decoded_.data() + std::size_t(done) * interleavedRows + i, interleavedRows);
                done += count;
            }
        }
        const WeightTable& table = tables_.across;
        const RowWeights weights{&table.spans[part_.x].first,
                                 &table.weights[std::size_t(part_.x) * table.stride], table.stride};
        kernels_.filterAcross(decoded_.data(), columns_.first, weights, part_.width, filtered, pitch_);
    }

    const RowKernels& kernels_ = rowKernels();
    const HostPlane& source_;
    const Tables& tables_;
    Rect part_;
    int pitch_;
    Span rows_;
    Span columns_;
    /// The group of rows in each slot of the ring.
    std::vector<int> held_;
    Scratch decoded_;
    Scratch ring_;
};

Span united(const WeightTable& table, int first, int count) {
    int low = INT_MAX;
    int high = INT_MIN;
    for (const Span& span : std::span(table.spans).subspan(first, count)) {
        low = std::min(low, span.first);
        high = std::max(high, span.first + span.count);
    }
    return {low, high - low};
}

void resampleTile(const Job& job, const Tables& tables, Rect part) {
    // An odd number of cache lines, so that the rows of a column do not fight for the same cache sets.
    const int pitch = (part.width + 15) / 16 * 16 + 4;
    FilteredRows rows(job, tables, part, pitch, united(tables.down, part.y, part.height),
                      united(tables.across, part.x, part.width));
    const Scratch result(pitch);
    std::vector<const Rgba*> pointers(tables.down.stride);
    const auto filterDown = rowKernels().filterDown;
    for (int y = part.y; y < part.bottom(); ++y) {
        const Span span = tables.down.spans[y];
        rows.collect(span, pointers.data());
        job.target.prefetch(part.x, y + 1, part.width);
        filterDown(pointers.data(), &tables.down.weights[std::size_t(y) * tables.down.stride], span.count,
                   part.width, result.data());
        tables.encode(result.data(), part.width, job.target.at(part.x, y));
    }
}

/// Narrow enough to stay in cache, and long enough that the margins are a small part of the work.
Size tileFor(const detail::Resample& resample, const Tables& tables) {
    const auto outputsFor = [](const detail::AxisFilter& filter, const WeightTable& table, int least) {
        return int(std::min<double>(std::max(least, 12 * table.stride) / filter.step + 1, filter.length));
    };
    const int widest = tables.down.stride > 64 ? 64 : tables.down.stride > 8 ? 128 : 256;
    return {std::min(outputsFor(resample.x, tables.across, 384), widest),
            std::min(outputsFor(resample.y, tables.down, 128), 256)};
}

} // namespace

void run(const detail::Resample& resample, const Job& job) {
    const auto [least, most] = std::minmax(resample.x.step, resample.y.step);
    if (most > detail::largestFusedStep && least != 1) {
        const auto [first, second] = splitByAxis(job.pass, detail::Axis::X);
        HostPlane between(first);
        run(std::get<detail::Resample>(first.operation), {first, job.source, between, job.stop});
        run(std::get<detail::Resample>(second.operation), {second, between, job.target, job.stop});
        return;
    }
    const Tables tables{tabulate(resample.x, 1), tabulate(resample.y, 1), Decoder(job.pass.in),
                        Encoder(job.pass.out)};
    forEachTile(job.pass.needed, tileFor(resample, tables), job.stop,
                [&](Rect part) { resampleTile(job, tables, part); });
}

} // namespace texel::host
