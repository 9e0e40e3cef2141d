// The end of a compiled formula's kernel. kernel_text_cuda.cpp writes what comes before: compute(), and types
// whose constants hide the fields that say what kind of images they are, so that the compiler drops the code
// for all others.

extern "C" __global__ void __launch_bounds__(formulaThreads)
    evaluate(const __grid_constant__ Band band, const __grid_constant__ KnownFormula formula,
             const __grid_constant__ FormulaConstants constants) {
    const auto& first = static_cast<const FirstImage&>(formula.images[0]);
    const auto& second = static_cast<const SecondImage&>(formula.images[1]);
    const auto& target = static_cast<const Target&>(band.target);
    evaluateTiles(formula, first, target, band.rows, [&](FormulaPixels& pixels, int x, int y) {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            pixels[i] = compute(formula, first, second, constants, pixels[i], x + i, y);
    });
}
