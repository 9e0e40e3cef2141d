#pragma once

#include "runtime/cuda/filter_job.h"
#include "runtime/cuda/kernels/pixels.cuh"

namespace texel::cuda {

/// Out of line, for a kernel in which it is the rare case.
inline __device__ __noinline__ float coordinateAtEdge(int index, int length, Edge edge) {
    return coordinate(index, length, edge);
}

/// Reads working pixels of any depth under the edge rule, for a block of one dimension. The depth is no
/// template parameter, as the kernels that use it are long.
class TileReader {
public:
    /// The whole block makes one, and passes a barrier in here.
    __device__ __forceinline__ TileReader(const KernelInput& source, Edge edge)
        : source_(source), edge_(edge), bytes_(source, threadIdx.x, blockDim.x) {
        __syncthreads();
    }

    /// Shares the box out among the threads, which call put(column, row, pixel) with places within it.
    template <typename Put>
    __device__ __forceinline__ void read(Rect box, Put put) const {
        withReader([&](const auto& reader) {
            constexpr int inFlight = 4;
            const int count = box.width * box.height;
            const unsigned perWidth = ~0U / box.width + 1;
            for (int first = threadIdx.x; first < count; first += inFlight * blockDim.x) {
                decltype(reader.fetch(0, 0)) texels[inFlight];
                int columns[inFlight];
                int rows[inFlight];
#pragma unroll
                for (int i = 0; i < inFlight; ++i) {
                    const int index = min(first + i * int(blockDim.x), count - 1);
                    rows[i] = __umulhi(index, perWidth);
                    columns[i] = index - rows[i] * box.width;
                    texels[i] = fetch(reader, box.x + columns[i], box.y + rows[i]);
                }
#pragma unroll
                for (int i = 0; i < inFlight; ++i)
                    if (first + i * int(blockDim.x) < count)
                        put(columns[i], rows[i], reader.decode(texels[i]));
            }
        });
    }

    __device__ __forceinline__ Rgba at(int x, int y) const {
        Rgba pixel;
        withReader([&](const auto& reader) { pixel = reader.decode(fetch(reader, x, y)); });
        return pixel;
    }

private:
    template <typename Use>
    __device__ __forceinline__ void withReader(Use use) const {
        if (source_.depth == Depth::U8)
            use(bytes_);
        else if (source_.depth == Depth::U16)
            use(Reader<Depth::U16>(source_, 0, 0));
        else
            use(Reader<Depth::F32>(source_, 0, 0));
    }

    template <Depth D>
    __device__ __forceinline__ Texel<D> fetch(const Reader<D>& reader, int x, int y) const {
        return reader.fetch(coordinate(x, source_.size.width, edge_),
                            coordinate(y, source_.size.height, edge_));
    }

    const KernelInput& source_;
    Edge edge_;
    Reader<Depth::U8> bytes_;
};

__device__ __forceinline__ float laneOf(Rgba p, int lane) {
    return lane == 0 ? p.r : lane == 1 ? p.g : lane == 2 ? p.b : p.a;
}

/// Fills in the lanes that a filter has left out.
__device__ __forceinline__ Rgba completed(Rgba p, int lanes) {
    return lanes == 1 ? Rgba{p.r, p.r, p.r, 1} : Rgba{p.r, p.g, p.b, lanes == 4 ? p.a : 1};
}

} // namespace texel::cuda
