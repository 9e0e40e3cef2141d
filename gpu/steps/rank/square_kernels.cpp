#include "steps/rank/square_kernels.h"

#include "runtime/host/vectors.h"
#include "steps/rank/network.h"

namespace texel::host {

namespace {

using Bytes = std::uint8_t __attribute__((vector_size(sizeof(Floats))));
using Words = std::uint16_t __attribute__((vector_size(sizeof(Floats))));
constexpr int rows = SquareKernels::rows;

template <typename Vector>
struct VectorPixels {
    using Value = Vector;
    const std::byte* source;
    std::size_t sourcePitch;
    std::ptrdiff_t pixelBytes;
    std::byte* result;
    std::size_t resultPitch;

    static TEXEL_SHARED Value lesser(Value a, Value b) { return a < b ? a : b; }
    static TEXEL_SHARED Value greater(Value a, Value b) { return a > b ? a : b; }
    TEXEL_SHARED Value at(int x, int y) const {
        return load<Value>(source + y * sourcePitch + x * pixelBytes);
    }
    TEXEL_SHARED void put(int, int y, Value picked) const { store(result + y * resultPitch, picked); }
    TEXEL_SHARED VectorPixels below(int y) const {
        return {source + y * sourcePitch, sourcePitch, pixelBytes, result + y * resultPitch, resultPitch};
    }
};

template <int Side>
struct Medians {
    template <typename Pixels>
    static TEXEL_SHARED void pick(const Pixels& pixels) {
        // The squares of a tile must have a row in common.
        constexpr int height = Side < rows ? rows / 2 : rows;
        TEXEL_UNROLL
        for (int y = 0; y < rows; y += height)
            math::MedianNetwork<Side, Pixels>{pixels.below(y)}.template run<1, height>();
    }
};

template <int Side, bool IsLeast>
struct Extremes {
    template <typename Pixels>
    static TEXEL_SHARED void pick(const Pixels& pixels) {
        using Value = typename Pixels::Value;
        const auto choose = [](Value a, Value b) __attribute__((always_inline)) {
            return IsLeast ? Pixels::lesser(a, b) : Pixels::greater(a, b);
        };
        Value across[Side + rows - 1];
        TEXEL_UNROLL
        for (int y = 0; y < Side + rows - 1; ++y) {
            across[y] = pixels.at(0, y);
            TEXEL_UNROLL
            for (int x = 1; x < Side; ++x)
                across[y] = choose(across[y], pixels.at(x, y));
        }
        TEXEL_UNROLL
        for (int y = 0; y < rows; y += 2) {
            Value shared = across[y + 1];
            TEXEL_UNROLL
            for (int i = 2; i < Side; ++i)
                shared = choose(shared, across[y + i]);
            pixels.put(0, y, choose(shared, across[y]));
            pixels.put(0, y + 1, choose(shared, across[y + Side]));
        }
    }
};

template <typename Vector, typename Picker>
void pickRows(const std::byte* source, std::size_t sourcePitch, int pixelBytes, int bytes, std::byte* result,
              std::size_t resultPitch) {
    constexpr int step = sizeof(Vector);
    for (int next = 0; next < bytes; next += step) {
        // The last vector overlaps the one before, so that nothing past the rows is touched.
        const int i = next < bytes - step ? next : bytes - step;
        Picker::pick(VectorPixels<Vector>{source + i, sourcePitch, pixelBytes, result + i, resultPitch});
    }
}

/// The smaller networks are faster in one piece.
template <typename Vector, int Side, typename... Arguments>
__attribute__((flatten)) void smallMedians(Arguments... arguments) {
    pickRows<Vector, Medians<Side>>(arguments...);
}

template <typename Vector, int... LargeSide>
constexpr SquareKernels::ForType medians{{smallMedians<Vector, 3>, smallMedians<Vector, 5>,
                                          smallMedians<Vector, 7>, pickRows<Vector, Medians<LargeSide>>...}};

/// Large networks are slow to compile, so 16-bit images share those of floats.
constexpr SquareKernels::ForType mediansOfWords{{smallMedians<Words, 3>, smallMedians<Words, 5>}};

/// Wider squares are left to two sweeps, whose time hardly depends on the radius.
template <typename Vector, bool IsLeast>
constexpr SquareKernels::ForType extremes{
    {pickRows<Vector, Extremes<3, IsLeast>>, pickRows<Vector, Extremes<5, IsLeast>>,
     pickRows<Vector, Extremes<7, IsLeast>>, pickRows<Vector, Extremes<9, IsLeast>>}};

} // namespace

const SquareKernels SquareKernels::TEXEL_INSTRUCTION_SET{
    {medians<Bytes, 9, 11, 13, 15>, mediansOfWords, medians<Floats, 9, 11>},
    {extremes<Bytes, true>, extremes<Words, true>, extremes<Floats, true>},
    {extremes<Bytes, false>, extremes<Words, false>, extremes<Floats, false>}};

} // namespace texel::host
