#include "model/document/image_set.h"

#include <algorithm>

namespace texelview {

// The part of ImageSet that tells pictures from what lies over them.

bool ImageSet::isOverlay(const Document* document) const {
    return document && document->overlay() &&
           std::ranges::any_of(documents_, [](const auto& each) { return !each->overlay(); });
}

std::vector<Document*> ImageSet::pictures() const {
    std::vector<Document*> some = all();
    std::erase_if(some, [this](const Document* each) { return isOverlay(each); });
    return some;
}

std::vector<Document*> ImageSet::overlays() const {
    std::vector<Document*> some = all();
    std::erase_if(some, [this](const Document* each) { return !isOverlay(each); });
    return some;
}

void ImageSet::setOverlay(Document& document, const std::optional<OverlayStyle>& style) {
    if (style.has_value() == document.overlay().has_value())
        return document.setOverlay(style);
    const Document* currentBefore = current_;
    const auto sidesBefore = sides_;
    // Nobody may see it as an overlay while it is still a side.
    document.blockSignals(true);
    document.setOverlay(style);
    document.blockSignals(false);
    if (sides_[0].document == sides_[1].document || isOverlay(sides_[0].document) ||
        isOverlay(sides_[1].document))
        chooseSides();
    current_ = currentPicture();
    announceList(currentBefore, sidesBefore);
}

std::vector<Overlay> ImageSet::overlaysOn(const Document& document) const {
    std::vector<Overlay> some;
    for (Document* each : overlays()) {
        const OverlayStyle& style = *each->overlay();
        const bool isMeant =
            style.target.isEmpty() || style.target == document.name() || style.target == document.label();
        if (style.isShown && isMeant && each->isReadable())
            some.push_back({ImageVersion{each}.subjectOn(engine_),
                            each->label().isEmpty() ? each->name() : each->label(), style, each->look()});
    }
    return some;
}

} // namespace texelview
