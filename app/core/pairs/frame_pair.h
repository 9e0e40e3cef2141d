#pragma once

#include "core/pairs/measures.h"
#include "core/sources/film_alignment.h"
#include "core/sources/source.h"
#include "io/recipes/recipe.h"

namespace texelview {

/// How the user wants B brought to A before the two are measured; see texel::PairOptions. It changes no
/// result.
struct Matching {
    bool resizesB = false;
    bool aligns = false;
    int border = 0;
    Path mask;
    /// What counts as black and white in data. By default it is found in A, and in the rest of A's frames if
    /// they share it.
    std::optional<texel::Interval> range;
    bool framesShareRange = true;

    bool operator==(const Matching&) const = default;
};

/// One side of a pair: a frame, and its steps.
struct Subject {
    Frame frame;
    io::Recipe recipe;
    /// Of the steps, if they have been run.
    texel::Surface result;
    /// Of a film that is aligned with A.
    std::shared_ptr<const FilmAlignment> alignment;

    bool hasSteps() const { return recipe.hasActiveSteps(); }
    bool hasLuma() const { return frame.video && frame.video->hasLuma() && !hasSteps(); }
    /// The result only follows from the rest.
    bool operator==(const Subject& other) const {
        return std::tie(frame.source, frame.revision, frame.part, recipe) ==
               std::tie(other.frame.source, other.frame.revision, other.frame.part, other.recipe);
    }
    /// Runs them if need be.
    texel::Surface resultOn(const texel::Engine& engine, const std::stop_token& stop = {}) const;
};

using Subjects = std::array<Subject, 2>;

/// Which of two files' other parts are measured as pairs of their own.
struct Coverage {
    bool layers = false;
    bool frames = false;
};

/// Two frames lined up. Every number that is shown for a pair comes from here. To texel::Pair's rules it adds
/// what only files have: further bands, and values as they are stored. Any thread may use it.
class FramePair {
public:
    /// `canvas` is as in texel::PairOptions. Throws for a mask or a border that does not fit.
    FramePair(const texel::Engine& engine, Subjects subjects, const Matching& matching = {},
              std::optional<texel::Rect> canvas = {}, const std::stop_token& stop = {});

    /// Making it touches no pixel, given results that lie on their canvas.
    static bool isInstant(const Subjects& subjects, const Matching& matching);

    const texel::Pair& pixels() const { return pixels_; }
    const Frame& frame(int side) const { return subjects_[side].frame; }
    /// Why it cannot be measured, as a clause with these names and in a few words; empty if it can.
    QString mismatch(const QString& nameOfA = "A", const QString& nameOfB = "B") const;
    QString briefMismatch() const;
    /// A file has further bands, and none has been chosen.
    bool coversAllBands() const;

    PairMeasures measure(const MetricList& metrics, texel::MeasureOptions options = {},
                         Coverage coverage = {}) const;
    /// As texel::Pair's.
    texel::Surface map(texel::MapKind kind, texel::MeasureOptions options = {}) const;
    std::vector<texel::Difference> differences(const texel::MeasureOptions& options = {}) const {
        return pixels_.differences(options);
    }
    /// For PairMeasures::worstPart.
    FramePair inPart(const io::Part& part, const std::stop_token& stop) const;

private:
    using Sources = std::array<std::shared_ptr<Source>, 2>;
    class Tally;

    FramePair(const texel::Engine& engine, Subjects subjects, texel::PairOptions options,
              bool framesShareRange);
    texel::Pair lineUp(const texel::Engine& engine);
    FramePair inPart(const Sources& sources, const io::Part& part, const std::stop_token& stop) const;
    Sources reopened() const;
    bool hidesStoredValues() const;
    /// A palette's indices and a grey's levels, which are the class numbers; empty where its own pixels will
    /// do.
    std::optional<FramePair> asClasses(const std::stop_token& stop) const;
    /// That frame of A's film as the metrics see A; empty if there is none.
    texel::Surface besideA(int step, const std::stop_token& stop) const;
    /// Empty where A's own pixels say it.
    std::optional<texel::Interval> sharedRange(const std::stop_token& stop) const;
    void describe(PairMeasures& measures, Coverage coverage) const;

    Subjects subjects_;
    texel::PairOptions options_;
    bool framesShareRange_;
    texel::Pair pixels_;
};

} // namespace texelview
