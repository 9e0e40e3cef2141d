#pragma once

#include <texel/metrics.h>

#include <QWidget>

namespace texelview {

/// A curve's points over a histogram. Click to add one, drag to move it, right-click or Delete to
/// remove it; Page Up and Down choose a point, the arrows move it, and Insert adds one.
class CurveEditor : public QWidget {
    Q_OBJECT

public:
    CurveEditor();
    /// The x and y of each point: for all channels, and then for red, green and blue, which may have none.
    using Curves = std::array<std::vector<double>, 4>;
    static inline const std::vector<double> identity{0, 0, 1, 1};

    void display(const Curves& curves, int edited);
    void setHistogram(const texel::Histogram& histogram);

signals:
    void edited(const std::vector<double>& points);
    void dragStarted();
    void dragEnded();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    int count() const { return int(points_.size() / 2); }
    QPointF point(int index) const { return {points_[2 * index], points_[2 * index + 1]}; }
    QTransform toWidget() const;
    void insert(QPointF at);
    void moveChosen(QPointF to);
    void removeChosen();

    Curves curves_;
    int channel_ = 0;
    std::vector<double> points_ = identity;
    std::array<double, 256> bars_{};
    int chosen_ = 0;
};

} // namespace texelview
