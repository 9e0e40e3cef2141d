#include "ui/steps/step_commands.h"

#include "io/recipes/step_text.h"
#include "model/batch/export.h"
#include "model/document/step_edits.h"
#include "ui/dialogs/batch_dialog.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/shell/translation.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

namespace texelview {

using namespace texel;

StepCommands::StepCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                           ImageView& view, NoticeBar& notices, ProcessSettings settings)
    : images_(images), notifier_(notifier), opener_(opener), parent_(view), notices_(notices),
      settings_(std::move(settings)), tools_(new StepTools(images, viewModel, view)) {
    connect(tools_, &StepTools::finished, &notices, &QWidget::hide);
}

void StepCommands::fill(QMenu* menu, Commands& commands) {
    const auto hasImage = [this] { return images_.canEdit(); };
    const auto hasSteps = [=, this] { return hasImage() && !document().steps().steps().empty(); };
    commands.add(menu, "undo", tr("&Undo"), "Ctrl+Z", [this] { document().steps().undo(); })
        .icon("undo")
        .enabledIf([=, this] { return hasImage() && document().steps().canUndo(); });
    commands.add(menu, "redo", tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", [this] { document().steps().redo(); })
        .icon("redo")
        .enabledIf([=, this] { return hasImage() && document().steps().canRedo(); });
    menu->addSeparator();

    addMenu_ = menu->addMenu(tr("&Add"));
    addMenu_->setToolTipsVisible(true);
    std::multimap<StepGroup, const StepInfo*> byGroup;
    for (const StepInfo& info : stepCatalog())
        byGroup.emplace(info.group, &info);
    for (const auto& [group, info] : byGroup) {
        if (byGroup.lower_bound(group)->second == info)
            addMenu_->addSeparator();
        commands
            .add(addMenu_, "add-" + io::text(info->name),
                 engineWords(info->label) + (io::takesFile(*info) ? "…" : ""), io::text(info->shortcut),
                 [this, kind = info->kind] { add(kind); })
            .enabledIf(hasImage)
            .action()
            ->setToolTip(engineWords(info->help));
    }
    commands.add(menu, "straighten", tr("S&traighten"), "H", [this] { straighten(); }).enabledIf(hasImage);
    commands
        .add(menu, "clearSteps", tr("Remove a&ll"), "Ctrl+Shift+Del", [this] { document().steps().set({}); })
        .enabledIf(hasSteps);
    menu->addSeparator();

    commands
        .add(menu, "loadRecipe", tr("&Open a recipe…"), "Ctrl+Alt+O",
             [this] {
                 if (const QString path = QFileDialog::getOpenFileName(&parent_, tr("Open a recipe"), {},
                                                                       tr("Recipes (*.json);;All files (*)"));
                     !path.isEmpty())
                     opener_.applyRecipe(path);
             })
        .enabledIf(hasImage);
    commands.add(menu, "saveRecipe", tr("&Save as a recipe…"), "Ctrl+Alt+S", [this] { askToSaveRecipe(); })
        .enabledIf(hasSteps);
    commands
        .add(menu, "copyCommand", tr("&Copy as command line"), "Ctrl+Shift+C", [this] { copyCommandLine(); })
        .enabledIf(hasImage);
    commands
        .add(menu, "batch", tr("Run on &many files…"), "Ctrl+Shift+B",
             [this] {
                 ProcessSettings settings = settings_;
                 settings.recipe = document().steps().recipe();
                 settings.read.asData = document().image().asData;
                 BatchDialog(parent_.window(), settings, document().path().folder(), images_.filesRead())
                     .exec();
             })
        .enabledIf(hasImage);
}

void StepCommands::add(StepKind kind) {
    StepStack& stack = document().steps();
    const int index = int(stack.steps().size());
    const Size source = document().image().file.info.size;
    const Step step = stepToStartWith(kind, sizeBefore(source, stack.steps(), index).value_or(source));
    if (io::takesFile(describe(kind)))
        return withFile(step, [](StepStack& steps, const Step& loaded) { steps.add(loaded); });
    tools_->finish();
    stack.add(step);
    if (describe(kind).tool == ImageTool::Rectangle && index < std::ssize(stack.steps()))
        startCropping(index, true);
}

void StepCommands::withFile(Step step, const std::function<void(StepStack&, const Step&)>& use) {
    const QPointer<Document> target = &document();
    const QString path = QFileDialog::getOpenFileName(
        &parent_, engineWords(describe(step.kind).label),
        (step.file.empty() ? target->path() : step.file).absolute().folder().stored(),
        describe(step.kind).syntax == Syntax::TableFile ? tr("Colour tables (*.cube);;All files (*)")
                                                        : imageFilter());
    if (path.isEmpty())
        return;
    step = makeStep(step.kind, step.values);
    step.file = path.toStdString();
    opener_.readStepFile(step, [=](const Step& loaded) {
        if (target)
            use(target->steps(), loaded);
    });
}

void StepCommands::askForStepFile(int index) {
    withFile(document().steps().steps().at(index), [index](StepStack& steps, const Step& loaded) {
        if (index < std::ssize(steps.steps()) && steps.steps()[index].kind == loaded.kind)
            steps.replace(index, loaded);
    });
}

void StepCommands::startCropping(int index, bool isNew) {
    tools_->startCropping(index, isNew);
    notices_.post(tr("Drag, or use the arrows and Shift. Enter keeps, Esc cancels."), Severity::Information);
    notices_.keepLow();
    notices_.offer(tr("Done"), [this] { tools_->finish(); });
}

void StepCommands::straighten() {
    tools_->startStraightening();
    notices_.post(tr("Drag along a line that should be level or upright."), Severity::Information);
    notices_.keepLow();
    notices_.offer(tr("Cancel"), [this] { tools_->finish(); });
}

void StepCommands::askToSaveRecipe() {
    const io::Recipe recipe = document().steps().recipe();
    const Path path = askWhereToSave(&parent_, tr("Save as a recipe"),
                                     nameBeside(document().path(), "-recipe.json"), tr("Recipes (*.json)"));
    if (path.isEmpty())
        return;
    try {
        images_.checkNotRead(path);
        io::writeRecipe(path, recipe, true);
        emit recipeSaved(recipe);
        notifier_.post(tr("Saved %1").arg(path.shown()), Severity::Information);
    } catch (const std::exception&) {
        notifier_.handle(std::current_exception());
    }
}

void StepCommands::copyCommandLine() {
    const LoadedImage& image = document().image();
    QStringList options{
        "-o", nameBeside(image.path, "-result." + losslessExtension(image.file.image.format())).stored()};
    if (image.frame != 1)
        options << "--frame" << QString::number(image.frame);
    if (!image.layer.isEmpty())
        options << "--layer" << image.layer;
    if (image.asData)
        options << "--data";
    if (!image.file.info.isData && image.file.info.channelNames.join("").remove('A') != "RGB")
        options << "--channels"
                << "keep";
    QApplication::clipboard()->setText(io::commandLineFor(
        document().steps().recipe(), image.path.isEmpty() ? "IMAGE" : image.path, options));
    notifier_.post(tr("The command is on the clipboard."), Severity::Information);
}

} // namespace texelview
