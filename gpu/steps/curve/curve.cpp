#include "base/listed.h"
#include "base/recent_cache.h"
#include "plan/pixel_program.h"
#include "steps/definition.h"

#include <cmath>

namespace texel::detail {
namespace {

Table curveTable(const std::vector<double>& points) {
    static RecentCache<std::vector<double>, std::vector<float>> cache(16);
    return {cache.get(points, [&] {
        // Every 8-bit level is on a sample; and under a steep curve, every 16-bit one.
        bool isSteep = false;
        for (std::size_t i = 2; i < points.size(); i += 2)
            isSteep |= std::abs(points[i + 1] - points[i - 1]) > 2 * (points[i] - points[i - 2]) ||
                       points[i] - points[i - 2] < 0.02;
        return sampleCurve(points, isSteep ? 65536 : 255 * 8 + 1);
    })};
}

} // namespace

class CurveStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "curve",
                .label = "Curve",
                .help = "Map encoded values, from 0 to 1, along a smooth curve through the points",
                .syntax = Syntax::Points,
                .argument = "X:Y,X:Y...",
                .allParameters = {{.name = "points", .label = "Points", .type = ParameterType::Points}},
                .shortcut = "Ctrl+M"};
    }
    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const Table table = curveTable(step.values);
        program.addOnEncoded({math::Opcode::Curve, 0, 0, {table}, {{1, 1, 1}, {}, float(table.size() - 1)}});
    }
};

template const StepDefinition& listed<StepDefinition, CurveStep>();

} // namespace texel::detail
