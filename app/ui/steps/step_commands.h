#pragma once

#include "model/batch/batch.h"
#include "model/document/image_set.h"
#include "model/session/notifier.h"
#include "model/sources/opener.h"
#include "model/view/view_model.h"
#include "ui/shell/commands.h"
#include "ui/steps/step_tools.h"
#include "ui/widgets/notice_bar.h"

namespace texelview {

/// The Steps menu: adding steps, their files, recipes and batches.
class StepCommands : public QObject {
    Q_OBJECT

public:
    StepCommands(ImageSet& images, ViewModel& viewModel, Notifier& notifier, Opener& opener, ImageView& view,
                 NoticeBar& notices, ProcessSettings settings);

    void fill(QMenu* menu, Commands& commands);
    QMenu* addMenu() const { return addMenu_; }

    /// For the step at `index` of the current image.
    void askForStepFile(int index);
    void cropOnImage(int index) { startCropping(index, false); }
    void straighten();
    void cancelTool() { tools_->cancel(); }

signals:
    void recipeSaved(const texelview::io::Recipe& recipe);

private:
    void startCropping(int index, bool isNew);
    Document& document() const { return *images_.current(); }
    void add(texel::StepKind kind);
    /// Reads the file in the background, and hands the step to `use` if its image is still open.
    void withFile(texel::Step step, const std::function<void(StepStack&, const texel::Step&)>& use);
    void askToSaveRecipe();
    void copyCommandLine();

    ImageSet& images_;
    Notifier& notifier_;
    Opener& opener_;
    QWidget& parent_;
    NoticeBar& notices_;
    ProcessSettings settings_;
    StepTools* tools_;
    QMenu* addMenu_ = nullptr;
};

} // namespace texelview
