#include "pair/layouts.h"
#include "plan/backend.h"
#include "texel/pair.h"

#include <cstring>
#include <tuple>

namespace texel::detail {
namespace {

Image premultipliedSrgb(const Engine& engine, const Surface& image) {
    const Step toSrgb = makeStep("convert");
    Image pixels = engine.download(engine.run(withLinearFloats(engine, image),
                                              {&toSrgb, image.format().space == ColorSpace{} ? 0U : 1U},
                                              {.depth = Depth::F32, .asRgba = true}));
    Format format = pixels.format();
    if (!format.premultiplied)
        for (float* p = pixels.row<float>(0); p != pixels.row<float>(pixels.height()); p += 4)
            for (int c = 0; c < 3; ++c)
                p[c] *= p[3];
    format.premultiplied = true;
    return pixels.withFormat(format);
}

} // namespace

bool meanAlike(const Format& a, const Format& b) {
    const auto storage = [](const Format& f) {
        return std::tuple(f.depth, f.channels, f.space, f.premultiplied, f.floatsAreEncoded, f.meaning);
    };
    return storage(a) == storage(b);
}

Surface pictureAsFloats(const Engine& engine, const Surface& picture) {
    Format floats = picture.format();
    floats.floatsAreEncoded = !floats.storesLight() && floats.space.curve != TransferCurve::linear();
    floats.space.curve = floats.floatsAreEncoded ? floats.space.curve : TransferCurve::srgb();
    floats.depth = Depth::F32;
    return renumbered(engine,
                      {.kind = Renumbering::Kind::Normalised, .unit = {0, 1 / picture.format().white()}},
                      {picture}, floats, {});
}

std::array<Surface, 2> inLikeLevels(const Engine& engine, std::array<Surface, 2> lumas) {
    const int kept = lumas[1].format().declaredRange->high > lumas[0].format().declaredRange->high;
    Format floats = lumas[kept].format();
    floats.depth = Depth::F32;
    Surface& other = lumas[1 - kept];
    const Interval from = *other.format().lumaRange;
    const Interval to = *floats.lumaRange;
    const double scale = to.span() / from.span();
    if (from != to)
        other = renumbered(
            engine, {.kind = Renumbering::Kind::Normalised, .unit = {from.low - to.low / scale, scale}},
            {other}, floats, {});
    return lumas;
}

Image blackImage(Size size, const Format& format, bool isOpaque) {
    Image image(size, format);
    std::memset(image.row(0), 0, image.bytes());
    if (!format.isAlpha(format.channels - 1) || (format.hasAlpha && !isOpaque))
        return image;
    const auto [name, bytes, isFloat, white] = traitsOf(format.depth);
    const std::uint64_t one = bytes == 2 ? 0x3c00 : bytes == 4 ? 0x3f800000 : 0x3ffULL << 52;
    const std::uint64_t opaque = isFloat ? one : ~0ULL >> (64 - 8 * bytes + isSignedInteger(format.depth));
    for (std::int64_t i = 1; i <= size.pixels(); ++i)
        std::memcpy(image.row(0) + i * format.pixelBytes() - bytes, &opaque, bytes);
    return image;
}

std::array<Image, 2> storedAlike(const Engine& engine, const Surface& a, const Surface& b) {
    const Format& first = a.format();
    const Format& second = b.format();
    if (meanAlike(first, second))
        return {engine.download(a), engine.download(b)};

    if (first.space != second.space || std::max(first.depth, second.depth) > Depth::U16)
        return {premultipliedSrgb(engine, a), premultipliedSrgb(engine, b)};
    const RunOptions wider{.depth = std::max(first.depth, second.depth), .asRgba = true};
    return {engine.download(engine.run(a, {}, wider)), engine.download(engine.run(b, {}, wider))};
}

} // namespace texel::detail

texel::Surface texel::withLinearFloats(const Engine& engine, const Surface& image) {
    using namespace detail;
    if (!image.format().floatsAreEncoded)
        return image;
    const Format linear{.depth = Depth::F32,
                        .space = image.format().space,
                        .hasAlpha = image.format().mayBeTransparent(),
                        .premultiplied = true};
    const auto queue = Access::backend(engine).begin();
    PlanePtr plane = queue->run({Convert{}, image.size(), encodingOf(image.format()), encodingOf(linear)},
                                *Access::data(engine, image).plane);
    queue->finish();
    return Access::surface(engine, std::move(plane), linear, image.origin());
}
