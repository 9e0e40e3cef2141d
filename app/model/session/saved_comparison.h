#pragma once

#include "io/recipes/recipe.h"
#include "model/sources/image_source.h"
#include "model/view/view_state.h"

namespace texelview {

/// An image to open, and what to do to it.
struct ImageRequest {
    Path path;
    io::Recipe recipe;
    int frame = 1;
    QString layer;
    /// In place of the path, for one that is open already. It is not saved.
    std::shared_ptr<ImageSource> source;
    bool asData = false;
    QString label;

    io::ReadOptions part() const { return {.frame = frame, .layer = layer, .asData = asData}; }

    bool readsSameAs(const ImageRequest& other) const {
        return std::tie(path, frame, layer, source, asData) ==
               std::tie(other.path, other.frame, other.layer, other.source, other.asData);
    }
    bool operator==(const ImageRequest&) const = default;
};

/// The files, their steps, the view and the zoom.
struct SavedComparison {
    struct SavedSide {
        int image = 0;
        bool isResult = true;
        bool operator==(const SavedSide&) const = default;
    };

    std::vector<ImageRequest> images;
    std::array<SavedSide, 2> sides;
    int current = 0;
    ViewState view;
    /// Files that were browsed away from, and have steps of their own.
    std::vector<ImageRequest> parked;

    /// A or B; an original has no steps.
    ImageRequest side(int index) const {
        ImageRequest image = images.at(sides.at(index).image);
        image.recipe = sides[index].isResult ? image.recipe : io::Recipe{};
        return image;
    }
    /// The images, the files of their steps, and any mask.
    Paths files() const {
        Paths all{view.matching.mask};
        for (const ImageRequest& image : images)
            all << image.path << io::filesOf(image.recipe);
        return all;
    }
    bool operator==(const SavedComparison&) const = default;
};

inline const QString comparisonExtension = "texelview";
bool isComparisonFile(const Path& path);

/// None of the files that it names is read, or need exist. Paths in it are relative to it.
SavedComparison readComparison(const Path& path);
SavedComparison parseComparison(const QString& text, const Path& folder);
void writeComparison(const Path& path, const SavedComparison& comparison);

} // namespace texelview
