#include "metrics/delta_e/delta_e_kernels.h"

#include "metrics/delta_e/delta_e_maths.h"
#include "runtime/host/vector_maths.h"

namespace texel::host {

namespace {

void colorErrors(const Rgba* a, const Rgba* b, int count, float* errors) {
    for (int i = 0; i < count; i += lanes) {
        Floats first[4];
        Floats second[4];
        loadChannels(a + i, first);
        loadChannels(b + i, second);
        store(errors + i, math::deltaE<VectorMaths>(first, second));
    }
}

} // namespace

const DeltaEKernels DeltaEKernels::TEXEL_INSTRUCTION_SET{colorErrors};

} // namespace texel::host
