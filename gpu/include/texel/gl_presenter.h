#pragma once

#include "texel/engine.h"

namespace texel {

/// Copies frames from a CUDA engine into one OpenGL texture without leaving the GPU. The texture's
/// context must be current for every call, the destructor included.
class GlPresenter {
public:
    /// `texture` is a GL_TEXTURE_2D of GL_RGBA8 whose storage stays as it is. Throws DeviceError when
    /// the context is on another GPU, or the driver refuses.
    GlPresenter(const Engine& engine, unsigned texture, Size size);
    GlPresenter(const GlPresenter&) = delete;
    GlPresenter& operator=(const GlPresenter&) = delete;
    ~GlPresenter();

    /// An 8-bit frame of the texture's size. Its top row becomes the texture's first.
    void present(const Surface& frame);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace texel
