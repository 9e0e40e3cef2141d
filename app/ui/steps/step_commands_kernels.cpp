#include "io/files/atomic_file.h"
#include "io/recipes/kernel_files.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/steps/step_commands.h"
#include "ui/steps/step_tools.h"

#include <QCursor>
#include <QFile>

namespace texelview {

// The part of StepCommands that starts a kernel of the user's own.

void StepCommands::fillKernelMenu(CommandMenu& menu) {
    const std::tuple<QString, QString, std::vector<double>> examples[]{
        {"copy", tr("A copy, through surfaces"), {}},
        {"gain", tr("A gain"), {2}},
        {"transform", tr("Scaling and rotation, by the texture unit"), {30, 0.5}},
        {"neighbours", tr("A sum of neighbours"), {2}},
        {"gaussian", tr("A Gaussian, in shared and constant memory"), {}}};
    for (const auto& [name, label, p] : examples)
        menu.add("newKernel-" + name, label + "…", "",
                 [this, example = name, start = p] { newKernel(example, start); })
            .enabledIf([this] { return images_.canEdit(); })
            .alsoCalled(tr("New kernel, CUDA"));
    newKernels_ = &menu;
}

bool StepCommands::wantsExistingKernel() const {
    QMenu menu(&parent_);
    menu.addAction(tr("New kernel, from an example:"))->setEnabled(false);
    menu.addActions(newKernels_->actions());
    menu.addSeparator();
    const QAction* existing = menu.addAction(tr("A &file of your own…"));
    return menu.exec(QCursor::pos()) == existing;
}

void StepCommands::newKernel(const QString& example, const std::vector<double>& p) {
    const QPointer<Document> target = &document();
    const Path suggestion = nameBeside(target->path(), {}).folder() / (example + ".cu");
    const Path path = askWhereToSave(&parent_, tr("New kernel"), suggestion, tr("CUDA kernels (*.cu)"),
                                     [this](const Path& file) {
                                         images_.checkNotRead(file);
                                         return true;
                                     });
    QFile text(":/kernels/" + example + ".cu");
    if (path.isEmpty() || !text.open(QIODevice::ReadOnly))
        return;
    io::writeFile(path, text.readAll(), true);
    io::allowKernel(path);
    texel::Step step = makeStep(texel::stepKindNamed("cuda"), p);
    step.setFile(path.bytes());
    tools_->finish();
    opener_.readStepFile(step, [=, this](const texel::Step& loaded) {
        if (!target)
            return;
        target->steps().add(loaded);
        emit stepAdded();
        notifier_.post(tr("Edit %1 in any editor. Each save shows here.").arg(path.shown()),
                       Severity::Information);
    });
}

} // namespace texelview
