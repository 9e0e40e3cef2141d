#include "bench/gpu_peers.h"
#include "support/test_images.h"

namespace bench {

using namespace texel;
using peers::NppFilter;

namespace {

Image source8k() {
    return image(size8k);
}

void addNpp(const std::string& what, const std::function<Trial()>& prepare) {
    if (peers::hasNpp())
        add("cuda/npp/" + what, 11, prepare);
}

void addRotation(const Engine& engine, Filter filter, NppFilter nppFilter, double target) {
    const std::string what = "rotate 30 " + std::string(filterNames[int(filter)]);
    const Step rotate = step(StepKind::Rotate, {30}, filter);
    const Size canvas = resultSize(size8k, {&rotate, 1});
    addSteps("cuda/main/" + what, engine, source8k, {rotate});
    addNpp(what, [=] { return peers::nppRotate(source8k(), 30, canvas, nppFilter); });
    add({what + ": speed over NPP's on the same canvas", "cuda/npp/" + what, "cuda/main/" + what, 0, target});
}

void addMainRows(const Engine& engine) {
    add(floorName, 31, [] { return peers::deviceCopy(source8k()); });
    addSteps("cuda/main/copy", engine, source8k, {step(StepKind::Copy, {})});
    add({"copy: time over the floor", "cuda/main/copy", floorName, 1.1});

    addRotation(engine, Filter::Bilinear, NppFilter::Linear, 1.5);
    addRotation(engine, Filter::Bicubic, NppFilter::Cubic, 1.8);

    addSteps("cuda/main/enlarge", engine, [] { return image(size4k); }, {step(StepKind::Scale, {2})});
    addNpp("enlarge", [] { return peers::nppResize(image(size4k), size8k, NppFilter::Lanczos); });
    add({"enlarge 4K to 8K: speed over NPP's", "cuda/npp/enlarge", "cuda/main/enlarge", 0, 2});

    addSteps("cuda/main/shrink", engine, source8k, {step(StepKind::Scale, {0.25})});
    addNpp("shrink", [] { return peers::nppResize(source8k(), size1080p, NppFilter::Box); });
    add({"shrink to 1080p: time over the floor", "cuda/main/shrink", floorName, 2});
    add({"shrink to 1080p: speed over NPP's box filter", "cuda/npp/shrink", "cuda/main/shrink"});

    for (const double sigma : {1, 2, 5, 10, 25, 100}) {
        const std::string what = "blur " + text(sigma);
        addSteps("cuda/main/" + what, engine, source8k, {step(StepKind::Blur, {sigma})});
        addNpp(what, [=] { return peers::nppGaussian(source8k(), sigma); });
        add({what + ": speed over NPP's", "cuda/npp/" + what, "cuda/main/" + what, 0, sigma <= 2 ? 2.0 : 0});
        add({what + ": time over the floor", "cuda/main/" + what, floorName, 2.5});
    }
}

void addPixelSteps(const Engine& engine) {
    const Step gain = step(StepKind::Gain, {1.2, 0.01});
    const Step window = step(StepKind::Window, {0.6});
    const Step curve = step(StepKind::Curve, {0, 0, 0.3, 0.25, 0.7, 0.8, 1, 1});
    const Step lut = test_images::tableStep(0, 33);
    const Step blend = test_images::withImage(StepKind::Blend, source8k(), {0.3});
    const auto addStack = [&](const std::string& name, const std::vector<Step>& steps) {
        addSteps("cuda/pixel/" + name, engine, source8k, steps);
    };
    for (const Step& one : {gain, window, curve, lut, blend})
        addStack(std::string(describe(one.kind).name), {one});
    addStack("sharpen", {step(StepKind::Sharpen, {1})});
    addStack("five gains", std::vector(5, gain));
    addStack("five curves", std::vector(5, curve));
    addStack("five kinds", {gain, window, curve, lut, blend});
    add({"five gains: time over one", "cuda/pixel/five gains", "cuda/pixel/gain", 1.5});
    add({"five curves: time over one", "cuda/pixel/five curves", "cuda/pixel/curve", 1.5});
    add({"gain, window, curve, table and blend: time over the table alone", "cuda/pixel/five kinds",
         "cuda/pixel/lut", 1.5});
    add({"gain, window, curve, table and blend: time over the gain alone", "cuda/pixel/five kinds",
         "cuda/pixel/gain", 1.5});
}

void addSweeps(const Engine& engine) {
    for (const double sigma : {0.5, 1.5, 2.5, 3.0, 4.0, 6.0, 7.0, 14.0, 15.0, 18.0, 50.0, 300.0, 1000.0}) {
        const std::string what = "blur " + text(sigma);
        addSteps("cuda/sweep/" + what, engine, source8k, {step(StepKind::Blur, {sigma})});
        add({what + ": time over the floor", "cuda/sweep/" + what, floorName, 2.5});
    }
    for (const double factor : {0.002, 0.01, 0.05, 0.08, 0.085, 0.12, 0.17, 0.33, 0.5, 0.7, 0.95, 1.05, 1.4})
        addSteps("cuda/sweep/scale " + text(factor), engine, source8k, {step(StepKind::Scale, {factor})});
    for (const double degrees : {1, 15, 45, 70, 90})
        addSteps("cuda/sweep/rotate " + text(degrees), engine, source8k, {step(StepKind::Rotate, {degrees})});
    addSteps("cuda/sweep/rotate 30 lanczos", engine, source8k,
             {step(StepKind::Rotate, {30}, Filter::Lanczos)});
}

void addOtherImages(const Engine& engine) {
    const std::pair<const char*, std::function<Image()>> kinds[]{
        {"opaque", [] { return image(size8k, Depth::U8, false); }},
        {"noise",
         [] {
             static const Image noise = test_images::painted(size8k, {}, [state = 1U](int, int) mutable {
                 const auto next = [&] { return ((state = state * 1664525U + 1013904223U) >> 24) / 255.0; };
                 return reference::Pixel{{next(), next(), next(), next()}};
             });
             return noise;
         }},
        {"16-bit", [] { return image(size8k, Depth::U16); }},
        {"float", [] { return image(size8k, Depth::F32); }},
        {"1080p", [] { return image(size1080p); }}};
    const std::pair<const char*, Step> steps[]{{"copy", step(StepKind::Copy, {})},
                                               {"rotate 30 bicubic", step(StepKind::Rotate, {30})},
                                               {"shrink", step(StepKind::Scale, {0.25})},
                                               {"blur 2", step(StepKind::Blur, {2})},
                                               {"blur 25", step(StepKind::Blur, {25})}};
    for (const auto& [kind, source] : kinds)
        for (const auto& [what, single] : steps)
            addSteps(std::string("cuda/") + kind + '/' + what, engine, source, {single});
    // With a named filter, floats may ring.
    const auto floats = [] { return image(size8k, Depth::F32); };
    addSteps("cuda/float/rotate 30, filter named", engine, floats,
             {step(StepKind::Rotate, {30}, Filter::Bicubic)});
    addSteps("cuda/float/shrink, filter named", engine, floats,
             {step(StepKind::Scale, {0.25}, Filter::Lanczos)});
}

} // namespace

void addGpuBenchmarks(const Engine& engine) {
    addMainRows(engine);
    addPixelSteps(engine);
    addSweeps(engine);
    addOtherImages(engine);
}

} // namespace bench
