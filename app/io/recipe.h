#pragma once

#include "io/json.h"

#include <QDir>

namespace texelview::io {

/// What is done to an image.
struct Recipe {
    std::vector<texel::Step> steps;
    texel::Light light = texel::Light::Linear;

    bool operator==(const Recipe&) const = default;
};

constexpr int mostSteps = 1000;

/// Reads the image or the table that a step names, if it names one and has not got it yet.
void loadStepFile(texel::Step& step);

/// With the files of its enabled steps.
Recipe readRecipe(const QString& path);
void writeRecipe(const QString& path, const Recipe& recipe, bool overwrite);

/// A recipe's text, without reading the files that it names. Those are relative to `folder`.
Recipe parseRecipe(const QString& text, const QDir& folder);

/// The "light" and "steps" of an object, as a saved comparison has for each image too.
Recipe recipeIn(const Json& object, const QDir& folder);
JsonFields recipeFields(const Recipe& recipe, const QDir& folder);

/// Between a path as the program uses it and as a file in `folder` stores it.
QString storedPath(const QString& path, const QDir& folder);
QString resolvedPath(const QString& stored, const QDir& folder);

/// The `process` command that gives the same pixels, quoted for a POSIX shell. `options` go before the steps.
QString commandLineFor(const Recipe& recipe, const QString& input, const QStringList& options);

} // namespace texelview::io
