#include "metrics/luma/luma_rows.h"

#include "math/metrics.h"
#include "metrics/luma/luma_kernels.h"
#include "runtime/host/instruction_sets.h"

#include <algorithm>
#include <cmath>

namespace texel::host {

void LumaRows::read(int x, int y, int count, float* out) const {
    x += region_.x;
    y += region_.y;
    if (rule_.scale != 0) {
        const std::byte* samples = hostPlane(*image_.plane).at(x, y);
        if (count < region_.width)
            hostPlane(*image_.plane).prefetch(x, y + 8, count);
        if (image_.plane->depth == Depth::U8)
            return fastest<LumaKernels>().scaled8(reinterpret_cast<const std::uint8_t*>(samples), count,
                                                  rule_.scale, out);
        if (image_.plane->depth == Depth::U16)
            return fastest<LumaKernels>().scaled16(reinterpret_cast<const std::uint16_t*>(samples), count,
                                                   rule_.scale, out);
        std::ranges::transform(std::span(reinterpret_cast<const float*>(samples), count), out,
                               [this](float value) { return value * rule_.scale; });
        return;
    }
    constexpr int run = 256;
    std::array<Rgba, run + 1> pixels;
    for (int done = 0; done < count; done += run) {
        const int length = std::min(run, count - done);
        colors_.read(x + done, y, length, pixels.data());
        for (int i = 0; i < length; ++i) {
            const float level = 255 * math::luma(pixels[i]);
            out[done + i] = rule_.isRounded ? std::rint(level) : level;
        }
    }
}

} // namespace texel::host
