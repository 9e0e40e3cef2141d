#include "runtime/host/survey_job.h"

#include <cstring>
#include <numeric>

namespace texel::host {
namespace {

detail::Encoding multiplied(detail::Encoding encoding, bool byAlpha) {
    encoding.straight = byAlpha;
    return encoding;
}

/// A run of a row, with the region's edge pixels repeated past its ends.
void readClamped(const MetricRows& rows, Rect region, int x, int y, int count, Rgba* out) {
    const int before = std::max(region.x - x, 0);
    const int inside = std::min(x + count, region.right()) - (x + before);
    rows.read(x + before, std::clamp(y, region.y, region.bottom() - 1), inside, out + before);
    std::fill_n(out, before, out[before]);
    std::fill(out + before + inside, out + count, out[before + inside - 1]);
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

// Tiles keep only a ring of rows, so memory does not follow the image.
double sumOverWindows(const SurveyJob& job, const WindowKernels& kernels,
                      const std::vector<const detail::LaneFilter*>& filters, int border) {
    const MetricRows a(job.comparison.a, true);
    const MetricRows b(job.comparison.b, true);
    const auto filterLanes = fastest<MetricKernels>().filterLanes;
    const Rect region = job.comparison.region;
    const Rect counted{region.x + border, region.y + border, region.width - 2 * border,
                       region.height - 2 * border};
    const int planes = int(filters.size());
    const int radius = filters[0]->radius();
    const int taps = 2 * radius + 1;
    double total = 0;
    std::mutex mutex;

    forEachTile(region, {96, 24 * taps}, job.stop, [&](Rect part) {
        const int width = (part.width + metricBlock - 1) / metricBlock * metricBlock;
        const int span = width + 2 * radius;
        const int pitch = (span + 7) / 8 * 8 + 4;
        const Scratch scratch(std::size_t(pitch) * (10 + planes * taps));
        Rgba* const first = scratch.data();
        Rgba* const second = first + pitch;
        Rgba* const prepared = second + pitch;
        Rgba* const filtered = prepared + 4 * pitch;
        const auto ring = [&](int plane, int row) { return filtered + (4 + plane * taps + row) * pitch; };
        std::vector<const Rgba*> rows(taps);
        std::vector<float> errors(width);
        double sum = 0;

        for (int done = 0; done < part.height + 2 * radius; ++done) {
            readClamped(a, region, part.x - radius, part.y - radius + done, span, first);
            readClamped(b, region, part.x - radius, part.y - radius + done, span, second);
            kernels.prepare(first, second, span, prepared, pitch);
            const int newest = done % taps;
            for (int plane = 0; plane < planes; ++plane) {
                std::iota(rows.begin(), rows.end(), prepared + plane * pitch);
                filterLanes(rows.data(), filters[plane]->across.data(), taps, width, ring(plane, newest));
            }
            const int y = part.y + done - 2 * radius;
            if (y < part.y)
                continue;
            for (int plane = 0; plane < planes; ++plane) {
                for (int tap = 0, row = newest; tap < taps; ++tap)
                    rows[tap] = ring(plane, row = row + 1 == taps ? 0 : row + 1);
                filterLanes(rows.data(), filters[plane]->down.data(), taps, width, filtered + plane * pitch);
            }
            kernels.finish(filtered, pitch, planes, width, errors.data());
            if (const Rect run = intersection({part.x, y, part.width, 1}, counted); !run.empty())
                sum += std::reduce(&errors[run.x - part.x], &errors[run.x - part.x] + run.width);
            if (float* map = job.mapAt(part.x, y))
                std::copy_n(errors.data(), part.width, map);
        }
        const std::scoped_lock lock(mutex);
        total += sum;
    });
    return total;
}

} // namespace texel::host
