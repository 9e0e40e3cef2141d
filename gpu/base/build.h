#pragma once

namespace texel::detail {

/// A discarded branch needs no definition, so `if constexpr` on this keeps a call to a kernel out of the CPU
/// build.
constexpr bool builtWithCuda = TEXEL_HAS_CUDA;

} // namespace texel::detail
