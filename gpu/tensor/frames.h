#pragma once

#include "texel/tensor.h"

// Between tensors and surfaces, for the work that has no kernels for tensors.
namespace texel::detail {

/// Frames one below the other, each between `margin` rows that continue it, so that one launch serves all.
struct Sheet {
    int margin = 0;
    Edge edge = Edge::Clamp;

    int rowsPerFrame(Size frame) const { return frame.height + 2 * margin; }
    Size sizeFor(const Tensor& tensor) const {
        return {tensor.size.width, tensor.frames * rowsPerFrame(tensor.size)};
    }
    int mostFrames(const Engine& engine, Size frame) const;
};

/// Throws for one that this engine cannot take.
void checkTensor(const Engine& engine, const Tensor& tensor);
/// Makes the engine's work wait for the caller's.
void follow(const Engine& engine, CallerStream stream);

Surface surfaceOf(const Engine& engine, const Tensor& tensor, Sheet sheet = {});
void copyToTensor(const Engine& engine, Surface surface, const Tensor& tensor, Sheet sheet = {});

/// In parallel where the frames are too small to keep the CPU busy singly.
void forEachFrame(const Engine& engine, const Tensor& tensor, const std::function<void(int frame)>& work);

/// The same frames as planes without gaps, at no address yet.
Tensor planesLike(const Tensor& tensor, Size size, const Format& format);

} // namespace texel::detail
