#include "io/codecs/animation.h"

#include "io/support/samples.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace texelview::io {
namespace {

template <typename Sample>
void layOver(const Sample* top, Sample* under) {
    if (top[3] == opaque<Sample> || under[3] == 0) {
        std::copy_n(top, 4, under);
    } else if (top[3] != 0) {
        const double showing = under[3] * (1 - double(top[3]) / opaque<Sample>), alpha = top[3] + showing;
        for (int c = 0; c < 3; ++c)
            under[c] = Sample(std::lround((double(top[c]) * top[3] + under[c] * showing) / alpha));
        under[3] = Sample(std::lround(alpha));
    }
}

void draw(texel::Image& canvas, const AnimationFrame& frame, const texel::Image& pixels, texel::Rect area) {
    withSampleType(canvas.format().depth, [&]<typename Sample>(Sample) {
        for (int y = 0; y < area.height; ++y) {
            const auto* in = pixels.row<Sample>(y);
            auto* out = canvas.row<Sample>(area.y + y) + area.x * 4;
            if (!frame.blend)
                std::copy_n(in, area.width * 4, out);
            for (int x = 0; frame.blend && x < area.width; ++x)
                layOver(in + x * 4, out + x * 4);
        }
    });
}

void clear(texel::Image& canvas, texel::Rect area) {
    const std::size_t pixel = texel::bytesPerPixel(canvas.format().depth);
    for (int y = area.y; y < area.bottom(); ++y)
        std::memset(canvas.row(y) + area.x * pixel, 0, area.width * pixel);
}

} // namespace

bool mayShowCanvas(texel::Size canvas, std::span<const AnimationFrame> frames) {
    const auto whole = texel::Rect::of(canvas);
    for (std::size_t i = frames.size(); i-- > 0;) {
        const auto disposal = i + 1 == frames.size() ? Disposal::Keep : frames[i].disposal;
        if (disposal == Disposal::Clear)
            return true;
        if (disposal == Disposal::Keep && texel::intersection(frames[i].area, whole) == whole)
            return false;
    }
    return true;
}

void playAnimation(texel::Image& canvas, std::span<const AnimationFrame> frames,
                   const std::function<void(int, texel::Image&)>& decode) {
    const auto whole = texel::Rect::of(canvas.size());
    if (frames.size() == 1 && frames[0].area == whole)
        return decode(0, canvas);
    bool cleared = false;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const auto area = texel::intersection(frames[i].area, whole);
        // A frame that is disposed of leaves no pixels of its own, so it need not be decoded.
        const auto disposal = i + 1 == frames.size() ? Disposal::Keep : frames[i].disposal;
        if (disposal == Disposal::Clear && cleared)
            clear(canvas, area);
        if (disposal != Disposal::Keep || area.empty())
            continue;
        texel::Image pixels(frames[i].area.size(), canvas.format());
        decode(int(i), pixels);
        // Only now, so that a damaged file with a huge canvas fails before any of it is touched.
        if (!std::exchange(cleared, true))
            clear(canvas, whole);
        draw(canvas, frames[i], pixels, area);
    }
    if (!cleared)
        clear(canvas, whole);
}

} // namespace texelview::io
