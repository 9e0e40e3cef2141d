#pragma once

#include "core/sources/reading.h"
#include "core/view/view_state.h"

namespace texelview {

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
        if (!sides[index].isResult && image.originalLook)
            image.look = image.originalLook;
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

// The "view" of a saved comparison. Its paths are relative to `folder`.

ViewState viewIn(const io::Json& json, const Path& folder);
/// What version 1 cannot say is only there if it is used.
io::JsonFields viewFields(const ViewState& view, const Path& folder);
int leastVersionFor(const ViewState& view);

// An image's "look" and "overlay".
ValueSettings lookIn(const io::Json& json);
QString lookLine(const ValueSettings& look);
OverlayStyle overlayIn(const io::Json& json);
QString overlayLine(const OverlayStyle& style);
/// Up to version 3, the view's "values" gave one look to all, and a range to A and to the rest.
void takeSharedLook(const io::Json& values, SavedComparison& comparison);

} // namespace texelview
