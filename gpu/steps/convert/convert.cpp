#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

#include <texel/error.h>

namespace texel::detail {
namespace {

/// To XYZ from the x and y of red, green and blue, under D65.
Matrix3 toXyz(const std::array<double, 6>& xy) {
    constexpr std::array white{0.3127 / 0.3290, 1.0, (1 - 0.3127 - 0.3290) / 0.3290};
    const Matrix3 primaries{
        xy[0], xy[2], xy[4], xy[1], xy[3], xy[5], 1 - xy[0] - xy[1], 1 - xy[2] - xy[3], 1 - xy[4] - xy[5]};
    const Matrix3 amounts = product(inverse(primaries), {white[0], 0, 0, white[1], 0, 0, white[2], 0, 0});
    return product(primaries, {amounts[0], 0, 0, 0, amounts[3], 0, 0, 0, amounts[6]});
}

ColorSpace spaceOf(const Step& step) {
    const auto with = [](const TransferCurve& curve, const std::array<double, 6>& xy) {
        return ColorSpace{curve, product(inverse(toXyz({0.64, 0.33, 0.30, 0.60, 0.15, 0.06})), toXyz(xy))};
    };
    static const std::array named{
        ColorSpace{}, with(TransferCurve::srgb(), {0.680, 0.320, 0.265, 0.690, 0.150, 0.060}),
        with(TransferCurve({.gamma = 563.0 / 256}), {0.64, 0.33, 0.21, 0.71, 0.15, 0.06}),
        with(TransferCurve::rec709(), {0.708, 0.292, 0.170, 0.797, 0.131, 0.046})};
    if (const auto choice = std::size_t(step.number("space")); choice < named.size())
        return named[choice];
    if (!step.space)
        throw Error(step.file().empty() ? "convert: no profile has been chosen"
                                        : "convert: its file has not been read: " + step.file());
    return *step.space;
}

} // namespace

class ConvertStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "convert",
                .label = "Colour space",
                .help =
                    "Convert to srgb, display-p3, adobe-rgb, rec2020 or a matrix profile, and tag the output",
                .action = StepAction::ConvertColor,
                .syntax = Syntax::Space,
                .argument = "SPACE|FILE.icc",
                .parameters = {{.name = "space",
                                .label = "To",
                                .range = {0, 4},
                                .whole = true,
                                .choices = {"srgb", "display-p3", "adobe-rgb", "rec2020", "profile"},
                                .choiceLabels = {"sRGB", "Display P3", "Adobe RGB", "Rec. 2020", "A profile"},
                                .type = ParameterType::Choice},
                               {.name = "file", .label = "Profile", .type = ParameterType::ProfileFile}},
                .otherNames = "color space, convert, profile, ICC, gamut, sRGB"};
    }

    StepGroup group() const override { return StepGroup::Color; }
    bool magnifiesErrors() const override { return true; }
    void plan(const Step& step, Planner& planner) const override {
        planner.addChangeOfSpace(step, spaceOf(step));
    }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const ColorSpace space = spaceOf(step);
        if (program.workingIsEncoded)
            program.addChangeOfLight(Light::Linear);
        program.addMatrix(conversion({.toSrgb = program.toSrgb}, space));
        program.toSrgb = space.toSrgb;
    }
};

template const StepDefinition& listed<StepDefinition, ConvertStep>();

} // namespace texel::detail
