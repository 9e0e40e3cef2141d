#include "base/listed.h"
#include "base/recent_cache.h"
#include "plan/pixel_program.h"
#include "plan/step_definition.h"

namespace texel::detail {
namespace {

/// The first `count` along an axis on which the image lies at `image`.
Table weights(double sigma, int count, Span image) {
    static RecentCache<std::tuple<double, int, int, int>, std::vector<float>> cache(16);
    return {cache.get({sigma, count, image.first, image.count}, [&] {
        std::vector<float> values(count);
        for (int i = 0; i < count; ++i)
            values[i] =
                float(std::exp(-std::pow(((i - image.first + 0.5) / image.count - 0.5) / sigma, 2) / 2));
        return values;
    })};
}

} // namespace

class WindowStep : public PerPixelStep {
public:
    StepInfo describe() const override {
        return {.name = "window",
                .label = "Gaussian window",
                .help = "Darken towards the edges; sigma is a share of the image's size",
                .argument = "SIGMA",
                .parameters = {{.name = "sigma",
                                .label = "Sigma",
                                .range = {1e-6, 1e6},
                                .usualRange = {0.05, 2},
                                .initial = 0.4,
                                .logarithmic = true}},
                .otherNames = "vignette, taper"};
    }
    StepGroup group() const override { return StepGroup::Color; }
    bool knowsItsPlace() const override { return true; }
    bool magnifiesErrors() const override { return false; }

    void compile(const Step& step, ProgramBuilder& program) const override {
        const double sigma = step.number("sigma");
        const Rect whole = program.wholeImage;
        program.add({math::Opcode::Window,
                     0,
                     0,
                     {weights(sigma, program.size.width, {whole.x, whole.width}),
                      weights(sigma, program.size.height, {whole.y, whole.height})}});
    }
};

template const StepDefinition& listed<StepDefinition, WindowStep>();

} // namespace texel::detail
