// Built by the host compiler with nothing but the facade on its include path.
#include <texel/engine.h>
#include <texel/error.h>
#include <texel/gl_presenter.h>
#include <texel/metrics.h>
#include <texel/pair.h>
#include <texel/pipeline.h>
#include <texel/view.h>

#include <cstring>

#if defined(CUDART_VERSION) || defined(CUDA_VERSION) || defined(CV_VERSION) || defined(QT_VERSION) ||        \
    defined(GL_VERSION)
#error "the facade includes CUDA, OpenCV, Qt or OpenGL"
#endif
#if __has_include("plan/backend.h")
#error "the engine's private headers are on the public include path"
#endif

int main() {
    texel::Image white({8, 6}, {});
    std::memset(white.row(0), 255, white.bytes());
    const std::array steps{texel::makeStep(texel::StepKind::Scale, {0.5})};
    const texel::Image half = texel::Engine::cpu().process(white, steps);
    return half.size() == texel::Size{4, 3} && half.row<std::uint8_t>(2)[5] == 255 ? 0 : 1;
}
