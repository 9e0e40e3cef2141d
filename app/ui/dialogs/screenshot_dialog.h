#pragma once

#include "ui/widgets/dialog.h"

#include <QImage>

class QCheckBox;
class QComboBox;

namespace texelview {

class PictureView;

struct ComparisonOptions {
    bool labels = true;
    bool metrics = true;
};

/// Chooses between the view as it is on screen and with every image whole, with a preview.
class ScreenshotDialog : public Dialog {
    Q_OBJECT

public:
    /// Gives work for any thread, which draws the whole view.
    using WholeView = std::function<std::function<QImage()>(ComparisonOptions)>;

    ScreenshotDialog(QWidget* parent, QImage screen, QRect contents, WholeView whole, bool isWhole,
                     bool hasMetrics);

    bool isWhole() const;
    ComparisonOptions options() const;
    QImage onScreen() const;
    /// It was accepted for the clipboard instead of for a file.
    bool copies() const { return copies_; }

private:
    void refresh();

    QImage screen_;
    QRect contents_;
    WholeView whole_;
    QComboBox* scope_;
    QCheckBox* trim_;
    QCheckBox* labels_;
    QCheckBox* metrics_;
    PictureView* picture_;
    bool copies_ = false;
};

} // namespace texelview
