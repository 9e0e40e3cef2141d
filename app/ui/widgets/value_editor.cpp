#include "ui/widgets/value_editor.h"

#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QSlider>

#include <cmath>

namespace texelview {
NumberBox::NumberBox(const QString& name, texel::Interval range, int decimals, const QString& unit) {
    setAccessibleName(name);
    setLocale(QLocale::c());
    setDecimals(decimals);
    setRange(range.low, range.high);
    setSuffix(unit.isEmpty() || unit == "°" || unit == "%" ? unit : ' ' + unit);
    setAlignment(Qt::AlignRight);
    setKeyboardTracking(false);
    setCorrectionMode(CorrectToNearestValue);
    ignoreWheelUnlessFocused(this);
    lineEdit()->installEventFilter(this);
    connect(this, &NumberBox::editingFinished, this, [this] {
        if (hasFocus())
            focusImage(this);
    });
}

void NumberBox::display(double number) {
    const QSignalBlocker blocker(this);
    if (textFromValue(number) != textFromValue(value()))
        setValue(number);
}

QSize NumberBox::sizeHint() const {
    return {fontMetrics().horizontalAdvance("00000 px") + 16, QDoubleSpinBox::sizeHint().height()};
}

bool NumberBox::eventFilter(QObject*, QEvent* event) {
    // Qt would select only as far as the decimal point.
    if (event->type() == QEvent::MouseButtonDblClick)
        selectAll();
    return event->type() == QEvent::MouseButtonDblClick;
}

bool NumberBox::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride)
        return QDoubleSpinBox::event(event);
    // A number has no letters, so those stay the window's keys; as does undo, until something is typed.
    const auto& key = *static_cast<QKeyEvent*>(event);
    const bool isLetter = key.key() >= Qt::Key_A && key.key() <= Qt::Key_Z;
    const bool editsText = key.matches(QKeySequence::SelectAll) || key.matches(QKeySequence::Copy) ||
                           key.matches(QKeySequence::Paste) ||
                           (key.matches(QKeySequence::Undo) && lineEdit()->isModified());
    return (!isLetter || editsText) && QDoubleSpinBox::event(event);
}

QString NumberBox::textFromValue(double value) const {
    return io::numberText(QString::number(value, 'f', decimals()).toDouble());
}

QValidator::State NumberBox::validate(QString& text, int& position) const {
    return QDoubleSpinBox::validate(text.replace(',', '.'), position);
}

QLabel* rowLabel(const QString& text) {
    QLabel* label = plainLabel(text, "hint");
    label->setMinimumWidth(
        std::max(label->fontMetrics().horizontalAdvance("Channel"), label->sizeHint().width()));
    return label;
}

ValueEditor::ValueEditor(const texel::ParameterInfo& parameter, bool hasLongSlider)
    : scale_{parameter}, slider_(new QSlider(Qt::Horizontal)) {
    const QString label = engineWords(parameter.label);
    setObjectName(io::text(parameter.name));
    box_ = new NumberBox(label, parameter.range, parameter.whole ? 0 : 6, io::text(parameter.unit));
    box_->setSingleStep(scale_.isAngle()                                    ? 0.1
                        : parameter.whole || parameter.usualRange.high > 20 ? 1
                                                                            : 0.05);
    if (parameter.whole && parameter.range.low == 0 && parameter.range.high > texel::maxSide)
        box_->setSpecialValueText(tr("auto"));
    slider_->setRange(0, SliderScale::steps);
    slider_->setSingleStep(2);
    slider_->setPageStep(SliderScale::steps / 24);
    slider_->setAccessibleName(label);
    ignoreWheelUnlessFocused(slider_);

    QLabel* name = rowLabel(label);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(6);
    grid->setVerticalSpacing(2);
    grid->setColumnStretch(1, 1);
    grid->addWidget(name, 0, 0);
    if (hasLongSlider)
        grid->addWidget(slider_, 1, 0, 1, 3);
    else
        grid->addWidget(slider_, 0, 1);
    grid->addWidget(box_, 0, 2);

    connect(box_, &QDoubleSpinBox::valueChanged, this, &ValueEditor::edited);
    connect(slider_, &QSlider::valueChanged, this,
            [this](int position) { emit edited(scale_.valueAt(position)); });
    connect(slider_, &QSlider::sliderPressed, this, &ValueEditor::dragStarted);
    connect(slider_, &QSlider::sliderReleased, this, &ValueEditor::dragEnded);
}

void ValueEditor::display(double value) {
    box_->display(value);
    if (!slider_->isSliderDown())
        scale_.bringInReach(value);
    if (scale_.valueAt(slider_->value()) == value)
        return;
    const QSignalBlocker blocker(slider_);
    slider_->setValue(scale_.positionOf(value));
}

} // namespace texelview
