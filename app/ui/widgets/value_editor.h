#pragma once

#include "ui/widgets/slider_scale.h"

#include <QDoubleSpinBox>

class QLabel;
class QSlider;

namespace texelview {

/// A typed number without arrows or trailing zeros. It takes a point or a comma for decimals.
class NumberBox : public QDoubleSpinBox {
    Q_OBJECT

public:
    NumberBox(const QString& name, texel::Interval range, int decimals, const QString& unit = {});

    /// Without a signal, and without disturbing what is being typed.
    void display(double value);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    QString textFromValue(double value) const override;
    QValidator::State validate(QString& text, int& position) const override;
};

/// Wide enough that the controls of a card line up.
QLabel* rowLabel(const QString& text);

/// A step's parameter: its name, a slider over its usual range and a box for any value.
class ValueEditor : public QWidget {
    Q_OBJECT

public:
    /// A long slider has a row to itself.
    explicit ValueEditor(const texel::ParameterInfo& parameter, bool hasLongSlider = false);
    void display(double value);
    void setSliderEnd(double value) { scale_.parameter.usualRange.high = value; }

signals:
    void edited(double value);
    void dragStarted();
    void dragEnded();

private:
    SliderScale scale_;
    QSlider* slider_;
    NumberBox* box_;
};

} // namespace texelview
