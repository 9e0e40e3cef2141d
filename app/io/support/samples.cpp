#include "io/support/samples.h"

#include <QFloat16>
#include <QtEndian>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

static_assert(std::endian::native == std::endian::little, "rows are packed for a little-endian processor");

namespace texelview::io {
namespace {

template <typename Value>
Value load(const std::uint8_t* stored, std::size_t index, bool bigEndian) {
    stored += index * sizeof(Value);
    return bigEndian ? qFromBigEndian<Value>(stored) : qFromLittleEndian<Value>(stored);
}

void widenFloats(const SampleLayout& layout, const std::uint8_t* stored, std::size_t count, float* out) {
    for (std::size_t i = 0; i < count; ++i)
        out[i] = layout.bits == 16
                     ? float(std::bit_cast<qfloat16>(load<quint16>(stored, i, layout.bigEndian)))
                 : layout.bits == 32 ? load<float>(stored, i, layout.bigEndian)
                                     : float(load<double>(stored, i, layout.bigEndian));
}

std::uint32_t integerAt(const SampleLayout& layout, const std::uint8_t* stored, std::size_t index) {
    switch (layout.bits) {
    case 8: return stored[index];
    case 16: return load<quint16>(stored, index, layout.bigEndian);
    case 24: return stored[index * 3] | stored[index * 3 + 1] << 8 | stored[index * 3 + 2] << 16;
    case 32: return load<quint32>(stored, index, layout.bigEndian);
    default: return packedValue(stored, index, layout.bits);
    }
}

template <typename Sample>
void widenIntegers(const SampleLayout& layout, const std::uint8_t* stored, std::size_t count, Sample* out) {
    const auto maximum =
        layout.maximum ? layout.maximum : std::uint32_t((std::uint64_t{1} << layout.bits) - 1);

    const double scale = double(opaque<Sample>) / maximum;
    for (std::size_t i = 0; i < count; ++i) {
        const double rounded = std::min(integerAt(layout, stored, i), maximum) * scale + 0.5;
        out[i] = Sample(rounded);
    }
}

template <typename Sample>
void spread(const SampleLayout& layout, const Sample* in, int width, Sample* out) {
    const int channels = layout.channels;
    if (layout.colors == 1) {
        const bool inverted = layout.inverted, alpha = layout.alpha;
        for (int x = 0; x < width; ++x, in += channels, out += 4) {
            out[0] = out[1] = out[2] = inverted ? Sample(opaque<Sample> - in[0]) : in[0];
            out[3] = alpha ? in[1] : opaque<Sample>;
        }
    } else if (channels == 4 && (layout.alpha || layout.colors == 4)) {
        std::memcpy(out, in, std::size_t(width) * 4 * sizeof(Sample));
    } else if (layout.alpha || layout.colors == 4) {
        for (int x = 0; x < width; ++x, in += channels, out += 4)
            std::memcpy(out, in, 4 * sizeof(Sample));
    } else {
        // Moving four samples is one instruction; only the last pixel has no fourth to read.
        for (int x = 0; x + 1 < width; ++x, in += channels, out += 4) {
            std::memcpy(out, in, 4 * sizeof(Sample));
            out[3] = opaque<Sample>;
        }
        std::memcpy(out, in, 3 * sizeof(Sample));
        out[3] = opaque<Sample>;
    }
}

} // namespace

texel::Depth SampleLayout::depth() const {
    return type == SampleType::Float ? texel::Depth::F32 : bits > 8 ? texel::Depth::U16 : texel::Depth::U8;
}

const void* widenSamples(const SampleLayout& layout, const std::uint8_t* stored, std::size_t count,
                         std::vector<std::uint8_t>& scratch) {
    const int size = bytesPerSample(layout.depth());
    const bool fullRange = layout.maximum == 0 || layout.maximum == (std::uint64_t{1} << layout.bits) - 1;
    const bool native = layout.bits == 8 * size && fullRange;
    if (native && (size == 1 || !layout.bigEndian))
        return stored;
    scratch.resize(count * size);
    withSampleType(layout.depth(), [&]<typename Sample>(Sample) {
        auto* out = reinterpret_cast<Sample*>(scratch.data());
        if constexpr (std::is_floating_point_v<Sample>)
            widenFloats(layout, stored, count, out);
        else if (native)
            qFromBigEndian<Sample>(stored, qsizetype(count), out);
        else
            widenIntegers(layout, stored, count, out);
    });
    return scratch.data();
}

void spreadToRgba(const SampleLayout& layout, const void* samples, int width, void* rgba) {
    withSampleType(layout.depth(), [&]<typename Sample>(Sample) {
        spread(layout, static_cast<const Sample*>(samples), width, static_cast<Sample*>(rgba));
    });
}

void placeSamples(const SampleLayout& layout, const void* samples, int width, texel::Image& image,
                  texel::Point at) {
    std::byte* out = image.row(at.y) + std::size_t(at.x) * image.format().pixelBytes();
    if (image.format().channels == 1)
        std::memcpy(out, samples, std::size_t(width) * image.format().pixelBytes());
    else
        spreadToRgba(layout, samples, width, out);
}

std::uint32_t packedValue(const std::uint8_t* stored, std::size_t index, int bits) {
    const std::size_t first = index * bits, end = first + bits;
    std::uint64_t window = 0;
    for (std::size_t byte = first / 8; byte * 8 < end; ++byte)
        window = window << 8 | stored[byte];
    return std::uint32_t(window >> (-end % 8) & ((std::uint64_t{1} << bits) - 1));
}

Palette blackPalette() {
    Palette palette;
    palette.fill({0, 0, 0, 255});
    return palette;
}

void unpackIndexedRow(const Palette& palette, int bits, const std::uint8_t* stored, int width, void* rgba) {
    auto* out = static_cast<Rgba8*>(rgba);
    for (int x = 0; x < width; ++x)
        out[x] = palette[bits == 8 ? stored[x] : packedValue(stored, x, bits)];
}

void gatherChannels(const void* pixels, int count, int sampleBytes, int channels, std::span<const int> wanted,
                    void* out) {
    const auto gather = [&]<typename Sample>(Sample) {
        const auto* in = static_cast<const std::byte*>(pixels);
        auto* to = static_cast<std::byte*>(out);
        constexpr std::size_t size = sizeof(Sample);
        constexpr std::array inOrder{0, 1, 2, 3};
        const bool areFirst =
            wanted.size() <= 4 && std::ranges::equal(wanted, std::span(inOrder).first(wanted.size()));
        if (areFirst && std::ssize(wanted) == channels) {
            std::memcpy(to, in, size * count * channels);
            return;
        }
        int left = count;
        // Each pixel's fourth sample is overwritten by the next pixel.
        if (areFirst && wanted.size() == 3 && channels == 4)
            for (; left > 1; --left, in += 4 * size, to += 3 * size)
                std::memcpy(to, in, 4 * size);
        for (; left > 0; --left, in += channels * size)
            for (const int channel : wanted)
                std::memcpy(std::exchange(to, to + size), in + channel * size, size);
    };
    sampleBytes == 1   ? gather(std::uint8_t{})
    : sampleBytes == 2 ? gather(std::uint16_t{})
    : sampleBytes == 4 ? gather(std::uint32_t{})
                       : gather(std::uint64_t{});
}

std::string codeOf(texel::Depth depth) {
    return {texel::traitsOf(depth).name[0], char('0' + bytesPerSample(depth))};
}

std::optional<texel::Depth> depthWithCode(std::string_view code) {
    for (int i = 0; i < std::ssize(texel::sampleTraits); ++i)
        if (code == codeOf(texel::Depth(i)))
            return texel::Depth(i);
    return {};
}

} // namespace texelview::io
