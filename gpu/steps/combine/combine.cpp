#include "base/listed.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"
#include "texel/error.h"

namespace texel::detail {
namespace {

StepInfo withFile(std::string_view name, std::string_view label, std::string_view help) {
    return {.name = name,
            .label = label,
            .help = help,
            .syntax = Syntax::ImageFile,
            .argument = "FILE",
            .parameters = {{.name = "file", .label = "File", .type = ParameterType::ImageFile}}};
}

} // namespace

/// Combines each pixel with that of a second image.
class CombiningStep : public PerPixelStep {
public:
    StepGroup group() const override { return StepGroup::SecondImage; }

    bool readsSecondImage(const Step&) const override { return true; }
    Step forCopy(Step step, const SmallCopy& copy) const override {
        return withSecondImageFor(std::move(step), copy);
    }
    void plan(const Step& step, Planner& planner) const override {
        if (secondImageOf(step).format().mayBeTransparent() && takesOnAlpha())
            planner.allowAlpha();
        planner.addPerPixel(step);
    }

private:
    /// The others take the larger alpha, which leaves an opaque image opaque.
    virtual bool takesOnAlpha() const { return false; }
};

class AddStep : public CombiningStep {
public:
    StepInfo describe() const override {
        return withFile("add", "Add an image", "Add a second image of the same size");
    }
    bool magnifiesErrors() const override { return false; }
    void compile(const Step&, ProgramBuilder& program) const override {
        program.addWithOperand(math::Opcode::Add);
    }
};

class DifferenceStep : public CombiningStep {
public:
    StepInfo describe() const override {
        return withFile("difference", "Difference", "Take the absolute difference from a second image");
    }
    bool magnifiesErrors() const override { return true; }
    void compile(const Step&, ProgramBuilder& program) const override {
        program.addWithOperand(math::Opcode::Difference);
    }
};

class BlendStep : public CombiningStep {
public:
    StepInfo describe() const override {
        StepInfo info = withFile("blend", "Blend", "Mix in a share T of a second image");
        info.argument = "FILE[,T]";
        info.parameters.push_back(
            {.name = "share", .label = "Share", .range = {0, 1}, .usualRange = {0, 1}, .initial = 0.5});
        return info;
    }
    bool magnifiesErrors() const override { return false; }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const auto share = float(step.number("share"));
        program.addWithOperand(math::Opcode::Mix, 1 - share, share);
    }

private:
    bool takesOnAlpha() const override { return true; }
};

template const StepDefinition& listed<StepDefinition, AddStep>();
template const StepDefinition& listed<StepDefinition, DifferenceStep>();
template const StepDefinition& listed<StepDefinition, BlendStep>();

} // namespace texel::detail
