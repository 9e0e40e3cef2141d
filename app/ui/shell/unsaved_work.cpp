#include "ui/shell/unsaved_work.h"

#include "base/messages.h"

#include <QStandardPaths>

namespace texelview {

UnsavedWork::UnsavedWork(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                         NoticeBar& notices)
    : images_(images), notifier_(notifier), notices_(notices),
      recovery_(images, viewModel, notifier,
                QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) +
                    "/texelview/unsaved") {
    connect(&recovery_, &Recovery::workClosed, this, [this] {
        if (notices_.isHidden())
            offerLatest(tr("Unsaved work was closed: %1."));
    });
    // After the recovery has seen what was closed.
    connect(&opener, &Opener::opened, this, &UnsavedWork::offerEarlierSteps, Qt::QueuedConnection);
}

void UnsavedWork::fill(CommandMenu& menu) {
    menu.add("restoreSteps", tr("The &latest"), "", [this] { restoreLatest(); }).enabledIf([this] {
        return recovery_.hasLeftOver();
    });
    menu.addSeparator();
    connect(&menu, &QMenu::aboutToShow, this, [this, &menu, own = menu.actions().size()] {
        constexpr int mostListed = 12;
        qDeleteAll(menu.actions().mid(own));
        for (const auto& [closed, names, work] : recovery_.earlier()) {
            const QString text = QLocale().toString(closed, QLocale::ShortFormat) + "   " + firstFewOf(names);
            if (menu.actions().size() < own + mostListed)
                menu.addAction(menu.fontMetrics().elidedText(text, Qt::ElideRight, 500).replace('&', "&&"),
                               this, [this, chosen = work] { emit restoreWanted(chosen); });
        }
    });
}

void UnsavedWork::offerFromLastTime() {
    if (notices_.isHidden() && recovery_.takeOffer())
        offerLatest(tr("There is unsaved work from last time: %1."));
}

void UnsavedWork::offerLatest(const QString& message) {
    offer_ = message.arg(firstFewOf(recovery_.leftOverNames()));
    notices_.post(offer_, Severity::Information);
    notices_.offer(tr("Bring it back"), [this] { restoreLatest(); });
}

void UnsavedWork::restoreLatest() {
    notices_.hide();
    if (recovery_.hasLeftOver())
        emit restoreWanted(recovery_.leftOver());
}

void UnsavedWork::offerEarlierSteps() {
    if (images_.count() != 1 || images_.current()->path().isEmpty() || !images_.stepsByFile().empty())
        return;
    const Path folder = images_.current()->path().folder();
    const bool offersLatest = !notices_.isHidden() && notices_.accessibleName() == offer_;
    if (offersLatest ? recovery_.leftOver().images.at(0).path.folder() == folder : !notices_.isHidden())
        return;
    const std::map<Path, io::Recipe> recipes = recovery_.earlierStepsIn(folder);
    if (recipes.empty())
        return;
    QStringList names;
    for (const auto& [path, recipe] : recipes)
        names << path.name().shown();
    notices_.post(tr("You have edited images of this folder before: %1.").arg(firstFewOf(names)),
                  Severity::Information);
    notices_.offer(tr("Bring the steps back"), [this, recipes] {
        loading_.add([this, loaded = recipes](const JobContext& context) mutable {
            QStringList failures;
            for (auto& [path, recipe] : loaded)
                recipe = withStepFiles(recipe, failures);
            failures.removeDuplicates();
            context.deliver([this, loaded, failures] {
                emit stepsGiven();
                images_.giveSteps(loaded);
                if (!failures.isEmpty())
                    notifier_.post(failures.join("; "), Severity::Error);
            });
        });
    });
}

} // namespace texelview
