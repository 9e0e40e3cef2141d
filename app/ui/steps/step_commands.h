#pragma once

#include "model/files/opener.h"
#include "ui/steps/step_tools.h"
#include "ui/widgets/commands.h"

namespace texelview {

/// The Steps menu: adding steps, their files, and recipes.
class StepCommands : public QObject {
    Q_OBJECT

public:
    StepCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener, ImageView& view,
                 NoticeBar& notices);

    void fill(CommandMenu& menu);
    void fillRecipeMenu(CommandMenu& menu);
    /// Indexed by StepKind.
    const QList<QAction*>& addActions() const { return addActions_; }
    StepTools& tools() const { return *tools_; }

    /// For the step at `index` of the current image.
    void askForStepFile(int index);

signals:
    /// At the end of the steps of the image being edited.
    void stepAdded();
    void recipeSaved(const texelview::io::Recipe& recipe);

private:
    Document& document() const { return *images_.current(); }
    void add(texel::StepKind kind);
    /// Reads the file in the background, and hands the step to `use` if its image is still open.
    void withFile(texel::Step step, const std::function<void(StepStack&, const texel::Step&)>& use);
    /// An empty frame where a file is wanted, or nothing else is open; none if the user gives up.
    std::optional<Frame> askForOpenImage() const;
    void fillKernelMenu(CommandMenu& menu);
    /// Writes an example where the user says, and adds its step.
    void newKernel(const QString& example, const std::vector<double>& p);
    /// False if the user starts a new one instead, or gives up.
    bool wantsExistingKernel() const;
    void askToSaveRecipe();
    void copyCommandLine();

    ImageSet& images_;
    Notifier& notifier_;
    Opener& opener_;
    QWidget& parent_;
    ViewModel& viewModel_;
    StepTools* tools_;
    QList<QAction*> addActions_;
    QMenu* newKernels_ = nullptr;
};

} // namespace texelview
