#include "steps/median/median.h"

#include "base/build.h"
#include "base/listed.h"
#include "runtime/host/patch.h"
#include "steps/definition.h"

#include <algorithm>
#include <cmath>

namespace texel::detail {

class MedianStep : public NeighbourhoodStep {
public:
    StepInfo describe() const override {
        return {.name = "median",
                .label = "Median",
                .help = "Take each channel's middle value in a square of 2R + 1 pixels a side",
                .syntax = Syntax::List,
                .argument = "R",
                .edge = Edge::Clamp,
                .allParameters = {{.name = "radius",
                                   .label = "Radius",
                                   .unit = "px",
                                   .range = {0, 50},
                                   .usualRange = {0, 10},
                                   .initial = 1,
                                   .whole = true}},
                .otherNames = "denoise, noise reduction, despeckle, hot pixels"};
    }
    StepGroup group() const override { return StepGroup::Filter; }
    int radius(const Step& step) const override { return int(step.number("radius")); }
    double cost(const Step& step) const override { return 2 * std::pow(2 * radius(step) + 1, 2); }
    bool magnifiesErrors() const override { return false; }
    bool onlySelects() const override { return true; }

    Step forCopy(Step step, const SmallCopy& copy) const override {
        step.set("radius", std::min(std::round(radius(step) * copy.ratio()), 50.0));
        return step;
    }

    void onHost(const Step& step, const host::Patch& patch) const override {
        using math::Rgba;
        constexpr std::array lanes{&Rgba::r, &Rgba::g, &Rgba::b, &Rgba::a};
        const int reach = radius(step);
        std::vector<float> window(std::size_t(2 * reach + 1) * (2 * reach + 1));
        const auto middle = window.begin() + std::ssize(window) / 2;
        for (int y = 0; y < patch.size.height; ++y) {
            for (int x = 0; x < patch.size.width; ++x) {
                for (const auto lane : std::span(lanes).first(patch.lanes)) {
                    auto next = window.begin();
                    for (int dy = -reach; dy <= reach; ++dy)
                        for (int dx = -reach; dx <= reach; ++dx)
                            *next++ = patch.at(x + dx, y + dy).*lane;
                    std::ranges::nth_element(window, middle);
                    patch.out(x, y).*lane = *middle;
                }
            }
        }
    }

    void onCuda(const Step& step, const cuda::BandJob& job) const override {
        if constexpr (builtWithCuda)
            medianOnCuda(job, radius(step));
    }
};

template const StepDefinition& listed<StepDefinition, MedianStep>();

} // namespace texel::detail
