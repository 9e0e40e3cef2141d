#pragma once

#include "core/figure/figure.h"
#include "model/view/stage.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/picture_view.h"

#include <QComboBox>
#include <QPointF>
#include <QPushButton>

namespace texelview {

/// Sets A and all candidates as a figure. What is chosen here stays with the comparison.
class FigureDialog : public Dialog {
    Q_OBJECT

public:
    FigureDialog(QWidget* parent, ImageSet& images, ViewModel& viewModel, const Comparison& comparison,
                 const Stage& stage);

    /// Gives work for any thread, which measures the images as they are now.
    std::function<Figure()> figure() const;
    QString extension() const;

private:
    std::vector<ImageVersion> versions() const;
    QStringList labels() const;
    MetricList metrics() const;
    QWidget* makeLabels();
    QWidget* makeMetrics();
    void change(const std::function<void(FigureChoices&)>& edit);
    /// A drag within a pane adds an inset, and a click on an inset takes it away.
    void takeDrag(QPointF from, QPointF to);
    void refresh();

    ImageSet& images_;
    ViewModel& viewModel_;
    const Comparison& comparison_;
    const Stage& stage_;
    PictureView* picture_;
    QComboBox* format_;
    QPushButton* clear_;
    Delay soon_{0, [this] { refresh(); }};
    /// The last figure that was measured, so that another inset or label only draws again.
    struct Measured;
    std::shared_ptr<Measured> measured_;
};

} // namespace texelview
