// Compiled once for each instruction set, with TEXEL_KERNEL_SET naming the table that it defines.
#include "host/row_kernels.h"

#include "host/vectors.h"
#include "math/interpolation.h"

namespace texel::host {
namespace {

/// Floats are summed in runs of this many, or a million small terms would drown in their own total.
constexpr int longestSum = 256;

template <typename Level>
void decodeLevels(const void* stored, int count, const DecodeTables& tables, Rgba* out, int outStride) {
    const auto* in = static_cast<const Level*>(stored);
    const auto [red, green, blue] = tables.light;
    const float* alpha8 = tables.alpha8;
    const auto alpha = [&] { return sizeof(Level) == 1 ? alpha8[in[3]] : float(in[3]) / 65535; };
    if (!tables.straight) {
        for (int i = 0; i < count; ++i, in += 4, out += outStride)
            store(out, Floats4{red[in[0]], green[in[1]], blue[in[2]], alpha()});
        return;
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i, in += 4, out += outStride)
        store(out, withLanes(Floats4{1, 1, 1, 1}, red + in[0], green + in[1], blue + in[2]) * alpha());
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

constexpr int vectorsPerColumn = interleavedRows / pixelsPerVector;

/// Adds one tap of `Vectors` vectors of pixels to the sums of a group's outputs.
template <int Vectors>
TEXEL_SHARED void addTap(const Rgba* in, const float* weights, Floats (&sums)[outputsPerGroup][Vectors]) {
    TEXEL_UNROLL
    for (int v = 0; v < Vectors; ++v) {
        const Floats pixels = inRegister(load<Floats>(in + v * pixelsPerVector));
        TEXEL_UNROLL
        for (int output = 0; output < outputsPerGroup; ++output)
            sums[output][v] += pixels * weights[output];
    }
}

void filterAcross(const Rgba* rows, int left, const RowWeights& table, int groups, Rgba* out, int pitch) {
    const auto [spans, allWeights, stride] = table;
    for (int group = 0; group < groups; ++group, out += outputsPerGroup) {
        const Rgba* in = rows + std::ptrdiff_t(spans[2 * group] - left) * interleavedRows;
        const float* weights = allWeights + std::ptrdiff_t(group) * stride * outputsPerGroup;
        const int taps = spans[2 * group + 1];
        for (int first = 0; first < taps; first += longestSum) {
            // Even and odd taps have their own sums, so that one addition need not wait for the last.
            Floats even[outputsPerGroup][vectorsPerColumn]{};
            Floats odd[outputsPerGroup][vectorsPerColumn]{};
            int rest = taps - first < longestSum ? taps - first : longestSum;
            for (; rest >= 2; rest -= 2, in += 2 * interleavedRows, weights += 2 * outputsPerGroup) {
                addTap(in, weights, even);
                addTap(in + interleavedRows, weights + outputsPerGroup, odd);
            }
            if (rest > 0)
                addTap(in, weights, even);
            TEXEL_UNROLL
            for (int v = 0; v < vectorsPerColumn; ++v) {
                Floats byRow[outputsPerGroup]{even[0][v] + odd[0][v], even[1][v] + odd[1][v]};
                pairUp(byRow);
                TEXEL_UNROLL
                for (int i = 0; i < outputsPerGroup; ++i) {
                    Rgba* to = out + (pixelsPerVector == 2 ? (2 * v + i) * pitch : v * pitch + i);
                    store(to, first == 0 ? byRow[i] : byRow[i] + load<Floats>(to));
                }
            }
        }
    }
}

void filterDown(const Rgba* const* rows, const float* weights, int taps, int count, Rgba* out, int pitch) {
    constexpr int vectors = 4;
    for (int first = 0; first < taps; first += longestSum) {
        const int end = taps - first < longestSum ? taps : first + longestSum;
        for (int x = 0; x < count; x += vectors * pixelsPerVector) {
            Floats sums[outputsPerGroup][vectors]{};
            for (int tap = first; tap < end; ++tap)
                addTap(rows[tap] + x, weights + tap * outputsPerGroup, sums);
            TEXEL_UNROLL
            for (int i = 0; i < outputsPerGroup * vectors; ++i) {
                Rgba* to = out + i / vectors * pitch + x + i % vectors * pixelsPerVector;
                const Floats sum = sums[i / vectors][i % vectors];
                store(to, first == 0 ? sum : sum + load<Floats>(to));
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
                                  {decodeLevels<std::uint8_t>, decodeLevels<std::uint16_t>, decodeFloat},
                                  {encode8, encode16, encodeFloat},
                                  filterAcross,
                                  filterDown,
                                  {sample<2>, sample<4>, sample<6>},
                                  shade};

} // namespace texel::host
