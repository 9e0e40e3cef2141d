#pragma once

#include <texel/geometry.h>

#include <QLineEdit>

#include <array>

namespace texelview {

/// The two ends of a display range, which may be typed.
class RangeFields : public QWidget {
    Q_OBJECT

public:
    /// The fields' names are this with 0 and 1 behind it.
    explicit RangeFields(const QString& name);

    /// One that is not in force stands there faintly.
    void display(texel::Interval range, bool isInForce);

signals:
    void typed(texel::Interval range);

private:
    void take(int end);

    std::array<QLineEdit*, 2> fields_{new QLineEdit, new QLineEdit};
    texel::Interval range_{0, 1};
    bool isInForce_ = false;
};

} // namespace texelview
