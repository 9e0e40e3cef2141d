// The everyday corrections of a photograph.
#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

#include <texel/error.h>

namespace texel::detail {

class AdjustingStep : public PerPixelStep {
public:
    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }
};

class ExposureStep : public AdjustingStep {
public:
    StepInfo describe() const override {
        return {.name = "exposure",
                .label = "Exposure",
                .help = "Brighten or darken by so many stops",
                .argument = "EV",
                .parameters = {{.name = "stops",
                                .label = "Stops",
                                .unit = "EV",
                                .range = {-30, 30},
                                .usualRange = {-3.6, 3.6}}},
                .otherNames = "brightness, brighten, lighten, darken"};
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        program.add({math::Opcode::Gain, float(std::exp2(step.number("stops")))});
    }
};

class BalanceStep : public AdjustingStep {
public:
    StepInfo describe() const override {
        const auto gain = [](std::string_view name, std::string_view label) {
            return ParameterInfo{.name = name,
                                 .label = label,
                                 .range = {0, 1e6},
                                 .usualRange = {0.25, 4},
                                 .initial = 1,
                                 .logarithmic = true};
        };
        return {.name = "balance",
                .label = "White balance",
                .help = "Multiply red, green and blue, each by its own gain",
                .argument = "R,G,B",
                .required = 3,
                .parameters = {gain("red", "Red"), gain("green", "Green"), gain("blue", "Blue")},
                .tool = ImageTool::GreyPoint,
                .otherNames = "temperature, tint, warm, cool, colour cast, color cast, grey, gray"};
    }

    void plan(const Step& step, Planner& planner) const override {
        if (step.number("red") != step.number("green") || step.number("green") != step.number("blue"))
            planner.allowColor();
        planner.addPerPixel(step);
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        program.addMatrix({step.number("red"), 0, 0, 0, step.number("green"), 0, 0, 0, step.number("blue")});
    }
};

class SaturationStep : public AdjustingStep {
public:
    StepInfo describe() const override {
        return {.name = "saturation",
                .label = "Saturation",
                .help = "Scale each colour's distance from its luminance; 0 gives grey",
                .argument = "S",
                .parameters = {{.name = "factor",
                                .label = "Factor",
                                .unit = "×",
                                .range = {-100, 100},
                                .usualRange = {0, 2.4},
                                .initial = 1}},
                .otherNames =
                    "vibrance, vivid, black and white, monochrome, greyscale, grayscale, desaturate"};
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const double factor = step.number("factor");
        const std::array luminance = luminanceOf(program.toSrgb);
        Matrix3 matrix{};
        for (int i = 0; i < 9; ++i)
            matrix[i] = std::lerp(luminance[i % 3], identityMatrix[i], factor);
        program.addMatrix(matrix);
    }
};

class LevelsStep : public AdjustingStep {
public:
    StepInfo describe() const override {
        return {
            .name = "levels",
            .label = "Levels",
            .help = "Make encoded LOW black and HIGH white; a GAMMA above 1 brightens between",
            .argument = "LOW,HIGH[,GAMMA]",
            .required = 2,
            .parameters = {{.name = "low", .label = "Black", .range = {-1e30, 1e30}, .usualRange = {0, 0.9}},
                           {.name = "high",
                            .label = "White",
                            .range = {-1e30, 1e30},
                            .usualRange = {0.1, 1},
                            .initial = 1},
                           {.name = "gamma",
                            .label = "Gamma",
                            .range = {0.01, 100},
                            .usualRange = {0.25, 4},
                            .initial = 1,
                            .logarithmic = true}},
            .otherNames = "contrast, black point, white point, gamma, stretch, normalise, normalize"};
    }

    bool worksOnEncoded() const override { return true; }

    void plan(const Step& step, Planner& planner) const override { planner.addFractions(step); }

    void check(const Step& step) const override {
        if (float(step.number("low")) == float(step.number("high")))
            throw Error("black and white must be different values");
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const double scale = 1 / (step.number("high") - step.number("low"));
        const double noise = program.isData ? 0 : 3e-6 * std::abs(scale * step.number("low"));
        program.addOnEncoded({.opcode = math::Opcode::Levels,
                              .coefficients = {.levels = {float(step.number("low")), float(scale),
                                                          float(1 / step.number("gamma")), float(noise)}}});
    }
};

class ThresholdStep : public AdjustingStep {
public:
    StepInfo describe() const override {
        return {.name = "threshold",
                .label = "Threshold",
                .help = "Make encoded values from T up white, and the rest black",
                .argument = "T",
                .parameters = {{.name = "level",
                                .label = "Level",
                                .range = {-1e30, 1e30},
                                .usualRange = {0, 1},
                                .initial = 0.5}},
                .otherNames = "binarise, binarize, mask, segment"};
    }
    bool worksOnEncoded() const override { return true; }
    void plan(const Step& step, Planner& planner) const override { planner.addFractions(step); }

    void compile(const Step& step, ProgramBuilder& program) const override {
        // A colour that is exactly at the level must still be so after its trip through linear light.
        const double slack = program.isData ? 0 : 5e-6 * std::abs(step.number("level"));
        program.addOnEncoded({math::Opcode::Threshold, float(step.number("level") - slack), 1});
    }
};

template const StepDefinition& listed<StepDefinition, ExposureStep>();
template const StepDefinition& listed<StepDefinition, BalanceStep>();
template const StepDefinition& listed<StepDefinition, SaturationStep>();
template const StepDefinition& listed<StepDefinition, LevelsStep>();
template const StepDefinition& listed<StepDefinition, ThresholdStep>();

} // namespace texel::detail
