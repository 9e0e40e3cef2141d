#pragma once

#include "io/recipes/recipe.h"

namespace texelview {

/// For each recipe, a few words on what sets it apart from the others: "Lanczos", "σ 4" or "Median 1".
QStringList distinctionsOf(const std::vector<io::Recipe>& recipes);

/// One setting of one step, to be tried at several values.
struct Sweep {
    int step = 0;
    /// A parameter's name, "filter" or "edge".
    std::string_view name;
    /// For people.
    QString label;
    /// A good start, with commas between.
    QString values;

    /// A recipe for each value of such a list. Throws for one that the step does not take.
    std::vector<io::Recipe> over(const io::Recipe& recipe, const QString& list) const;
};

/// Of the enabled steps, the last step's first.
std::vector<Sweep> sweepsOf(const io::Recipe& recipe);

} // namespace texelview
