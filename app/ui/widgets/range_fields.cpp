#include "ui/widgets/range_fields.h"

#include "core/view/pixel_value.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/theme.h"

#include <QHBoxLayout>

#include <cmath>

namespace texelview {

RangeFields::RangeFields(const QString& name) {
    QHBoxLayout* row = makeRow(this, 4);
    for (const int end : {0, 1}) {
        QLineEdit* field = fields_[end];
        field->setObjectName(name + QString::number(end));
        field->setAccessibleName(end == 0 ? tr("The value that is shown as black")
                                          : tr("The value that is shown as white"));
        field->setToolTip(field->accessibleName());
        field->setAlignment(end == 0 ? Qt::AlignLeft : Qt::AlignRight);
        field->setMinimumWidth(1);
        row->addWidget(field, 1);
        connect(field, &QLineEdit::editingFinished, this, [this, end] { take(end); });
    }
}

void RangeFields::display(texel::Interval range, bool isInForce) {
    range_ = range;
    isInForce_ = isInForce;
    for (const int end : {0, 1}) {
        const QString text = valueText(end == 0 ? range.low : range.high);
        fields_[end]->setPlaceholderText(text);
        if (!fields_[end]->isModified())
            fields_[end]->setText(isInForce ? text : QString());
    }
}

void RangeFields::take(int end) {
    QLineEdit* field = fields_[end];
    texel::Interval range = range_;
    bool isNumber = false;
    (end == 0 ? range.low : range.high) = field->text().replace(',', '.').toDouble(&isNumber);
    const bool isNew =
        field->isModified() && isNumber && range.low != range.high && std::isfinite(range.span());
    field->setModified(false);
    if (isNew)
        emit typed(range);
    display(isNew ? range : range_, isNew || isInForce_);
    if (field->hasFocus())
        focusImage(field);
}

} // namespace texelview
