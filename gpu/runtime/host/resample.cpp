#include "runtime/host/resample.h"

#include "math/edge.h"
#include "runtime/host/codec.h"
#include "runtime/host/tiles.h"

#include <climits>

namespace texel::host {
namespace {

using detail::Span;
using detail::WeightTable;

/// Beyond this many source pixels to an output, tiles are too few, or mostly margin.
constexpr double largestFusedStep = 16;

struct Tables {
    const WeightTable& across;
    WeightTable down;
    RowDecoder decode;
    RowEncoder encode;
    /// For sharpening.
    RowDecoder decodeOriginal;
};

/// The groups that make a run of outputs, where the table starts at output `start`.
Span groupsOf(int first, int count, int start) {
    return {(first - start) / outputsPerGroup, (count + outputsPerGroup - 1) / outputsPerGroup};
}

/// A tile's source rows after the horizontal filter. It makes them when asked, four at a time, and keeps
/// only as many as one output row needs, so the tile stays in cache however tall it is.
class FilteredRows {
public:
    FilteredRows(const Job& job, const Tables& tables, Span groups, int pitch, Span rows, Span columns)
        : source_(job.source), tables_(tables), groups_(groups), pitch_(pitch), rows_(rows),
          columns_(columns), held_(tables.down.stride / interleavedRows + 2, -1),
          decoded_(std::size_t(columns.count) * interleavedRows),
          ring_(held_.size() * interleavedRows * pitch) {
        // The vertical filter reads the padding too.
        for (std::size_t row = 0; row < held_.size() * interleavedRows; ++row)
            std::fill(ring_.data() + row * pitch + groups.count * outputsPerGroup,
                      ring_.data() + (row + 1) * pitch, Rgba{});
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
        const RowWeights weights{&table.spans[groups_.first].first,
                                 &table.weights[std::size_t(groups_.first) * table.stride * outputsPerGroup],
                                 table.stride};
        kernels_.filterAcross(decoded_.data(), columns_.first, weights, groups_.count, filtered, pitch_);
    }

    const RowKernels& kernels_ = rowKernels();
    const HostPlane& source_;
    const Tables& tables_;
    Span groups_;
    int pitch_;
    Span rows_;
    Span columns_;
    /// The group of rows in each slot of the ring.
    std::vector<int> held_;
    Scratch decoded_;
    Scratch ring_;
};

Span united(const WeightTable& table, Span groups) {
    int low = INT_MAX;
    int high = INT_MIN;
    for (const Span& span : std::span(table.spans).subspan(groups.first, groups.count)) {
        low = std::min(low, span.first);
        high = std::max(high, span.first + span.count);
    }
    return {low, high - low};
}

void resampleTile(const Job& job, const Tables& tables, Rect part) {
    // An odd number of cache lines, so that the rows of a column do not fight for the same cache sets.
    const int pitch = (part.width + 7) / 8 * 8 + 4;
    const Span across = groupsOf(part.x, part.width, job.pass.needed.x);
    const Span down = groupsOf(part.y, part.height, job.pass.needed.y);
    FilteredRows rows(job, tables, across, pitch, united(tables.down, down), united(tables.across, across));
    const Scratch result(std::size_t(pitch) * outputsPerGroup);
    const Scratch original(pitch);
    std::vector<const Rgba*> pointers(tables.down.stride);
    const auto filterDown = rowKernels().filterDown;
    for (int y = part.y, group = down.first; y < part.bottom(); ++group) {
        const Span span = tables.down.spans[group];
        rows.collect(span, pointers.data());
        filterDown(pointers.data(),
                   &tables.down.weights[std::size_t(group) * tables.down.stride * outputsPerGroup],
                   span.count, part.width, result.data(), pitch);
        for (int i = 0; i < outputsPerGroup && y < part.bottom(); ++i, ++y) {
            job.target.prefetch(part.x, y + 2 * outputsPerGroup, part.width);
            Rgba* row = result.data() + i * pitch;
            if (const auto amount = job.pass.sharpening) {
                tables.decodeOriginal(hostPlane(*job.operands[0]).at(part.x, y), part.width, original.data());
                std::transform(row, row + part.width, original.data(), row,
                               [by = float(*amount)](Rgba blurred, Rgba sharp) {
                                   return sharp + (sharp - blurred) * by;
                               });
            }
            tables.encode(row, part.width, job.target.at(part.x, y));
        }
    }
}

/// Narrow enough to stay in cache, and long enough that the margins are a small part of the work.
Size tileFor(const detail::Resample& resample, const Tables& tables) {
    const auto outputsFor = [](const detail::AxisFilter& filter, const WeightTable& table, int least) {
        const double outputs =
            std::min<double>(std::max(least, 12 * table.stride) / filter.step, filter.length);
        return int(outputs) / outputsPerGroup * outputsPerGroup + outputsPerGroup;
    };
    const int widest = tables.down.stride > 64 ? 64 : tables.down.stride > 8 ? 128 : 256;
    return {std::min(outputsFor(resample.x, tables.across, 384), widest),
            std::min(outputsFor(resample.y, tables.down, 128), 256)};
}

} // namespace

void run(const detail::Resample& resample, const Job& job) {
    const auto [least, most] = std::minmax(resample.x.step, resample.y.step);
    if (most > largestFusedStep && least != 1) {
        const auto [first, second] = splitByAxis(job.pass, detail::Axis::X);
        HostPlane between(first);
        run(std::get<detail::Resample>(first.operation), {first, job.source, between, job.stop});
        run(std::get<detail::Resample>(second.operation),
            {second, between, job.target, job.stop, job.operands});
        return;
    }
    resampleWith(weightsAcross(job.pass), job);
}

WeightTable weightsAcross(const detail::Pass& pass) {
    return tabulate(std::get<detail::Resample>(pass.operation).x, {pass.needed.x, pass.needed.width},
                    outputsPerGroup);
}

void resampleWith(const WeightTable& across, const Job& job) {
    const auto& resample = std::get<detail::Resample>(job.pass.operation);
    const Rect needed = job.pass.needed;
    const Tables tables{across, tabulate(resample.y, {needed.y, needed.height}, outputsPerGroup),
                        RowDecoder(job.pass.in), RowEncoder(job.pass.out),
                        RowDecoder(job.pass.sharpening ? job.pass.operands[0].encoding : detail::Encoding{})};
    forEachTile(job.pass.needed, tileFor(resample, tables), job.stop,
                [&](Rect part) { resampleTile(job, tables, part); });
}

} // namespace texel::host
