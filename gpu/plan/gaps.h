#pragma once

#include "plan/backend.h"
#include "texel/pipeline.h"

namespace texel::detail {

/// Data as marked floats (see math::Renumbering), and the ways in which a step can work around what is
/// missing in it. Each gives marked floats, and is made of ordinary steps on images without gaps.
class GappedData {
public:
    GappedData(Engine engine, Surface marked, bool isWhole, std::stop_token stop,
               std::vector<KernelReport>& reports)
        : engine_(std::move(engine)), marked_(std::move(marked)), isWhole_(isWhole), stop_(std::move(stop)),
          reports_(reports) {}

    /// For a step that only moves pixels, or that sees a NaN for what it is.
    Surface asItIs(const Step& step) const;
    /// For a step on which `stand` has no effect.
    Surface ignoring(float stand, const Step& step) const;
    /// For a step whose weights are not negative, and add up to `total`.
    Surface averaged(const Step& step, double total = 1) const;
    /// The data, and `amount` times its excess over what `blur` makes of it.
    Surface sharpened(const Step& blur, double amount) const;
    Surface resampled(const Step& step) const;
    /// For a step that knows Neighbourhood::skipsAbsent.
    Surface skipping(const Step& step) const;
    /// `reads` is a step that spreads a lone 1 to every pixel for which `step` reads it.
    Surface spoiled(const Step& step, const Step& reads) const;
    /// For a step whose result has no pixel of the data: the gaps take the mean.
    Surface levelled(const Step& step) const;

private:
    using Kind = Renumbering::Kind;

    Surface apply(Renumbering work, const std::vector<Surface>& inputs) const;
    Surface filled(double value) const { return apply({Kind::Filled, value}, {marked_}); }
    Surface withOwnGaps(const Surface& result) const;
    Surface run(const Step& step, const Surface& source) const;
    Surface run(const Pass& pass, const Surface& source, const Surface& operand = {}) const;

    Engine engine_;
    Surface marked_;
    bool isWhole_;
    std::stop_token stop_;
    std::vector<KernelReport>& reports_;
};

/// Of data, as marked floats.
Surface markedFloats(const Engine& engine, const Surface& data, const std::stop_token& stop);

/// Runs steps with no regard for missing values or wide integers.
RunResult runPlainly(const Engine& engine, const Surface& source, std::span<const Step> steps,
                     const RunOptions& options);

} // namespace texel::detail
