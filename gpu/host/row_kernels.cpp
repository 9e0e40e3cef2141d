// Compiled once for each instruction set, with TEXEL_KERNEL_SET naming the table that it defines.
#include "host/row_kernels.h"

#include "host/vectors.h"
#include "math/interpolation.h"

namespace texel::host {
namespace {

/// Floats are summed in runs of this many, or a million small terms would drown in their own total.
constexpr int longestSum = 256;

void decode8(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const std::uint8_t*>(stored);
    const Rgba* table = tables.pixels8;
    for (int i = 0; i < count; ++i, in += 4, out += outStride) {
        const Floats4 color = load<Floats4>(table + in[0]) + load<Floats4>(table + 256 + in[1]) +
                              load<Floats4>(table + 512 + in[2]);
        store(out, color * load<Floats4>(table + 768 + in[3]));
    }
}

void decode16(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const std::uint16_t*>(stored);
    const auto [red, green, blue] = tables.light16;
    const bool straight = tables.straight;
    for (int i = 0; i < count; ++i, in += 4, out += outStride) {
        const float alpha = float(in[3]) / 65535;
        const Floats4 color{red[in[0]], green[in[1]], blue[in[2]], straight ? 1 : alpha};
        store(out, straight ? color * alpha : color);
    }
}

void decodeFloat(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const Rgba*>(stored);
    const bool straight = tables.straight;
    for (int i = 0; i < count; ++i, out += outStride) {
        const auto bits = load<Ints4>(in + i);
        // NaN and infinity count as 0, so that they stay where they are instead of spreading.
        const auto pixel = reinterpret_cast<Floats4>(bits & ((bits & 0x7f800000) != 0x7f800000));
        store(out, straight ? Floats4{pixel[0], pixel[1], pixel[2], 1} * pixel[3] : pixel);
    }
}

TEXEL_SHARED Floats unpremultiplied(Floats pixels) {
    const Floats alpha = alphas(pixels);
    return withAlphas(alpha > 0 ? pixels / alpha : Floats{}, pixels);
}

/// Calls `use(index, straight pixels, how many of them are real)` along a row.
template <typename Use>
TEXEL_SHARED void forStraight(const Rgba* pixels, int count, bool divide, Use use) {
    int i = 0;
    for (; i + pixelsPerVector <= count; i += pixelsPerVector) {
        const auto some = load<Floats>(pixels + i);
        use(i, divide ? unpremultiplied(some) : some, pixelsPerVector);
    }
    if (i < count) {
        const Rgba padded[2]{pixels[i], pixels[i]};
        use(i, divide ? unpremultiplied(load<Floats>(padded)) : load<Floats>(padded), 1);
    }
}

TEXEL_SHARED Ints rounded(Floats unit, float white) {
    return __builtin_convertvector(unit * white + 0.5F, Ints);
}

void encode8(const Rgba* pixels, int count, const EncodeTables& tables, void* stored) {
    constexpr int block = 64;
    constexpr float darkest = 1.0F / (1 << LightIndex::octaves8);
    constexpr int firstIndex = (127 - LightIndex::octaves8) << LightIndex::bits8;
    const auto [red, green, blue] = tables.levels8;
    const bool curved = red != nullptr;
    auto* out = static_cast<std::uint8_t*>(stored);
    alignas(32) std::uint32_t values[4 * block];
    for (int start = 0; start < count; start += block) {
        const int size = count - start < block ? count - start : block;
        forStraight(pixels + start, size, tables.straight, [&](int i, Floats some, int) {
            const Floats unit = clamp(some, darkest, 1);
            const Ints indices = (reinterpret_cast<Ints>(unit) >> (23 - LightIndex::bits8)) - firstIndex;
            const Ints levels = rounded(unit, 255);
            store(values + 4 * i, curved ? withAlphas(indices, levels) : levels);
        });
        const std::uint32_t* v = values;
        if (curved)
            for (int i = 0; i < size; ++i, v += 4, out += 4)
                store(out, red[v[0]] | green[v[1]] << 8 | blue[v[2]] << 16 | v[3] << 24);
        else
            for (int i = 0; i < size; ++i, v += 4, out += 4)
                store(out, v[0] | v[1] << 8 | v[2] << 16 | v[3] << 24);
    }
}

void encode16(const Rgba* pixels, int count, const EncodeTables& tables, void* stored) {
    constexpr int shift = 23 - LightIndex::bits16;
    constexpr float darkest = 1.0F / float(1LL << LightIndex::octaves16);
    constexpr int firstIndex = (127 - LightIndex::octaves16) << LightIndex::bits16;
    auto* out = static_cast<std::uint16_t*>(stored);
    forStraight(pixels, count, tables.straight, [&](int i, Floats some, int real) {
        const Floats unit = clamp(some, darkest, 1);
        const auto bits = reinterpret_cast<Ints>(unit);
        const Ints indices = (bits >> shift) - firstIndex;
        const Floats fractions = __builtin_convertvector(bits & ((1 << shift) - 1), Floats) / (1 << shift);
        const Ints levels = rounded(unit, 65535);
        TEXEL_UNROLL
        for (int lane = 0; lane < 4 * real; ++lane) {
            int level = levels[lane];
            if (lane % 4 < 3 && tables.levels16[0]) {
                const float* below = tables.levels16[lane % 4] + indices[lane];
                level = int(below[0] + (below[1] - below[0]) * fractions[lane]);
            }
            out[4 * i + lane] = std::uint16_t(level);
        }
    });
}

void encodeFloat(const Rgba* pixels, int count, const EncodeTables& tables, void* stored) {
    auto* out = static_cast<Rgba*>(stored);
    forStraight(pixels, count, tables.straight,
                [&](int i, Floats some, int real) { __builtin_memcpy(out + i, &some, real * sizeof(Rgba)); });
}

/// Two sets of sums, for even and odd taps, so that one addition need not wait for the last.
template <int Vectors>
TEXEL_SHARED void addTaps(const Rgba* in, const float* weights, int taps, Floats (&total)[Vectors]) {
    Floats even[Vectors]{};
    Floats odd[Vectors]{};
    int tap = 0;
    for (; tap + 2 <= taps; tap += 2, in += 2 * interleavedRows) {
        TEXEL_UNROLL
        for (int v = 0; v < Vectors; ++v) {
            even[v] += load<Floats>(in + v * pixelsPerVector) * weights[tap];
            odd[v] += load<Floats>(in + interleavedRows + v * pixelsPerVector) * weights[tap + 1];
        }
    }
    TEXEL_UNROLL
    for (int v = 0; v < Vectors; ++v) {
        if (tap < taps)
            even[v] += load<Floats>(in + v * pixelsPerVector) * weights[tap];
        total[v] += even[v] + odd[v];
    }
}

void filterAcross(const Rgba* rows, int left, const RowWeights& table, int count, Rgba* out, int pitch) {
    const auto [spans, allWeights, stride] = table;
    for (int x = 0; x < count; ++x) {
        const Rgba* in = rows + std::ptrdiff_t(spans[2 * x] - left) * interleavedRows;
        const float* weights = allWeights + std::ptrdiff_t(x) * stride;
        int taps = spans[2 * x + 1];
        Floats total[interleavedRows / pixelsPerVector]{};
        for (; taps > longestSum;
             taps -= longestSum, weights += longestSum, in += longestSum * interleavedRows)
            addTaps(in, weights, longestSum, total);
        addTaps(in, weights, taps, total);
        TEXEL_UNROLL
        for (int row = 0; row < interleavedRows; ++row)
            store(out + row * pitch + x, pixelOf(total[row / pixelsPerVector], row % pixelsPerVector));
    }
}

void filterDown(const Rgba* const* rows, const float* weights, int taps, int count, Rgba* out) {
    constexpr int vectors = 8;
    for (int first = 0; first < taps; first += longestSum) {
        const int end = taps - first < longestSum ? taps : first + longestSum;
        for (int x = 0; x < count; x += vectors * pixelsPerVector) {
            Floats sums[vectors]{};
            for (int tap = first; tap < end; ++tap) {
                TEXEL_UNROLL
                for (int v = 0; v < vectors; ++v)
                    sums[v] += load<Floats>(rows[tap] + x + v * pixelsPerVector) * weights[tap];
            }
            TEXEL_UNROLL
            for (int v = 0; v < vectors; ++v) {
                Rgba* to = out + x + v * pixelsPerVector;
                store(to, first == 0 ? sums[v] : sums[v] + load<Floats>(to));
            }
        }
    }
}

template <int Taps>
void sample(const SampleLine& line, int count, Rgba* out) {
    const auto [patch, pitch, startX, startY, stepX, stepY] = line;
    Floats offsets{};
    for (int lane = 0; lane < lanes; ++lane)
        offsets[lane] = float(lane);
    for (int start = 0; start < count; start += lanes) {
        const Floats x = startX + (offsets + float(start)) * stepX;
        const Floats y = startY + (offsets + float(start)) * stepY;
        const Ints column = __builtin_convertvector(x, Ints);
        const Ints row = __builtin_convertvector(y, Ints);
        Floats across[Taps];
        Floats down[Taps];
        math::interpolationWeights(x - __builtin_convertvector(column, Floats), across);
        math::interpolationWeights(y - __builtin_convertvector(row, Floats), down);
        const Ints corners = (row - (Taps / 2 - 1)) * pitch + column - (Taps / 2 - 1);

        for (int lane = 0; lane < lanes && start + lane < count; ++lane) {
            const Rgba* corner = patch + corners[lane];
            Floats sum{};
            TEXEL_UNROLL
            for (int i = 0; i < Taps; i += pixelsPerVector) {
                Floats columns{};
                TEXEL_UNROLL
                for (int j = 0; j < Taps; ++j)
                    columns += load<Floats>(corner + j * pitch + i) * down[j][lane];
                sum += columns * perPixel(reinterpret_cast<const float*>(across + i) + lane, lanes);
            }
            store(out + start + lane,
                  pixelsPerVector == 1 ? pixelOf(sum, 0) : pixelOf(sum, 0) + pixelOf(sum, 1));
        }
    }
}

void shade(const Rgba* pixels, int count, const math::Shading& shading, int x, int y, Rgba* out) {
    const math::Shading local = shading;
    for (int i = 0; i < count; ++i)
        out[i] = local(pixels[i], x + i, y);
}

} // namespace

extern const RowKernels TEXEL_KERNEL_SET;
const RowKernels TEXEL_KERNEL_SET{lanes == 8 ? "AVX2" : "128-bit vectors",
                                  {decode8, decode16, decodeFloat},
                                  {encode8, encode16, encodeFloat},
                                  filterAcross,
                                  filterDown,
                                  {sample<2>, sample<4>, sample<6>},
                                  shade};

} // namespace texel::host
