#include "model/browse/step_sharer.h"

#include "core/steps/step_plan.h"

namespace texelview {

StepSharer::StepSharer(ImageSet& images, const Browser& browser, Notifier& notifier)
    : images_(images), browser_(browser), notifier_(notifier) {
    include({&job_});
    connect(&job_, &JobQueue::failed, &notifier, &Notifier::handle);
    connect(&images, &ImageSet::kernelRenewed, this, [this](const io::KernelFile& kernel) {
        for (auto& [path, recipe] : given_)
            kernel.renew(recipe);
    });
}

bool StepSharer::canApply() const {
    return images_.canEdit() && !images_.current()->steps().steps().empty() && browser_.paths().size() > 1 &&
           !browser_.carriesSteps();
}

void StepSharer::applyToAll() {
    const SharedSteps shared = browser_.sharedStepsOf(*images_.current());
    Paths others = browser_.paths();
    others.removeAll(images_.current()->path());
    job_.add([this, shared, others, own = images_.stepsByFile()](const JobContext& context) {
        std::map<Path, texel::Size> sizes;
        for (const Path& path : others) {
            const bool needsSize =
                (shared.dependOnSize() || own.contains(path)) && !context.stop.stop_requested();
            sizes[path] = needsSize ? sizeOfFile(path, {}).value_or(shared.setOn) : shared.setOn;
        }
        context.deliver([this, shared, sizes] { give(shared, sizes); });
    });
}

void StepSharer::give(const SharedSteps& shared, const std::map<Path, texel::Size>& sizes) {
    Recipes all = images_.stepsByFile();
    const Recipes givenBefore = given_;
    Recipes before;
    Recipes after;
    int ownFramings = 0;
    for (const auto& [path, size] : sizes) {
        const io::Recipe& own = before[path] = all[path];
        const io::Recipe kept = SharedSteps{}.mergedInto(own, given_[path], size);
        after[path] = shared.mergedInto(own, given_[path], size);
        given_[path] = after[path];
        std::erase_if(given_[path].steps, [&](const texel::Step& step) {
            return io::setsFraming(step) ? std::ranges::count(kept.steps, step) > 0
                                         : std::ranges::count(shared.recipe.steps, step) == 0;
        });
        ownFramings += !io::framingStepsOf(kept).empty();
    }
    images_.giveSteps(after);
    QString text = tr("All %1 images of the folder have these steps now.").arg(sizes.size() + 1);
    if (ownFramings > 0)
        text += ' ' + tr("Those with a crop or a turn of their own keep it: %1.").arg(ownFramings);
    notifier_.post(text, Severity::Information);
    notifier_.offer(tr("Undo"), [this, before, givenBefore] {
        given_ = givenBefore;
        images_.giveSteps(before);
    });
}

} // namespace texelview
