#pragma once

#include <texel/image.h>

#include <type_traits>

namespace texel::detail {

/// Calls `work` with the depth as a type, so that its loops hold no switch.
template <int Index = 0, typename Work>
void withDepth(Depth depth, Work work) {
    if (int(depth) == Index)
        work(std::integral_constant<Depth, Depth(Index)>{});
    else if constexpr (Index + 1 < std::size(sampleTraits))
        withDepth<Index + 1>(depth, work);
}

} // namespace texel::detail
