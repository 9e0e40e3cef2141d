#include "core/figure/panes.h"

#include "base/messages.h"
#include "core/pairing/names.h"
#include "core/steps/variants.h"

namespace texelview {

std::vector<ImageRequest> panesOf(const SavedComparison& saved) {
    std::vector panes{saved.side(0)};
    const auto [reference, isResult] = saved.sides[0];
    const bool isOriginal = !isResult && saved.images[reference].recipe.hasActiveSteps();
    if (isOriginal)
        panes[0].label = saved.view.figure.referenceLabel;
    for (int i = 0; i < std::ssize(saved.images); ++i) {
        if ((i == reference && !isOriginal) || saved.images[i].overlay)
            continue;
        const ImageRequest& image = saved.images[i];
        if (addsOriginal(saved.images, i, panes[0]))
            panes.push_back({image.path,
                             {},
                             image.part,
                             image.source,
                             {},
                             image.originalLook ? image.originalLook : image.look});
        panes.push_back(image);
    }
    return panes;
}

bool addsOriginal(const std::vector<ImageRequest>& images, int index, const ImageRequest& reference) {
    const ImageRequest& image = images[index];
    if (reference.recipe.hasActiveSteps() || reference.readsSameAs(image))
        return false;
    for (int i = 0; i < std::ssize(images); ++i)
        if (images[i].readsSameAs(image) && (i < index || !images[i].recipe.hasActiveSteps()))
            return false;
    return true;
}

QStringList labelsOf(const std::vector<ImageRequest>& panes) {
    Paths files;
    for (const ImageRequest& pane : panes)
        if (!pane.path.isEmpty())
            files << pane.path.absolute();
    const auto nameOf = [&](const ImageRequest& pane) {
        return pane.path.isEmpty() ? pane.shownName() : methodAmong(pane.path.absolute(), files);
    };
    QStringList labels;
    for (const ImageRequest& pane : panes) {
        std::vector<io::Recipe> variants{pane.recipe};
        bool othersHaveSteps = false;
        bool stepsDiffer = false;
        for (const ImageRequest& other : panes) {
            if (&other != &pane && other.readsSameAs(pane))
                variants.push_back(other.recipe);
            othersHaveSteps |= !other.readsSameAs(pane) && other.recipe.hasActiveSteps();
            stepsDiffer |= other.recipe != pane.recipe;
        }
        if (!pane.label.isEmpty())
            labels << pane.label;
        else if (stepsDiffer && pane.recipe.hasActiveSteps())
            labels << (othersHaveSteps ? nameOf(pane) + ", " : QString()) + distinctionsOf(variants)[0];
        else
            labels << (stepsDiffer && variants.size() == panes.size() ? Text::tr("Original") : nameOf(pane));
    }
    return labels;
}

} // namespace texelview
