#include "model/session/snapshot.h"

namespace texelview {

SavedComparison snapshotOf(const ImageSet& images, const ViewState& view) {
    SavedComparison saved{.current = images.indexOf(images.current()), .view = view};
    saved.view.marker.reset();
    saved.view.margin = 0;
    for (const auto& [path, recipe] : images.parkedSteps())
        saved.parked.push_back({path, recipe});
    for (const Document* document : images.all())
        saved.images.push_back({document->path(),
                                document->steps().recipe(),
                                document->image().frame,
                                document->image().layer,
                                {},
                                document->image().asData,
                                document->label()});
    for (const int i : {0, 1})
        saved.sides[i] = {images.indexOf(images.side(i).document), images.side(i).isResult};
    return saved;
}

} // namespace texelview
