#pragma once

#include "model/compare/comparison.h"
#include "model/view/view_model.h"
#include "ui/widgets/plot.h"

class QLabel;
class QPushButton;

namespace texelview {

/// The figures of A against B, the pixel under the mouse, the histogram and the line profile.
class MeasurePanel : public QWidget {
    Q_OBJECT

public:
    /// `jumps` go to the worst difference and to its neighbours in rank.
    MeasurePanel(Comparison& comparison, ViewModel& viewModel, const QList<QAction*>& jumps);

private:
    struct FigureRow {
        const texel::MetricInfo* metric;
        QLabel* name;
        QLabel* value;
    };

    QLayout* makeFigures();
    QWidget* makeMetricChooser();
    QLayout* makeInspector();
    void refreshFigures();
    void refreshHistogram();
    void refreshProbe();

    Comparison& comparison_;
    ViewModel& viewModel_;
    QLabel* scope_;
    std::vector<FigureRow> figures_;
    QLabel* remarks_;
    QPushButton* resize_;
    QLabel* position_;
    /// For each channel: A, B and their difference.
    std::array<std::array<QLabel*, 3>, 4> values_{};
    Plot* histogram_;
    Plot* profile_;
    QLabel* profileRange_ = nullptr;
};

} // namespace texelview
