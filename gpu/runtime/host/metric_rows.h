#pragma once

#include "metrics/comparison.h"
#include "runtime/host/codec.h"
#include "runtime/host/host_plane.h"
#include "runtime/host/metric_kernels.h"

namespace texel::host {

/// Reads an image as the metrics see it, a run at a time, so that no converted copy is ever whole.
class MetricRows {
public:
    MetricRows(const detail::MeasuredImage& image, bool multiplyByAlpha)
        : image_(image), plane_(hostPlane(*image.plane)), multiply_(multiplyByAlpha),
          decode_({plane_.depth, image.curve, image.isSrgb && multiplyByAlpha}) {}

    /// `out` must have room for one pixel more.
    void read(int x, int y, int count, Rgba* out) const {
        plane_.prefetch(x, y + 2, count);
        decode_(plane_.at(x, y), count, out);
        if (image_.isSrgb)
            return;
        out[count] = {};
        if (image_.premultiplied)
            std::transform(out, out + count, out, [](Rgba p) { return math::unpremultiply(p); });
        metricKernels().toSrgb(out, count, image_.toSrgb);
        if (multiply_)
            std::transform(out, out + count, out, [](Rgba p) { return math::premultiply(p); });
    }

    /// Null for integers.
    const float* floats(int x, int y) const {
        return plane_.depth == Depth::F32 ? reinterpret_cast<const float*>(plane_.at(x, y)) : nullptr;
    }

private:
    const detail::MeasuredImage& image_;
    const HostPlane& plane_;
    bool multiply_;
    RowDecoder decode_;
};

/// Null when the comparison asks for no map.
inline std::shared_ptr<HostPlane> newMap(const detail::Comparison& comparison) {
    const Size size = comparison.region.size();
    return comparison.map ? std::make_shared<HostPlane>(size, Depth::U8, Rect::of(size)) : nullptr;
}

} // namespace texel::host
