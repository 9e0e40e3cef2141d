#pragma once

#include <texel/image.h>

#include <cstring>
#include <functional>
#include <random>

// Images of any type, by their stored numbers.
namespace test_images {

/// All but halves, which the tests make from their bits.
inline constexpr std::array plainDepths{
    texel::Depth::U8,  texel::Depth::U16, texel::Depth::U32, texel::Depth::U64, texel::Depth::I8,
    texel::Depth::I16, texel::Depth::I32, texel::Depth::I64, texel::Depth::F32, texel::Depth::F64};

inline texel::Format dataFormat(texel::Depth depth, int channels = 1) {
    return {.depth = depth, .hasAlpha = false, .channels = channels, .meaning = texel::SampleMeaning::Data};
}

inline std::byte* sampleAt(texel::Image& image, int x, int y, int channel) {
    return image.row(y) + (x * image.format().channels + channel) * traitsOf(image.format().depth).bytes;
}

inline void setNumber(texel::Image& image, int x, int y, int channel, double number) {
    const texel::Depth depth = image.format().depth;
    const auto store = [&](auto value) {
        std::memcpy(sampleAt(image, x, y, channel), &value,
                    std::min<std::size_t>(sizeof value, traitsOf(depth).bytes));
    };
    depth == texel::Depth::F32   ? store(float(number))
    : depth == texel::Depth::F64 ? store(number)
                                 : store(std::int64_t(number));
}

inline texel::Image numbered(texel::Size size, const texel::Format& format,
                             const std::function<double(int x, int y, int channel)>& number) {
    texel::Image image(size, format);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int c = 0; c < format.channels; ++c)
                setNumber(image, x, y, c, number(x, y, c));
    return image;
}

/// Any bits that make a finite number of a sensible size. An alpha is never 0, and is white if it must be.
inline texel::Image anyBits(texel::Size size, const texel::Format& format, std::mt19937_64& random) {
    texel::Image image(size, format);
    const texel::SampleTraits& traits = traitsOf(format.depth);
    for (int i = 0; i < size.pixels() * format.channels; ++i) {
        const int c = i % format.channels;
        const bool isOpaque = format.isAlpha(c) && !format.hasAlpha;
        std::uint64_t bits = isOpaque ? ~std::uint64_t{0} : random() | (format.isAlpha(c) ? 2 : 0);
        if (format.depth == texel::Depth::F16)
            bits = isOpaque ? 0x3c00 : 0x2000 + bits % 0x1c00;
        std::memcpy(image.row(0) + i * traits.bytes, &bits, traits.bytes);
        if (traits.isFloat && format.depth != texel::Depth::F16)
            setNumber(image, i / format.channels % size.width, i / format.channels / size.width, c,
                      isOpaque ? 1 : 0.01 + double(bits >> 11) * 0x1p-54);
    }
    return image;
}

} // namespace test_images
