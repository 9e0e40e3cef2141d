#include "model/compare/matching.h"

#include "base/messages.h"
#include "io/image_file.h"
#include "io/recipes/step_text.h"
#include "io/support/recast.h"
#include "model/compare/canvas.h"
#include "texel/alignment.h"
#include "texel/metrics.h"
#include "texel/parallel.h"

#include <QCoreApplication>

#include <cstring>

namespace texelview {
namespace {

using namespace texel;

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Matching)
};

bool areStoredAlike(const Format& a, const Format& b) {
    const auto storage = [](const Format& f) {
        return std::tuple(f.depth, f.channels, f.space, f.premultiplied, f.floatsAreEncoded, f.meaning);
    };
    return storage(a) == storage(b);
}

Image premultipliedSrgb(const Engine& engine, const Surface& image) {
    const Step toSrgb = makeStep(stepKindNamed("convert"), {0});
    Image pixels =
        engine.download(engine.run(image, {&toSrgb, image.format().space == ColorSpace{} ? 0U : 1U},
                                   {.depth = Depth::F32, .asRgba = true}));
    Format format = pixels.format();
    if (!std::exchange(format.premultiplied, true))
        for (float* p = pixels.row<float>(0); p != pixels.row<float>(pixels.height()); p += 4)
            for (int c = 0; c < 3; ++c)
                p[c] *= p[3];
    return pixels.withFormat(format);
}

/// So that one's pixels can be copied into the other.
std::array<Image, 2> storedAlike(const Engine& engine, const Surface& a, const Surface& b) {
    const Format& first = a.format();
    const Format& second = b.format();
    if (areStoredAlike(first, second))
        return {engine.download(a), engine.download(b)};
    if (first.isData() || second.isData()) {
        if (first.channels != second.channels)
            refuse(Text::tr("data can only be masked or aligned beside as many channels"));
        const Image other = io::recast(engine.download(b), Depth::F64, 1 / second.white()).image;
        return {io::recast(engine.download(a), Depth::F64, 1 / first.white()).image, other};
    }
    if (first.space != second.space || std::max(first.depth, second.depth) > Depth::U16)
        return {premultipliedSrgb(engine, a), premultipliedSrgb(engine, b)};
    const RunOptions wider{.depth = std::max(first.depth, second.depth), .asRgba = true};
    return {engine.download(engine.run(a, {}, wider)), engine.download(engine.run(b, {}, wider))};
}

bool isBlack(const Image& mask, int x, int y) {
    const Format& format = mask.format();
    const bool hasAlpha = format.isAlpha(format.channels - 1);
    bool isLit = false;
    for (int c = 0; c < format.channels - hasAlpha; ++c)
        isLit |= mask.number(x, y, c) != 0;
    return !isLit || (hasAlpha && mask.number(x, y, format.channels - 1) == 0);
}

Image readMask(const Path& path, Size size, const std::stop_token& stop) {
    const Image mask = io::readImage(path, {.stop = stop}).image;
    if (mask.size() != size)
        refuse(Text::tr("the mask %1 is %2, and the images are %3")
                   .arg(path.shown(), io::text(mask.size()), io::text(size)));
    return mask;
}

/// `base` with the pixels of `image` wherever they count.
Surface overlaid(const Engine& engine, Image base, const Image& image, Point shift, Rect overlap,
                 const Image& mask) {
    const std::ptrdiff_t bytes = base.format().pixelBytes();
    parallelFor(overlap.height, [&](int row, int) {
        const int y = overlap.y + row;
        for (int x = overlap.x; x < overlap.right(); ++x)
            if (!mask || isBlack(mask, x, y))
                std::memcpy(base.row(y) + x * bytes, image.row(y + shift.y) + (x + shift.x) * bytes, bytes);
    });
    return engine.upload(std::move(base).frozen());
}

/// B moved onto A within the overlap, with A's own pixels under the mask and all around.
void layOver(const Engine& engine, Matched& pair, Rect overlap, const Image& mask) {
    const auto both = storedAlike(engine, pair.a, pair.b);
    const Point shift = pair.shift.value_or(Point{});
    Format format = both[1].format();
    format.hasAlpha |= both[0].format().hasAlpha;
    format.isGrey &= both[0].format().isGrey;
    if (traitsOf(format.depth).isFloat &&
        !(areStoredAlike(pair.a.format(), format) && areStoredAlike(pair.b.format(), format))) {
        // Black is the one value that all types share.
        const auto overBlack = [&](const Surface& image, Point by) {
            return overlaid(engine, blackImage(image.size(), image.format(), true), engine.download(image),
                            by, overlap, mask);
        };
        pair.asStored = {overBlack(pair.a, {}), overBlack(pair.b, shift)};
        // Otherwise rounding alone could make a masked pixel differ.
        if (!areStoredAlike(pair.a.format(), format))
            pair.a = engine.upload(both[0]);
    }
    pair.b = overlaid(engine, both[0].clone().withFormat(format).thawed(), both[1], shift, overlap, mask);
}

} // namespace

Matched match(const Engine& engine, const Surface& a, const Surface& b, const Matching& matching,
              const std::stop_token& stop) {
    Matched pair{a, b};
    const Size size = a.size();
    if (matching.resizesB && b.size() != size) {
        const Step resize = makeStep(StepKind::Resize, {double(size.width), double(size.height)});
        pair.b = engine.run(b, {&resize, 1}, {.stop = stop});
        pair.notes << Text::tr("B is %1, and is resized only to be measured.").arg(io::text(b.size()));
    }
    if (pair.b.size() != size || !haveLikeChannels(a.format(), b.format()))
        return pair;

    if (matching.aligns)
        pair.shift = matching.knownShift ? *matching.knownShift
                                         : findShift(engine.download(a), engine.download(pair.b), stop);
    const auto [dx, dy] = pair.shift.value_or(Point{});
    const Rect overlap = intersection(Rect::of(size), {-dx, -dy, size.width, size.height});
    if (dx != 0 || dy != 0)
        pair.notes << Text::tr("B is shifted by %1, %2; the overlap is measured.").arg(dx).arg(dy);
    const Image mask = matching.mask.isEmpty() ? Image() : readMask(matching.mask, size, stop);
    if (mask || overlap.size() != size)
        layOver(engine, pair, overlap, mask);

    const int border = matching.border;
    const Rect outer = intersection(overlap, matching.within.value_or(overlap));
    const Rect inner{outer.x + border, outer.y + border, outer.width - 2 * border, outer.height - 2 * border};
    if (inner.empty())
        refuse(Text::tr("a border of %1 leaves nothing of %2").arg(border).arg(io::text(outer.size())));
    if (inner.size() != size)
        pair.region = inner;
    return pair;
}

std::optional<Rect> sharedRegion(std::optional<Rect> a, std::optional<Rect> b) {
    return a && b ? intersection(*a, *b) : a ? a : b;
}

} // namespace texelview
