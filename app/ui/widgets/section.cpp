#include "ui/widgets/section.h"

#include "ui/widgets/theme.h"

#include <QSettings>

namespace texelview {

Section::Section(const QString& name, const QString& title)
    : title_(new QToolButton), header_(new QHBoxLayout(new QWidget)), body_(new QVBoxLayout(new QWidget)),
      isChosen_(QSettings().contains("sections/" + name)) {
    setObjectName(name + "Section");
    title_->setObjectName("sectionTitle");
    title_->setText(title);
    title_->setIconSize({12, 12});
    title_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    title_->setFocusPolicy(Qt::TabFocus);
    header_->setContentsMargins({});
    header_->setSpacing(1);
    body_->setContentsMargins(4, 0, 0, 4);
    body_->setSpacing(4);
    auto* row = new QHBoxLayout;
    row->addWidget(title_, 0, Qt::AlignLeft);
    row->addWidget(header_->parentWidget(), 1);
    QVBoxLayout* column = makeColumn(this, 2);
    column->addLayout(row);
    column->addWidget(body_->parentWidget());

    connect(title_, &QToolButton::clicked, this, [this, name] {
        const bool opens = body_->parentWidget()->isHidden();
        isChosen_ = true;
        QSettings().setValue("sections/" + name, opens);
        setOpen(opens);
    });
    setOpen(QSettings().value("sections/" + name, true).toBool());
}

void Section::suggestOpen(bool isOpen) {
    if (!isChosen_ && isOpen == body_->parentWidget()->isHidden())
        setOpen(isOpen);
}

void Section::setOpen(bool isOpen) {
    title_->setIcon(icon(isOpen ? "down" : "right"));
    header_->parentWidget()->setVisible(isOpen);
    body_->parentWidget()->setVisible(isOpen);
}

} // namespace texelview
