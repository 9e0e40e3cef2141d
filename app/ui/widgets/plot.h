#pragma once

#include <QWidget>

namespace texelview {

/// Red, green and blue curves for two images: A's are filled, and B's are lines.
class Plot : public QWidget {
    Q_OBJECT

public:
    /// For each channel, evenly spaced values from 0 to 1.
    using Curves = std::array<std::vector<float>, 3>;

    Plot(const QString& name, QString whenEmpty);
    void display(const std::array<Curves, 2>& curves);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString whenEmpty_;
    std::array<Curves, 2> curves_;
};

} // namespace texelview
