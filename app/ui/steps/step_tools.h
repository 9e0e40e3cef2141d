#pragma once

#include "ui/steps/crop_tool.h"
#include "ui/viewport/pointer_tool.h"
#include "ui/widgets/notice_bar.h"

namespace texelview {

/// The ways to set a step of the current image on the image itself.
class StepTools : public QObject {
    Q_OBJECT

public:
    StepTools(ImageSet& images, ViewModel& viewModel, ImageView& view, NoticeBar& notices);

    CropTool& cropTool() const { return *crop_; }
    /// Around that step; at the end of the steps, anew; and without one, as the result is framed now.
    void crop(std::optional<int> index = {});
    void straighten();
    void pickGrey(int index);
    void finish();
    void cancel();

private:
    /// Asks for a gesture, with an instruction that stays until it is made.
    void ask(const QString& instruction, PointerTool::Gesture gesture, const PointerTool::Receiver& receiver);

    ImageSet& images_;
    ViewModel& viewModel_;
    NoticeBar& notices_;
    CropTool* crop_;
    PointerTool* pointer_;
};

} // namespace texelview
