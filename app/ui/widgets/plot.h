#pragma once

#include "ui/widgets/plot_data.h"

#include <QPixmap>
#include <QWidget>

namespace texelview {

/// Draws curves with axes, and reads out the values under the mouse.
class Plot : public QWidget {
    Q_OBJECT

public:
    Plot(const QString& name, QString whenEmpty);

    void display(const PlotData& data);
    const PlotData& shown() const { return data_; }
    void setLogarithmic(bool isLogarithmic);
    /// Lets a range be dragged out along the x axis, and shows it with a handle at each end.
    void allowRange(std::optional<texel::Interval> range);
    /// Shows a line at that place, and lets the mouse pick another.
    void setMarker(double place);
    /// Makes another plot show what this one does.
    void mirrorIn(Plot& other) const;

    /// The place that is nearest to the mouse, and each curve's value there. Empty without the mouse.
    QStringList readout() const;
    double xOf(double value) const;

signals:
    void changed();
    void rangeDragged(texel::Interval range);
    void doubleClicked();
    void picked(double place);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void layOut();
    QRectF area() const;
    double yOf(double value) const;
    double valueAt(double x) const;
    std::size_t placeUnderMouse() const;
    /// If a handle is near, the range's other end.
    std::optional<double> endOpposite(double x) const;
    void paintAxes(QPainter& painter) const;
    void paintSeries(QPainter& painter, const PlotData::Series& series) const;
    void paintRange(QPainter& painter) const;
    void paintReadout(QPainter& painter) const;

    QString whenEmpty_;
    PlotData data_;
    texel::ValueAxis y_;
    bool isLogarithmic_ = false;
    bool takesRange_ = false;
    std::optional<texel::Interval> range_;
    /// The end that stays while the other is dragged.
    double anchor_ = 0;
    std::optional<double> mouseX_;
    std::optional<double> marker_;
    /// The axes and curves, which a moving marker leaves as they are.
    QPixmap curves_;
};

} // namespace texelview
