#include "base/listed.h"
#include "base/recent_cache.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

namespace texel::detail {
namespace {

constexpr std::array channelNames{"red", "green", "blue"};

/// Every 8-bit level is on a sample; and under a steep curve, every 16-bit one.
int samplesFor(const std::vector<double>& points) {
    bool isSteep = false;
    for (std::size_t i = 2; i < points.size(); i += 2)
        isSteep |= std::abs(points[i + 1] - points[i - 1]) > 2 * (points[i] - points[i - 2]) ||
                   points[i] - points[i - 2] < 0.02;
    return isSteep ? 65536 : 255 * 8 + 1;
}

Table curveTable(const std::vector<double>& points) {
    static RecentCache<std::vector<double>, std::vector<float>> cache(16);
    return {cache.get(points, [&] { return sampleCurve(points, samplesFor(points)); })};
}

bool hasChannelCurves(const Step& step) {
    return std::ranges::any_of(
        channelNames, [&](const char* name) { return !std::get<NumberRows>(step.get(name)).empty(); });
}

Table channelTable(const Step& step) {
    std::array<std::vector<double>, 3> curves;
    for (int c = 0; c < 3; ++c) {
        const auto points = std::get<NumberRows>(step.get(channelNames[c]));
        for (const auto& point : points.empty() ? NumberRows{{0, 0}, {1, 1}} : points)
            curves[c].insert(curves[c].end(), point.begin(), point.end());
    }
    static RecentCache<decltype(curves), std::vector<float>> cache(16);
    const auto sample = [&] {
        const int count = std::max({samplesFor(curves[0]), samplesFor(curves[1]), samplesFor(curves[2])});
        std::vector<float> colors(4 * std::size_t(count));
        for (int c = 0; c < 3; ++c)
            for (std::size_t i = 0; const float value : sampleCurve(curves[c], count))
                colors[4 * i++ + c] = value;
        return colors;
    };
    return {cache.get(curves, sample), 4};
}

Instruction lookup(math::Opcode opcode, const Table& table) {
    return {opcode, 0, 0, {table}, {.domain = {{1, 1, 1}, {}, float(table.size() - 1)}}};
}

} // namespace

class CurveStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {
            .name = "curve",
            .label = "Curve",
            .help = "Map encoded values along a curve; r=, g= or b= before points gives one channel its own",
            .syntax = Syntax::Points,
            .argument = "X:Y,X:Y...",
            .parameters = {{.name = "points", .label = "Points", .type = ParameterType::Points},
                           {.name = channelNames[0], .label = "Red", .type = ParameterType::ChannelPoints},
                           {.name = channelNames[1], .label = "Green", .type = ParameterType::ChannelPoints},
                           {.name = channelNames[2], .label = "Blue", .type = ParameterType::ChannelPoints}},
            .shortcut = "Ctrl+M",
            .otherNames = "curves, contrast, tone, invert, negative",
            .takesFractions = true};
    }
    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }

    bool worksOnEncoded() const override { return true; }

    void plan(const Step& step, Planner& planner) const override {
        if (hasChannelCurves(step))
            planner.allowColor();
        planner.addPerPixel(step);
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        if (hasChannelCurves(step))
            program.addOnEncoded(lookup(math::Opcode::Lookup1d, channelTable(step)));
        program.addOnEncoded(lookup(math::Opcode::Curve, curveTable(step.numbers())));
    }
};

template const StepDefinition& listed<StepDefinition, CurveStep>();

} // namespace texel::detail
