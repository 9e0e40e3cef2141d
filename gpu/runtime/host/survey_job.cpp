#include "runtime/host/survey_job.h"

#include <numeric>

namespace texel::host {
namespace {

detail::Encoding multiplied(detail::Encoding encoding, bool byAlpha) {
    encoding.straight = byAlpha;
    return encoding;
}

/// A run of a row, with the edge pixels repeated past its ends.
void readClamped(const RowPair& images, int side, int x, int y, int count, Rgba* out) {
    const int before = std::max(-x, 0);
    const int inside = std::min(x + count, images.size.width) - (x + before);
    images.read(side, x + before, std::clamp(y, 0, images.size.height - 1), inside, out + before);
    std::fill_n(out, before, out[before]);
    std::fill(out + before + inside, out + count, out[before + inside - 1]);
}

int inWholeBlocks(int count) {
    return (count + metricBlock - 1) / metricBlock * metricBlock;
}

/// Raises `errors` to those of one version. It has a row for each row of the tile and each of the kernels'
/// outputs. Only a ring of filtered rows is kept.
void filterTile(const RowPair& images, Rect part, const WindowKernels& kernels,
                const std::vector<const detail::LaneFilter*>& filters, float* errors) {
    const auto filterLanes = fastest<MetricKernels>().filterLanes;
    const int planes = int(filters.size());
    const int radius = filters[0]->radius();
    const int taps = 2 * radius + 1;
    const int width = inWholeBlocks(part.width);
    const int span = width + 2 * radius;
    const int pitch = (span + 7) / 8 * 8 + 4;
    const Scratch scratch(std::size_t(pitch) * (10 + planes * taps));
    Rgba* const first = scratch.data();
    Rgba* const second = first + pitch;
    Rgba* const prepared = second + pitch;
    Rgba* const filtered = prepared + 4 * pitch;
    const auto ring = [&](int plane, int row) { return filtered + (4 + plane * taps + row) * pitch; };
    std::vector<const Rgba*> rows(taps);
    std::vector<float> found(std::size_t(width) * kernels.outputs);

    for (int done = 0; done < part.height + 2 * radius; ++done) {
        readClamped(images, 0, part.x - radius, part.y - radius + done, span, first);
        readClamped(images, 1, part.x - radius, part.y - radius + done, span, second);
        kernels.prepare(first, second, span, prepared, pitch);
        const int newest = done % taps;
        for (int plane = 0; plane < planes; ++plane) {
            std::iota(rows.begin(), rows.end(), prepared + plane * pitch);
            filterLanes(rows.data(), filters[plane]->across.data(), taps, width, ring(plane, newest));
        }
        if (done < 2 * radius)
            continue;
        for (int plane = 0; plane < planes; ++plane) {
            for (int tap = 0, row = newest; tap < taps; ++tap)
                rows[tap] = ring(plane, row = row + 1 == taps ? 0 : row + 1);
            filterLanes(rows.data(), filters[plane]->down.data(), taps, width, filtered + plane * pitch);
        }
        kernels.finish(filtered, pitch, planes, width, found.data());
        errors = std::transform(found.begin(), found.end(), errors, errors,
                                [](float error, float before) { return before > error ? before : error; });
    }
}

} // namespace

MetricRows::MetricRows(const detail::MeasuredImage& image, bool multiplyByAlpha)
    : image_(image), plane_(hostPlane(*image.plane)), multiply_(multiplyByAlpha && !image.encoding.isData),
      decode_(multiplied(image.encoding, multiply_ && image.needsNoConversion)) {}

void MetricRows::read(int x, int y, int count, Rgba* out) const {
    plane_.prefetch(x, y + 2, count);
    decode_(plane_.at(x, y), count, out);
    if (image_.needsNoConversion)
        return;
    out[count] = {};
    if (image_.premultiplied)
        std::transform(out, out + count, out,
                       [](Rgba p) { return math::scaleColor(p, 1 / math::lightAlpha(p)); });
    fastest<MetricKernels>().toSrgb(out, count, image_.toSrgb);
    if (multiply_)
        std::transform(out, out + count, out, [isLight = image_.premultiplied](Rgba p) {
            return math::scaleColor(p, isLight ? math::lightAlpha(p) : p.a);
        });
}

const Rgba* MetricRows::floats(int x, int y, int count, Rgba* spare) const {
    if (!traitsOf(plane_.depth).isFloat)
        return nullptr;
    if (plane_.depth == Depth::F32 && plane_.channels == 4)
        std::memcpy(static_cast<void*>(spare), plane_.at(x, y), count * sizeof(Rgba));
    else
        readSamples(image_.encoding, plane_.at(x, y), count, spare);
    return spare;
}

RowPair RowPair::then(const std::function<void(Rgba*, int)>& change) const {
    return {size, [before = read, change](int side, int x, int y, int count, Rgba* out) {
                before(side, x, y, count, out);
                out[count] = {};
                change(out, count);
            }};
}

RowPair rowsOf(const SurveyJob& job, bool multiplyByAlpha) {
    const Rect region = job.comparison.region;
    const std::array rows{MetricRows(job.comparison.a, multiplyByAlpha),
                          MetricRows(job.comparison.b, multiplyByAlpha)};
    return {region.size(), [=](int side, int x, int y, int count, Rgba* out) {
                rows[side].read(region.x + x, region.y + y, count, out);
            }};
}

RowPair halved(const RowPair& images, Size half, const std::stop_token& stop) {
    std::array halves{Image(half, {Depth::F32}), Image(half, {Depth::F32})};
    forEachTile(Rect::of(half), stripFor(Rect::of(half)), stop, [&](Rect part) {
        const Scratch upper(2 * std::size_t(part.width));
        const Scratch lower(2 * std::size_t(part.width));
        for (int y = part.y; y < part.bottom(); ++y) {
            for (const int side : {0, 1}) {
                readClamped(images, side, 2 * part.x, 2 * y, 2 * part.width, upper.data());
                readClamped(images, side, 2 * part.x, 2 * y + 1, 2 * part.width, lower.data());
                Rgba* out = halves[side].row<Rgba>(y) + part.x;
                for (int x = 0; x < 2 * part.width; x += 2)
                    *out++ = (upper.data()[x] + upper.data()[x + 1] + lower.data()[x] + lower.data()[x + 1]) *
                             0.25F;
            }
        }
    });
    return {half, [halves](int side, int x, int y, int count, Rgba* out) {
                std::copy_n(halves[side].row<Rgba>(y) + x, count, out);
            }};
}

std::array<double, 4> sumOverWindows(const SurveyJob& job, const std::vector<RowPair>& versions,
                                     const WindowKernels& kernels,
                                     const std::vector<const detail::LaneFilter*>& filters, int border) {
    const Rect whole = Rect::of(versions[0].size);
    const Rect counted = detail::grown(whole, -border);
    const Rect region = job.comparison.region;
    std::array<double, 4> totals{};
    std::mutex mutex;
    forEachTile(whole, {96, 24 * (2 * filters[0]->radius() + 1)}, job.stop, [&](Rect part) {
        const int width = inWholeBlocks(part.width);
        std::vector<float> errors(std::size_t(width) * part.height * kernels.outputs, -INFINITY);
        for (const RowPair& images : versions)
            filterTile(images, part, kernels, filters, errors.data());

        std::array<double, 4> sums{};
        for (int y = part.y; y < part.bottom(); ++y) {
            float* row = &errors[std::size_t(y - part.y) * width * kernels.outputs];
            for (int i = 0; job.comparison.counted && i < part.width; ++i)
                row[i] = job.countedLanes(region.x + part.x + i, region.y + y) != 0 ? row[i] : 0;
            if (float* map = job.mapAt(region.x + part.x, region.y + y))
                std::copy_n(row, part.width, map);
            const Rect run = intersection({part.x, y, part.width, 1}, counted);
            for (int output = 0; output < kernels.outputs && !run.empty(); ++output, row += width)
                sums[output] += std::reduce(row + (run.x - part.x), row + (run.right() - part.x));
        }
        const std::scoped_lock lock(mutex);
        std::ranges::transform(totals, sums, totals.begin(), std::plus{});
    });
    return totals;
}

double sumOverPixels(const SurveyJob& job, PixelKernel errors) {
    const MetricRows a(job.comparison.a, true);
    const MetricRows b(job.comparison.b, true);
    double total = 0;
    std::mutex mutex;
    forEachTile(job.comparison.region, stripFor(job.comparison.region), job.stop, [&](Rect part) {
        const int width = inWholeBlocks(part.width);
        std::vector<Rgba> first(width + 1);
        std::vector<Rgba> second(width + 1);
        std::vector<float> row(width);
        double sum = 0;
        for (int y = part.y; y < part.bottom(); ++y) {
            a.read(part.x, y, part.width, first.data());
            b.read(part.x, y, part.width, second.data());
            errors(first.data(), second.data(), width, row.data());
            sum += std::reduce(row.begin(), row.begin() + part.width);
            if (float* map = job.mapAt(part.x, y))
                std::copy_n(row.data(), part.width, map);
        }
        const std::scoped_lock lock(mutex);
        total += sum;
    });
    return total;
}

} // namespace texel::host
