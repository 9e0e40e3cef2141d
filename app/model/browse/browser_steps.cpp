#include "model/browse/browser.h"

#include <QCoreApplication>

namespace texelview {

// The part of Browser that decides which images the steps belong to.

bool Browser::isSequence() const {
    // Cameras number their photographs too.
    const auto isCamera = [](const auto& field) {
        return field.first == QCoreApplication::translate("Exif", "Camera");
    };
    return hasFrameFiles_ && images_.current() &&
           std::ranges::none_of(images_.current()->image().metadata.fields, isCamera);
}

void Browser::noteOpening(const Paths& paths, bool keepsOthers, bool bringsSteps) {
    if (!keepsOthers) {
        wholeFolders_.clear();
        carriesSteps_ = bringsSteps ? std::optional(true) : std::nullopt;
    }
    for (const Path& path : paths)
        if (path.isFolder())
            wholeFolders_ << (path / "image").absolute().folder();
}

void Browser::setCarriesSteps(bool carries) {
    if (carries && !isSequence() && !walksSeveral())
        images_.leaveCopyOfSteps();
    if (!carriesSteps_ && !isSequence() && !walksSeveral())
        carriesPhotoSteps = carries;
    else
        carriesSteps_ = carries;
    emit carryingChanged();
}

SharedSteps Browser::sharedStepsOf(const Document& document) const {
    if (carried_ && carried_->second == document.steps().recipe())
        return {carried_->first.recipe, carried_->first.setOn, carriesSteps()};
    return {document.steps().recipe(), document.image().info.size, carriesSteps()};
}

void Browser::carryStepsTo(Document& document, const Frame& image) {
    const SharedSteps shared = sharedStepsOf(document);
    const bool wasReadable = document.isReadable();
    const bool wasCarried = carried_ && carried_->second == document.steps().recipe();
    document.setImage(image);
    // Folders that are compared get the very steps that their ranking runs.
    if (!shared.dependOnSize() || walksSeveral() || (!wasReadable && !wasCarried))
        return;
    StepStack::History history = document.steps().history();
    if (document.isReadable())
        history.recipes[history.position] = shared.after({}, image.info.size);
    carried_ = {shared, history.now()};
    if (history.now() != document.steps().recipe())
        document.steps().exchange(history);
}

} // namespace texelview
