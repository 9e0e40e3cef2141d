#include "runtime/cuda/table_texture.h"

namespace texel::cuda {

TableTexture::TableTexture(const detail::Table& table, cudaStream_t stream) : stream_(stream) {
    const float* values = table.values->data();
    const std::size_t bytes = table.values->size() * sizeof(float);
    cudaResourceDesc resource{};
    cudaTextureDesc sampling{};
    if (table.channels == 1) {
        const cudaChannelFormatDesc channels{32, 0, 0, 0, cudaChannelFormatKindFloat};
        check(cudaMallocArray(array_.out(), &channels, table.size()));
        check(
            cudaMemcpy2DToArrayAsync(array_, 0, 0, values, bytes, bytes, 1, cudaMemcpyHostToDevice, stream));
        resource = resourceOf(array_);
        sampling.addressMode[0] = cudaAddressModeClamp;
        sampling.filterMode = cudaFilterModeLinear;
    } else {
        check(cudaMalloc(memory_.out(), bytes));
        check(cudaMemcpyAsync(memory_, values, bytes, cudaMemcpyHostToDevice, stream));
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {memory_, {32, 32, 32, 32, cudaChannelFormatKindFloat}, bytes};
    }
    check(cudaCreateTextureObject(texture_.out(), &resource, &sampling, nullptr));
}

TableTexture::~TableTexture() {
    if (texture_ != 0)
        checkRelease(cudaStreamSynchronize(stream_));
}

} // namespace texel::cuda
