#include "io/codecs/animation.h"

#include "io/support/samples.h"

#include <algorithm>
#include <cmath>
#include <cstring>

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

/// The canvas is kept at every such frame, and at all that are this near to the last one shown.
constexpr int spacing = 16;

/// The last frame that hides all before it.
int lastKeyFrame(texel::Rect whole, std::span<const AnimationFrame> frames) {
    int i = int(frames.size()) - 1;
    const auto stays = [&] { return i + 1 == std::ssize(frames) || frames[i].disposal != Disposal::Restore; };
    while (i > 0 && (frames[i].blend || frames[i].area != whole || !stays()))
        --i;
    return i;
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

void AnimationPlayer::remember(int next, int last, const texel::Image& canvas) {
    if (keepsPlaces_ && (next % spacing == 0 || last - next < spacing))
        before_[next] = {texel::hostBudget(), std::make_shared<const texel::Image>(canvas.clone()),
                         canvas.bytes()};
}

void AnimationPlayer::play(texel::Image& canvas, std::span<const AnimationFrame> frames,
                           const Decode& decode) {
    const auto whole = texel::Rect::of(canvas.size());
    if (frames.size() == 1 && frames[0].area == whole)
        return decode(0, canvas);
    const int last = int(frames.size()) - 1;
    std::erase_if(before_, [&](const auto& kept) {
        return kept.first % spacing != 0 && std::abs(kept.first - last) > spacing;
    });
    int first = lastKeyFrame(whole, frames);
    bool isStarted = false;
    for (auto kept = std::make_reverse_iterator(before_.upper_bound(last));
         !isStarted && kept != before_.rend() && kept->first > first; ++kept) {
        if (const auto image = kept->second.get()) {
            canvas.paste(*image, {});
            first = kept->first;
            isStarted = true;
        }
    }
    for (int i = first; i <= last; ++i) {
        const auto area = texel::intersection(frames[i].area, whole);
        // A frame that is disposed of leaves no pixels of its own, so it need not be decoded.
        const auto disposal = i == last ? Disposal::Keep : frames[i].disposal;
        if (disposal == Disposal::Clear && isStarted)
            clear(canvas, area);
        if (disposal == Disposal::Keep && !area.empty()) {
            texel::Image pixels(frames[i].area.size(), canvas.format());
            decode(i, pixels);
            // Only now, so that a damaged file with a huge canvas fails before any of it is touched.
            if (!isStarted)
                clear(canvas, whole);
            isStarted = true;
            draw(canvas, frames[i], pixels, area);
        }
        if (isStarted && disposal == frames[i].disposal)
            remember(i + 1, last, canvas);
    }
    if (!isStarted)
        clear(canvas, whole);
}

} // namespace texelview::io
