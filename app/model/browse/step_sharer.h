#pragma once

#include "model/browse/browser.h"

namespace texelview {

/// Gives the steps of the image being edited to every other in its folder, as their own.
class StepSharer : public Activity {
    Q_OBJECT

public:
    StepSharer(ImageSet& images, const Browser& browser, Notifier& notifier);

    bool canApply() const;
    void applyToAll();

private:
    using Recipes = std::map<Path, io::Recipe>;

    void give(const SharedSteps& shared, const std::map<Path, texel::Size>& sizes);

    ImageSet& images_;
    const Browser& browser_;
    Notifier& notifier_;
    /// What each file got from here last time, which the next time replaces.
    Recipes given_;
    JobQueue job_;
};

} // namespace texelview
