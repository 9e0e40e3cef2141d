#pragma once

#include "math/samples.h"
#include <utility>

// A GPU keeps a whole network in registers. A CPU cannot, and GCC takes a minute to inline one.
#ifdef __CUDACC__
#define TEXEL_MERGE TEXEL_SHARED
#else
#define TEXEL_MERGE inline
#endif

namespace texel::math {

/// Whole numbers in the order of the floats that they stand for.
TEXEL_SHARED unsigned rankKey(float value) {
    const auto bits = sameBits<unsigned>(value);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

TEXEL_SHARED float valueOfRankKey(unsigned key) {
    return sameBits<float>(key >> 31 != 0 ? key & ~(1U << 31) : ~key);
}

/// Values in rising order. Every index is a constant, so they live in registers, and
/// the compiler drops the comparisons that lead to no median.
template <typename Value, int Count>
struct Run {
    Value at[Count];
};

/// Batcher's odd-even merge of two runs that lie one after the other. It is worked out as a constant, because
/// compilers take minutes over the same recursion in templates.
template <int A, int B>
struct Merge {
    int count = 0;
    /// The places that each exchange puts in order.
    int lesser[8 * (A + B)]{};
    int greater[8 * (A + B)]{};
    /// Where the values then lie, from the least.
    int order[A + B]{};

    constexpr Merge() { merge(0, A, A, B, 1, order); }

private:
    constexpr void merge(int a, int countOfA, int b, int countOfB, int step, int* places) {
        const int total = countOfA + countOfB;
        for (int i = 0; i < total; ++i)
            places[i] = i < countOfA ? a + i * step : b + (i - countOfA) * step;
        if (countOfA == 1 && countOfB == 1) {
            lesser[count] = a;
            greater[count++] = b;
        } else if (countOfA > 0 && countOfB > 0) {
            const int odds = countOfA / 2 + countOfB / 2;
            int even[A + B], odd[A + B];
            merge(a, countOfA - countOfA / 2, b, countOfB - countOfB / 2, 2 * step, even);
            merge(a + step, countOfA / 2, b + step, countOfB / 2, 2 * step, odd);
            places[0] = even[0];
            places[total - 1] = total == 2 * odds ? odd[odds - 1] : even[total - odds - 1];
            for (int i = 0; i < (total - 1) / 2; ++i) {
                places[2 * i + 1] = lesser[count] = odd[i];
                places[2 * i + 2] = greater[count++] = even[i + 1];
            }
        }
    }
};

template <int A, int B>
constexpr Merge<A, B> mergeOf;

template <int Value>
constexpr int constant = Value;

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
        constexpr int count = columns * (Side - Height + 1);
        narrow<Width, Height>(sorted<columns, count / 2>(Width - 1, Height - 1, 0),
                              sorted<columns, count - count / 2>(Width - 1, Height - 1, count / 2), 0, 0);
    }

private:
    template <int Count>
    using UpTo = std::make_integer_sequence<int, Count>;

    static TEXEL_SHARED int exchange(Value& lesser, Value& greater) {
        const Value least = Pixels::lesser(lesser, greater);
        greater = Pixels::greater(lesser, greater);
        lesser = least;
        return 0;
    }

    template <int A, int B, int... Each, int... Exchange, int... Kept>
    static TEXEL_MERGE Run<Value, sizeof...(Kept)>
    merged(const Run<Value, A>& a, const Run<Value, B>& b, std::integer_sequence<int, Each...>,
           std::integer_sequence<int, Exchange...>, std::integer_sequence<int, Kept...>) {
        Value all[]{(Each < A ? a.at[Each % A] : b.at[(Each + A * (B - 1)) % B])...};
        // A list, as a fold of this length is past Clang's limit.
        [[maybe_unused]] const int inOrder[]{exchange(all[constant<mergeOf<A, B>.lesser[Exchange]>],
                                                      all[constant<mergeOf<A, B>.greater[Exchange]>])...};
        constexpr int first = (A + B - sizeof...(Kept)) / 2;
        return {{all[constant<mergeOf<A, B>.order[first + Kept]>]...}};
    }

    /// So many values from the middle of two runs.
    template <int Count, int A, int B>
    static TEXEL_SHARED Run<Value, Count> middleOf(const Run<Value, A>& a, const Run<Value, B>& b) {
        return merged(a, b, UpTo<A + B>(), UpTo<mergeOf<A, B>.count>(), UpTo<Count>());
    }

    /// So many values of a box of that many columns, in reading order from the `first`.
    template <int Columns, int Count>
    TEXEL_SHARED Run<Value, Count> sorted(int left, int top, int first) const {
        if constexpr (Count == 1)
            return {{pixels.at(left + first % Columns, top + first / Columns)}};
        else
            return middleOf<Count>(sorted<Columns, Count / 2>(left, top, first),
                                   sorted<Columns, Count - Count / 2>(left, top, first + Count / 2));
    }

    /// The two runs hold what remains of the values that all squares of the tile at (x, y) have.
    template <int Width, int Height, int A, int B>
    TEXEL_SHARED void narrow(const Run<Value, A>& a, const Run<Value, B>& b, int x, int y) const {
        constexpr int columns = Side - Width + 1;
        constexpr int rows = Side - Height + 1;
        // Each value that is still to come can move the median by one place.
        constexpr int reachable = Side * Side - columns * rows + 1;
        const auto middle = middleOf<(reachable < A + B ? reachable : A + B)>(a, b);
        if constexpr (Width * Height == 1) {
            pixels.put(x, y, middle.at[0]);
        } else {
            TEXEL_NO_UNROLL for (int half = 0; half < 2; ++half) {
                if constexpr (constexpr int w = Width / 2; Width >= Height) {
                    const int left = x + (half == 0 ? w - 1 : Side);
                    narrow<w, Height>(middle, sorted<w, w * rows>(left, y + Height - 1, 0), x + half * w, y);
                } else {
                    constexpr int h = Height / 2;
                    const int top = y + (half == 0 ? h - 1 : Side);
                    narrow<Width, h>(middle, sorted<columns, columns * h>(x + Width - 1, top, 0), x,
                                     y + half * h);
                }
            }
        }
    }
};

} // namespace texel::math
