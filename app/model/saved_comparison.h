#pragma once

#include "io/recipe.h"
#include "model/view_state.h"

namespace texelview {

/// An image to open, and what to do to it.
struct ImageRequest {
    QString path;
    io::Recipe recipe;
    int frame = 1;
    QString layer;

    bool operator==(const ImageRequest&) const = default;
};

/// The files, their steps, the view and the zoom.
struct SavedComparison {
    struct Side {
        int image = 0;
        bool isResult = true;
        bool operator==(const Side&) const = default;
    };

    std::vector<ImageRequest> images;
    std::array<Side, 2> sides;
    int current = 0;
    ViewState view;

    /// A or B; an original has no steps.
    ImageRequest side(int index) const {
        ImageRequest image = images.at(sides.at(index).image);
        image.recipe = sides[index].isResult ? image.recipe : io::Recipe{};
        return image;
    }
    bool operator==(const SavedComparison&) const = default;
};

inline const QString comparisonExtension = "texelview";
bool isComparisonFile(const QString& path);

/// None of the files that it names is read, or need exist. Paths in it are relative to it.
SavedComparison readComparison(const QString& path);
SavedComparison parseComparison(const QString& text, const QDir& folder);
void writeComparison(const QString& path, const SavedComparison& comparison);

} // namespace texelview
