#pragma once

namespace texel {

/// The type of a sample. Steps compute in 32-bit floats; those that only move pixels keep any type exactly.
enum class Depth { U8, U16, F32, F16, F64, I8, I16, I32, I64, U32, U64 };

} // namespace texel
