#include "bench/suite.h"
#include "core/steps/preview.h"

#include <texel/error.h>
#include <texel/pipeline.h>
#include <texel/view.h>

#include <cmath>
#include <cstdio>
#include <fstream>

// What the user waits for, by the wall clock: weight tables, launches and the view included.
namespace bench {

using namespace texel;

namespace {

constexpr Size frameSize{2560, 1440};

Pane fitted(const Surface& surface, Rect clip) {
    const Size size = surface.size();
    const double zoom = std::min(double(clip.width) / size.width, double(clip.height) / size.height);
    return {surface, {double(clip.x), 0, size.width * zoom, size.height * zoom}, clip};
}

/// Scale, rotate and blur, with the original beside the result. Every move gives the first step a new
/// value, so that nothing can be reused.
class Slider {
public:
    Slider(const Engine& engine, Size size)
        : engine_(engine), source_(engine.upload(image(size))), pipeline_(engine, std::size_t{4} << 30) {}

    /// With a `visible` part, only as far as the preview of that part.
    void move(std::optional<QRectF> visible) {
        const double factor = 0.95 + 0.1 * std::fmod(++moves_ * 0.618034, 1.0);
        const std::vector steps{step(StepKind::Scale, {factor}), step(StepKind::Rotate, {30}),
                                step(StepKind::Blur, {5})};
        const int half = frameSize.width / 2;
        const std::array panes{
            fitted(source_, {0, 0, half, frameSize.height}),
            fitted(visible ? texelview::makePreview(engine_, pipeline_, source_, {steps}, *visible).surface
                           : pipeline_.run(source_, steps).surface,
                   {half, 0, half, frameSize.height})};
        renderView(engine_, frameSize, panes);
    }

private:
    Engine engine_;
    Surface source_;
    Pipeline pipeline_;
    int moves_ = 0;
};

double residentMegabytes() {
    std::size_t total = 0;
    std::size_t pages = 0;
    std::ifstream("/proc/self/statm") >> total >> pages;
    return double(pages) * 4096 / (1 << 20);
}

Trial sliderTrial(const Engine& engine, Size size, std::optional<QRectF> visible = {}) {
    return [visible, slider = std::make_shared<Slider>(engine, size)] {
        return wallMilliseconds([&] { slider->move(visible); });
    };
}

Trial panTrial(const Engine& engine, Size size, double zoom) {
    return [=, surface = engine.upload(image(size)), shift = std::make_shared<int>()] {
        const Pane pane{surface,
                        {-double(++*shift % 200), 0, size.width * zoom, size.height * zoom},
                        Rect::of(size1080p)};
        return wallMilliseconds([&] { renderView(engine, size1080p, {&pane, 1}); });
    };
}

} // namespace

void addInteractionBenchmarks(const Engine& engine) {
    const std::string prefix = engine.isCuda() ? "cuda/interaction/" : "cpu/interaction/";
    const int repetitions = engine.isCuda() ? 101 : 5;
    constexpr Size tenth{2429, 1366};
    add(prefix + "slider to frame, 8K", repetitions, [=] { return sliderTrial(engine, size8k); });
    add(prefix + "slider to frame, a tenth of 8K", repetitions, [=] { return sliderTrial(engine, tenth); });
    add({prefix + "time for ten times the pixels", prefix + "slider to frame, 8K",
         prefix + "slider to frame, a tenth of 8K", 12});

    if (!engine.isCuda()) {
        add(prefix + "slider to preview, 8K fitted", 21,
            [=] { return sliderTrial(engine, size8k, QRectF(0, 0, 1, 1)); });
        add(prefix + "slider to preview, 8K zoomed in", 21,
            [=] { return sliderTrial(engine, size8k, QRectF(0.4, 0.4, 0.145, 0.19)); });
    }

    add(prefix + "pan at 100%, 4K", 21, [=] { return panTrial(engine, size4k, 1); });
    add(prefix + "pan at 100%, 8K", 21, [=] { return panTrial(engine, size8k, 1); });
    add(prefix + "pan zoomed out, 4K", 21, [=] { return panTrial(engine, size4k, 0.6); });
    add(prefix + "pan zoomed out, 8K", 21, [=] { return panTrial(engine, size8k, 0.3); });

    add(prefix + "a thousand moves", 11, [=] {
        Trial move = sliderTrial(engine, engine.isCuda() ? size8k : Size{960, 540});
        for (int moves = 1; moves <= 1000; ++moves) {
            move();
            if (moves == 100 || moves == 500 || moves == 1000)
                std::printf("  after %4d moves: host %.0f MB, device %zu MB\n", moves, residentMegabytes(),
                            engine.deviceBytes() >> 20);
        }
        return move;
    });
}

} // namespace bench
