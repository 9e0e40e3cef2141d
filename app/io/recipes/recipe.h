#pragma once

#include "io/image_file.h"
#include "io/recipes/json.h"

#include <algorithm>

namespace texelview::io {

/// What is done to an image.
struct Recipe {
    std::vector<texel::Step> steps;
    texel::Light light = texel::Light::Linear;

    bool hasActiveSteps() const { return std::ranges::any_of(steps, &texel::Step::enabled); }
    bool operator==(const Recipe&) const = default;
};

constexpr int mostSteps = 1000;

/// Reads the image, the table or the allowed kernel that a step names, if it names one and has not got it
/// yet. An image may be dropped when memory is short, and read again.
void loadStepFile(texel::Step& step);

/// A step's image that no file holds, and that may change. The step's file is only its name.
class OpenSecondImage : public texel::SecondImage {
public:
    using SecondImage::SecondImage;
    /// Its pixels as they are now, for that part of the image that it meets.
    virtual texel::SecondImagePtr like(const Part& wanted) const = 0;
};

inline bool readsOpenImage(const texel::Step& step) {
    return dynamic_cast<const OpenSecondImage*>(step.image.get()) != nullptr;
}

/// The recipe with its steps' images read like the image that they meet: as data, and at the same frame and
/// layer where they have them.
Recipe withImagesLike(Recipe recipe, const Part& wanted);

/// What that leaves unread of them, each sentence after its file's name.
QStringList remarksOnImages(const Recipe& recipe, const Part& wanted);

/// For the depth, the normals and the like that lie beside a picture, to which tone and colour do not apply.
Recipe withoutColorSteps(Recipe recipe);

/// Whether it decides what is in the picture, or which way up; and the steps that do.
bool setsFraming(const texel::Step& step);
std::vector<texel::Step> framingStepsOf(const Recipe& recipe);
/// The files that the steps name, switched on or not.
Paths filesOf(const Recipe& recipe);

/// With the files of its enabled steps.
Recipe readRecipe(const Path& path);
void writeRecipe(const Path& path, const Recipe& recipe, bool overwrite);

/// A recipe's text, without reading the files that it names. Those are relative to `folder`.
Recipe parseRecipe(const QString& text, const Path& folder);

/// The "light" and "steps" of an object, as a saved comparison has for each image too.
Recipe recipeIn(const Json& object, const Path& folder);
JsonFields recipeFields(const Recipe& recipe, const Path& folder);

/// What the paths in a recipe or saved comparison are relative to.
Path baseFolderOf(const Path& file);
/// Between a path as the program uses it and as a file in `folder` stores it.
QString storedPath(const Path& path, const Path& folder);
Path resolvedPath(const QString& stored, const Path& folder);

/// The `process` command that gives the same pixels, quoted for a POSIX shell. `options` go before the steps.
QString commandLineFor(const Recipe& recipe, const Path& input, const QStringList& options);

} // namespace texelview::io
