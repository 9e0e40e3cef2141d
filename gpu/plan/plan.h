#pragma once

#include "plan/pass.h"
#include "texel/engine.h"

namespace texel::detail {

struct PassPlan {
    std::vector<Pass> passes;
    /// For each pass, the indices of the steps that it serves.
    std::vector<std::vector<int>> steps;
    /// Of the result.
    Format format;
    Point origin;
    bool keepsPlaces = true;
    Matrix3 toSource = identityMatrix;
    std::optional<int> lastSpectrum;

    bool onlyMoves() const;
    bool startsStep(std::size_t pass) const {
        return pass == 0 || pass >= steps.size() || steps[pass] != steps[pass - 1];
    }
};

/// The passes that carry out the steps. Pixels keep the source's encoding until the first pass that
/// computes, and take the result's in the last, so a lone step makes one trip and a chain rounds once.
PassPlan makePlan(Size size, const Format& format, Point origin, std::span<const Step> steps,
                  const RunOptions& options, const Capabilities& engine = {});

inline bool movesPixels(const Pass& pass) {
    return std::holds_alternative<Remap>(pass.operation);
}

/// Tone and colour steps do so with data that may be a picture, as do those that combine it with one.
bool takesAsPicture(const Step& step);

/// Marks the part of each pass that the passes after it read.
void narrow(PassPlan& plan);

/// What a step says its work to.
class Planner {
public:
    Planner(Size size, const Format& format, Point origin, const RunOptions& options);

    /// Of the image as it reaches the step, and as it must leave it.
    Size input() const { return size_; }
    Size output() const { return output_; }

    /// A pass for which nothing lies outside its source, or what `edge` says.
    void add(const Operation& operation, Size size, Edge edge = Edge::Clamp);
    /// The step's own, or else the one that suits the image.
    Filter filterFor(const Step& step) const;
    /// A Resample or a Rotate with that filter.
    void addResampling(const Step& step, const Operation& operation, Edge edge);
    /// Makes the pass just added, a blur, give input + amount * (input - blur).
    void sharpenByLastPass(double amount) { plan_.passes.back().sharpening = amount; }
    /// Joins the pass before it, if that is of the same kind. The step's second image becomes an operand.
    void addPerPixel(const Step& step);
    /// The same for a step that makes floats from 0 to 1 of data.
    void addFractions(const Step& step);
    /// Of `filter`, the step gives the first two fields and `seesNonFinite`. Its second image becomes an
    /// operand.
    void addNeighbourhood(Neighbourhood filter, bool onlySelects);
    /// Later steps and the result have its one channel of data.
    void addSpectrum(const Step& step);
    /// For a kernel that reads and writes working pixels as it likes.
    void addUserKernel(const Step& step);
    /// For a per-pixel step that takes linear light to this space. Later steps and the result are in it.
    void addChangeOfSpace(const Step& step, const ColorSpace& space);
    /// Before a pass that may make a grey image coloured, or an opaque one transparent.
    void allowColor();
    void allowAlpha();
    /// Before a pass that computes so many channels, each in its own way.
    void allowChannels(int count);

    /// The engine's, if the step gets the source's own 8-bit pixels; otherwise 0.
    int widestDirectBlur() const;

    /// An approximation must stay unseen in pixels stored as `result`, even when magnified `headroom` times.
    struct Precision {
        Encoding result;
        double headroom;
        /// The step's input is never far above white.
        bool isBounded = false;
    };
    Precision precision() const;

private:
    friend PassPlan makePlan(Size, const Format&, Point, std::span<const Step>, const RunOptions&,
                             const Capabilities&);

    void plan(const Step& step, int index, std::span<const Step> later);
    void chooseMeaning(const Step& step);
    void takeAs(const Format& format);
    void append(const Operation& operation, Size size);
    Pointwise emptyPointwise() const;
    Operand operandFor(const SecondImagePtr& image) const;
    void allowColorOf(const SecondImagePtr& second);
    /// Those whose encodings are still to be chosen.
    std::span<Pass> openPasses() { return std::span(plan_.passes).subspan(settled_); }
    void allowForEdge(Edge edge);
    void chooseEncodings(const Encoding& last);
    void appendConversion();
    PassPlan finish(const RunOptions& options);

    PassPlan plan_;
    Format source_;
    std::optional<Depth> wantedDepth_;
    /// Data that a step has taken as a picture. Filters still take it as data, but it ends as a picture.
    bool endsAsPicture_ = false;
    bool holdsLabels_;
    Light wantedLight_;
    int widestDirectBlur_ = 0;
    std::size_t settled_ = 0;
    Light light_;
    Size size_;
    Size output_;
    /// For each pass, whether one channel says all about its result.
    std::vector<bool> staysOneChannel_;
    std::vector<int> currentStep_;
    std::span<const Step> later_;
};

/// Empty where a step moves pixels, or brings in those of the far edge.
std::optional<int> totalReach(std::span<const Step> steps);

} // namespace texel::detail
