#include "ui/widgets/dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>

namespace texelview {

Dialog::Dialog(QWidget* parent, const QString& title, QSize wanted)
    : QDialog(parent), column_(new QVBoxLayout(this)) {
    constexpr int titleBarButtons = 160;
    setWindowTitle(title);
    column_->setContentsMargins(14, 14, 14, 14);
    column_->setSpacing(10);
    column_->addStrut(
        fontMetrics().horizontalAdvance(title + " — " + QGuiApplication::applicationDisplayName()) * 5 / 4 +
        titleBarButtons);
    if (wanted.isValid())
        resize(wanted.boundedTo(screen()->availableSize() - QSize(24, 56)));
}

QDialogButtonBox* Dialog::addButtons(const QString& accept) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* main = buttons->addButton(accept, QDialogButtonBox::AcceptRole);
    main->setObjectName("accept");
    connect(main, &QPushButton::clicked, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    column_->addWidget(buttons);
    main->setDefault(true);
    return buttons;
}

QFormLayout* makeForm() {
    auto* form = new QFormLayout;
    form->setContentsMargins({});
    form->setHorizontalSpacing(10);
    form->setVerticalSpacing(6);
    form->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    return form;
}

std::optional<QString> askForText(QWidget* parent, const QString& title, const QString& label,
                                  const QString& text) {
    Dialog dialog(parent, title);
    auto* field = new QLineEdit(text);
    field->selectAll();
    QFormLayout* form = makeForm();
    form->addRow(label, field);
    dialog.column().addLayout(form);
    dialog.addButtons(title);
    return dialog.exec() == QDialog::Accepted ? std::optional(field->text()) : std::nullopt;
}

} // namespace texelview
