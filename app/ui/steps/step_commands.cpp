#include "ui/steps/step_commands.h"
#include "core/stacks/projection.h"
#include "core/steps/linked_image.h"
#include "io/recipes/kernel_files.h"
#include <QCursor>

#include "core/steps/families.h"
#include "core/steps/step_edits.h"
#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/steps/step_picker.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

namespace texelview {

using namespace texel;

StepCommands::StepCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener,
                           ImageView& view, NoticeBar& notices)
    : images_(images), notifier_(notifier), opener_(opener), parent_(view), viewModel_(viewModel),
      tools_(new StepTools(images, viewModel, view, notices)) {}

void StepCommands::fill(CommandMenu& menu) {
    const auto canEdit = [this] { return images_.canEdit(); };
    const auto hasSteps = [=, this] { return canEdit() && !document().steps().steps().empty(); };
    menu.add("undo", tr("&Undo"), "Ctrl+Z", [this] { document().steps().undo(); })
        .icon("undo")
        .enabledIf([=, this] { return canEdit() && document().steps().canUndo(); });
    menu.add("redo", tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", [this] { document().steps().redo(); })
        .icon("redo")
        .enabledIf([=, this] { return canEdit() && document().steps().canRedo(); });
    menu.addSeparator();

    std::map<StepGroup, CommandMenu*> groups;
    for (const StepGroup group :
         {StepGroup::Geometry, StepGroup::Color, StepGroup::Filter, StepGroup::SecondImage, StepGroup::Other})
        (groups[group] = &menu.addSubmenu(titleOf(group)))->setToolTipsVisible(true);
    addActions_.resize(std::ssize(stepCatalog()));
    std::vector<StepKind> kinds = everydaySteps();
    for (const StepInfo& info : stepCatalog())
        if (std::ranges::count(kinds, info.kind) == 0)
            kinds.push_back(info.kind);
    for (const StepKind kind : kinds) {
        const StepInfo& info = describe(kind);
        const StepKind head = familyOf(kind)[0];
        const QString name =
            engineWords(describe(head).label) + (kind == head ? QString() : ' ' + wayOf(kind));
        const auto command =
            groups[info.group]->add("add-" + io::text(info.name), name + (info.needsFile() ? "…" : ""),
                                    io::text(info.shortcut), [this, kind] { add(kind); });
        command.enabledIf(canEdit).alsoCalled(engineWords(info.label) + ", " + engineWords(info.otherNames));
        command.action->setToolTip(engineWords(info.help));
        if (kind != head)
            command.unlisted();
        addActions_[int(kind)] = command.action;
    }
    fillKernelMenu(menu.addSubmenu(tr("New &kernel")));
    menu.addSeparator();
    menu.add("cropTool", tr("Crop and strai&ghten"), "Shift+C",
             [this] { tools_->cropTool().framing() ? tools_->finish() : tools_->crop(); })
        .icon("crop")
        .shortly(tr("Crop"))
        .enabledIf(canEdit)
        .checkedIf([this] { return tools_->cropTool().framing().has_value(); });

    menu.add("straighten", tr("S&traighten along a horizon"), "H", [this] { tools_->straighten(); })
        .enabledIf(canEdit);
    menu.add("keepExposure", tr("Make the view's e&xposure a step"), "",
             [this] {
                 document().steps().add(makeStep("exposure", {{"stops", viewModel_.state().exposure}}));
                 viewModel_.set(&ViewState::exposure, 0.0);
             })
        .enabledIf([=, this] { return canEdit() && viewModel_.state().exposure != 0; })
        .unlisted();
    menu.add("clearSteps", tr("Remove a&ll"), "Ctrl+Shift+Del", [this] { document().steps().set({}); })
        .enabledIf(hasSteps);
}

void StepCommands::fillRecipeMenu(CommandMenu& menu) {
    const auto canEdit = [this] { return images_.canEdit(); };
    menu.add("loadRecipe", tr("&Open a recipe…"), "Ctrl+Alt+O",
             [this] {
                 if (const QString path = QFileDialog::getOpenFileName(&parent_, tr("Open a recipe"), {},
                                                                       tr("Recipes (*.json);;All files (*)"));
                     !path.isEmpty())
                     opener_.applyRecipe(path);
             })
        .enabledIf(canEdit);
    menu.add("saveRecipe", tr("&Save as a recipe…"), "Ctrl+Alt+S", [this] { askToSaveRecipe(); })
        .enabledIf([=, this] { return canEdit() && !document().steps().steps().empty(); });
    menu.add("copyCommand", tr("&Copy as command line"), "Ctrl+Shift+C", [this] { copyCommandLine(); })
        .enabledIf(canEdit);
}

void StepCommands::add(StepKind kind) {
    StepStack& stack = document().steps();
    const int index = int(stack.steps().size());
    const Size source = document().image().info.size;
    const Step step = stepToStartWith(kind, sizeBefore(source, stack.steps(), index).value_or(source));
    if (io::isUserKernel(step) && !wantsExistingKernel())
        return;
    if (describe(kind).needsFile())
        return withFile(step, [this](StepStack& steps, const Step& loaded) {
            steps.add(loaded);
            emit stepAdded();
        });
    tools_->finish();
    if (describe(kind).tool == ImageTool::Rectangle)
        return tools_->crop(index);
    stack.add(step);
    emit stepAdded();
}

void StepCommands::withFile(Step step, const std::function<void(StepStack&, const Step&)>& use) {
    const QPointer<Document> target = &document();
    const auto load = [=, this](Step chosen, const Path& file) {
        chosen.setFile(file.bytes());
        if (io::isUserKernel(chosen))
            io::allowKernel(file);
        opener_.readStepFile(chosen, [=](const Step& loaded) {
            if (target)
                use(target->steps(), loaded);
        });
    };
    if (describe(step.kind).has(ParameterType::ImageFile)) {
        const std::optional<Frame> open = askForOpenImage();
        if (!open || !target)
            return;
        if (!open->path.isEmpty())
            return load(step, open->path);
        if (open->source) {
            step.setFile(open->source->name().toStdString());
            step.image = std::make_shared<const LinkedImage>(*open);
            return use(target->steps(), step);
        }
    }
    const QString path = QFileDialog::getOpenFileName(
        &parent_, engineWords(describe(step.kind).label),
        (step.file().empty() ? target->path() : step.file()).absolute().folder().stored(),
        describe(step.kind).has(ParameterType::TableFile) ? tr("Colour tables (*.cube);;All files (*)")
        : io::isUserKernel(step)                          ? tr("CUDA kernels (*.cu);;All files (*)")
        : io::usesProfile(step)                           ? tr("Profiles (*.icc *.icm);;All files (*)")
                                                          : imageFilter());
    if (!path.isEmpty())
        load(step, path.toStdString());
}

std::optional<Frame> StepCommands::askForOpenImage() const {
    QMenu menu(&parent_);
    std::map<const QAction*, Frame> choices;
    for (const Document* other : images_.all())
        if (other->isReadable() && other->image().source != document().image().source)
            choices[menu.addAction(other->name().replace('&', "&&"))] = other->image();
    if (choices.empty())
        return Frame{};
    menu.addSeparator();
    menu.addAction(tr("A &file…"));
    const QAction* chosen = menu.exec(QCursor::pos());
    return chosen ? std::optional(choices[chosen]) : std::nullopt;
}

void StepCommands::askForStepFile(int index) {
    withFile(document().steps().steps().at(index), [index](StepStack& steps, const Step& loaded) {
        if (index < std::ssize(steps.steps()) && steps.steps()[index].kind == loaded.kind)
            steps.replace(index, loaded);
    });
}

void StepCommands::askToSaveRecipe() {
    const io::Recipe recipe = document().steps().recipe();
    const Path path =
        askWhereToSave(&parent_, tr("Save as a recipe"), nameBeside(document().path(), "-recipe.json"),
                       tr("Recipes (*.json)"), [this](const Path& target) {
                           images_.checkNotRead(target);
                           return true;
                       });
    if (path.isEmpty())
        return;

    io::writeRecipe(path, recipe, true);
    emit recipeSaved(recipe);
    notifier_.post(tr("Saved %1").arg(path.shown()), Severity::Information);
}

void StepCommands::copyCommandLine() {
    const Frame& image = document().image();
    QStringList options{
        "-o", nameBeside(image.path, "-result." + io::losslessExtension(image.info.pixelFormat)).stored()};
    if (image.part.raw)
        options << "--yuv" << image.part.raw->text();
    if (!image.part.axes.isEmpty())
        options << "--axes" << image.part.axes;
    if (image.info.frameCount > 1 && !projects(document().steps().recipe()))
        options << "--frame" << QString::number(image.part.frame);
    if (image.info.layers.size() > 1)
        options << "--layer" << image.info.layer;
    if (image.part.takenAs != io::TakenAs::ByFile)
        options << (image.part.takenAs == io::TakenAs::Data ? "--data" : "--picture");
    if (!image.info.pixelFormat.isData() && image.info.channelNames.join("").remove('A') != "RGB")
        options << "--channels"
                << "keep";
    QApplication::clipboard()->setText(io::commandLineFor(
        document().steps().recipe(), image.path.isEmpty() ? "IMAGE" : image.path, options));
    notifier_.post(tr("The command is on the clipboard."), Severity::Information);
}

} // namespace texelview
