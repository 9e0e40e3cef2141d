#pragma once

#include "plan/pixel_program.h"
#include "runtime/cuda/handles.h"

namespace texel::cuda {

/// A detail::Table as a 1D texture. One channel is an array that the texture unit interpolates; colours,
/// which may be too many for an array, are linear memory that is fetched by index.
class TableTexture {
public:
    TableTexture(const detail::Table& table, cudaStream_t stream);
    TableTexture(TableTexture&&) noexcept = default;
    ~TableTexture();

    cudaTextureObject_t object() const { return texture_; }

private:
    cudaStream_t stream_;
    ArrayHandle array_;
    Handle<void*, cudaFree> memory_;
    TextureObject texture_;
};

} // namespace texel::cuda
