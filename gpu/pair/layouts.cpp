#include "pair/layouts.h"

#include "texel/parallel.h"
#include <cmath>
#include <cstring>
#include <utility>

namespace texel::detail {
namespace {

/// Of one channel of `from` for each of the format's. `copy` takes a pixel's place, a channel and the target.
Image gathered(const Image& from, const Format& format, const std::vector<int>& channels, const auto& copy) {
    Image result(from.size(), format);
    parallelFor(from.height(), [&](int y, int) {
        std::byte* out = result.row(y);
        for (int x = 0; x < from.width(); ++x)
            for (const int channel : channels)
                copy(x, y, channel, std::exchange(out, out + traitsOf(format.depth).bytes));
    });
    return result;
}

/// With 1 for white.
Image asFractions(const Image& data) {
    Format format = data.format();
    format.depth = Depth::F64;
    const double scale = 1 / data.format().white();
    return gathered(data, format, format.ownChannels(), [&](int x, int y, int c, void* out) {
        *static_cast<double*>(out) = data.number(x, y, c) * scale;
    });
}

Image premultipliedSrgb(const Engine& engine, const Surface& image) {
    const Step toSrgb = makeStep("convert");
    Image pixels =
        engine.download(engine.run(image, {&toSrgb, image.format().space == ColorSpace{} ? 0U : 1U},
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

Surface asData(const Engine& engine, const Surface& color) {
    const Image from = engine.download(color);
    const std::vector<int> own = from.format().ownChannels();
    const Format format{.depth = from.format().depth,
                        .hasAlpha = false,
                        .channels = int(own.size()),
                        .meaning = SampleMeaning::Data};
    const std::size_t bytes = traitsOf(format.depth).bytes;
    Image data = gathered(from, format, own, [&](int x, int y, int c, void* out) {
        const auto whole = from.format().storedWhite == 0 ? 0 : std::llround(from.number(x, y, c));
        const void* stored = from.row(y) + std::size_t(x) * from.format().pixelBytes() + c * bytes;
        std::memcpy(out, from.format().storedWhite == 0 ? stored : &whole, bytes);
    });
    return engine.upload(std::move(data).frozen());
}

std::array<Image, 2> storedAlike(const Engine& engine, const Surface& a, const Surface& b) {
    const Format& first = a.format();
    const Format& second = b.format();
    if (meanAlike(first, second))
        return {engine.download(a), engine.download(b)};
    if (first.isData())
        return {asFractions(engine.download(a)), asFractions(engine.download(b))};
    if (first.space != second.space || std::max(first.depth, second.depth) > Depth::U16)
        return {premultipliedSrgb(engine, a), premultipliedSrgb(engine, b)};
    const RunOptions wider{.depth = std::max(first.depth, second.depth), .asRgba = true};
    return {engine.download(engine.run(a, {}, wider)), engine.download(engine.run(b, {}, wider))};
}

} // namespace texel::detail
