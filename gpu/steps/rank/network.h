#pragma once

#include "math/samples.h"

namespace texel::math {

/// Whole numbers in the order of the floats that they stand for.
TEXEL_SHARED unsigned rankKey(float value) {
    const auto bits = sameBits<unsigned>(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

TEXEL_SHARED float valueOfRankKey(unsigned key) {
    return sameBits<float>(key >> 31 != 0 ? key & ~(1U << 31) : ~key);
}

/// Values in rising order. Every index is a constant once the loops are unrolled, so they live in registers,
/// and the compiler drops the comparisons that lead to no median.
template <typename Value, int Count>
struct Run {
    Value at[Count > 0 ? Count : 1];

    template <int Length>
    TEXEL_SHARED Run<Value, Length> part(int first, int step) const {
        Run<Value, Length> run{};
        TEXEL_UNROLL for (int i = 0; i < Length; ++i) run.at[i] = at[first + i * step];
        return run;
    }
};

/// The medians of a tile of squares, which share the work on the values that they share (Adams 2021, Sugy
/// 2025). `Pixels` has a Value, lesser() and greater(), at(x, y) from the corner of the first square, and
/// put(x, y, median).
template <int Side, typename Pixels>
struct MedianNetwork {
    using Value = typename Pixels::Value;
    Pixels pixels;

    /// The tile's sides are powers of two.
    template <int Width, int Height>
    TEXEL_SHARED void run() const {
        constexpr int columns = Side - Width + 1;
        narrow<Width, Height>(sorted<columns, columns*(Side - Height + 1)>(Width - 1, Height - 1, 0), 0, 0);
    }

private:
    /// Batcher's odd-even merge.
    template <int A, int B>
    static TEXEL_SHARED Run<Value, A + B> merged(const Run<Value, A>& a, const Run<Value, B>& b) {
        if constexpr (A == 0) {
            return b;
        } else if constexpr (B == 0) {
            return a;
        } else if constexpr (A == 1 && B == 1) {
            return {{Pixels::lesser(a.at[0], b.at[0]), Pixels::greater(a.at[0], b.at[0])}};
        } else {
            constexpr int odds = A / 2 + B / 2;
            constexpr int evens = A + B - odds;
            const auto even = merged(a.template part<A - A / 2>(0, 2), b.template part<B - B / 2>(0, 2));
            const auto odd = merged(a.template part<A / 2>(1, 2), b.template part<B / 2>(1, 2));
            Run<Value, A + B> all;
            all.at[0] = even.at[0];
            TEXEL_UNROLL for (int i = 0; i < (A + B - 1) / 2; ++i) {
                all.at[2 * i + 1] = Pixels::lesser(odd.at[i], even.at[i + 1]);
                all.at[2 * i + 2] = Pixels::greater(odd.at[i], even.at[i + 1]);
            }
            if constexpr ((A + B) % 2 == 0)
                all.at[A + B - 1] = evens == odds ? odd.at[odds - 1] : even.at[evens - 1];
            return all;
        }
    }

    /// So many values of a box of that many columns, in reading order from the `first`.
    template <int Columns, int Count>
    TEXEL_SHARED Run<Value, Count> sorted(int left, int top, int first) const {
        if constexpr (Count == 1)
            return {{pixels.at(left + first % Columns, top + first / Columns)}};
        else
            return merged(sorted<Columns, Count / 2>(left, top, first),
                          sorted<Columns, Count - Count / 2>(left, top, first + Count / 2));
    }

    /// `shared` is what remains of the values that all squares of the tile at (x, y) have.
    template <int Width, int Height, int Count>
    TEXEL_SHARED void narrow(const Run<Value, Count>& shared, int x, int y) const {
        constexpr int columns = Side - Width + 1;
        constexpr int rows = Side - Height + 1;
        // Each value that is still to come can move the median by one place.
        constexpr int reachable = Side * Side - columns * rows + 1;
        constexpr int kept = reachable < Count ? reachable : Count;
        const auto middle = shared.template part<kept>((Count - kept) / 2, 1);
        if constexpr (Width * Height == 1) {
            pixels.put(x, y, middle.at[0]);
        } else {
            TEXEL_NO_UNROLL for (int half = 0; half < 2; ++half) {
                if constexpr (constexpr int w = Width / 2; Width >= Height)
                    narrow<w, Height>(merged(middle, sorted<w, w * rows>(x + (half == 0 ? w - 1 : Side),
                                                                         y + Height - 1, 0)),
                                      x + half * w, y);
                else {
                    constexpr int h = Height / 2;
                    narrow<Width, h>(merged(middle, sorted<columns, columns * h>(
                                                        x + Width - 1, y + (half == 0 ? h - 1 : Side), 0)),
                                     x, y + half * h);
                }
            }
        }
    }
};

} // namespace texel::math
