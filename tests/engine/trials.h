#pragma once

#include "support/test_images.h"

#include <QTest>
#include <random>
#include <texel/engine.h>

namespace trials {

using namespace texel;

constexpr std::array depths{Depth::U8, Depth::U16, Depth::F32};
constexpr std::array edges{Edge::Clamp, Edge::Mirror, Edge::Wrap, Edge::Transparent};
constexpr std::array filters{Filter::Nearest, Filter::Bilinear, Filter::Bicubic, Filter::Lanczos};

inline Step with(Step step, Filter filter, Edge edge) {
    step.filter = filter;
    step.edge = edge;
    return step;
}

/// Checks runs against the reference, choosing by a seeded draw what a case leaves open.
class Trials {
public:
    explicit Trials(Engine engine) : engine_(std::move(engine)) {}

    template <typename Choices>
    auto pick(const Choices& choices) {
        return choices[random_() % std::size(choices)];
    }
    double between(double low, double high) {
        return low + (high - low) * double(random_()) / std::mt19937::max();
    }

    void check(const Image& source, const std::vector<Step>& steps, const RunOptions& options = {},
               int lines = 0) {
        const Image result = engine_.process(source, steps, options);
        const auto verdict = reference::judge(result, source, steps, options.light, lines);
        QString what;
        QDebug text(&what);
        text << toString(source.size()).c_str() << "depth" << int(source.format().depth) << "to"
             << int(result.format().depth) << lightNames[int(options.light)].data();
        for (const Step& step : steps)
            text << describe(step.kind).name.data() << step.numbers()
                 << (step.filter ? filterNames[int(*step.filter)].data() : "")
                 << edgeNames[int(step.edge)].data();
        text << verdict.where.c_str();
        QVERIFY2(verdict.error <= 1, qPrintable(what));
    }

    void check(Size size, const std::vector<Step>& steps) {
        for (const Depth depth : depths) {
            const Format format{.depth = depth, .premultiplied = depth == Depth::F32 && random_() % 2 == 0};
            check(test_images::hostile(size, format, random_()), steps,
                  {.light = random_() % 4 == 0 ? Light::Encoded : Light::Linear});
        }
    }

    Step anyStep() {
        const Step step = pick(std::array{makeStep(StepKind::Scale, {between(0.3, 2), between(0.3, 2)}),
                                          makeStep(StepKind::Rotate, {between(-180, 180)}),
                                          makeStep(StepKind::Rotate, {90}), makeStep(StepKind::Copy),
                                          makeStep(StepKind::Blur, {between(0.2, 6)})});
        return with(step, pick(filters), pick(edges));
    }

private:
    Engine engine_;
    std::mt19937 random_{2024};
};

} // namespace trials
