#include "ui/dialogs/simple_dialogs.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace texelview {
namespace {

class Palette : public Dialog {
    Q_DECLARE_TR_FUNCTIONS(Palette)

public:
    Palette(QWidget* parent, QList<QAction*> actions)
        : Dialog(parent, tr("Commands and keys"), {600, 480}), actions_(std::move(actions)) {
        search_->setPlaceholderText(tr("Search commands"));
        search_->setAccessibleName(search_->placeholderText());
        search_->installEventFilter(this);
        list_->setAccessibleName(windowTitle());
        list_->setColumnCount(2);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        for (const QAction* action : actions_) {
            const QString menu = static_cast<QMenu*>(action->parent())->menuAction()->iconText();
            auto* item = new QTreeWidgetItem(list_, {menu + ": " + QString(action->text()).remove('&'),
                                                     action->shortcut().toString(QKeySequence::NativeText)});
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            item->setDisabled(!action->isEnabled());
        }
        column().addWidget(search_);
        column().addWidget(nothing_);
        column().addWidget(list_, 1);
        connect(search_, &QLineEdit::textChanged, this, &Palette::filter);
        connect(search_, &QLineEdit::returnPressed, this, [this] {
            if (chosen())
                accept();
        });
        connect(list_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
            if (!item->isDisabled())
                accept();
        });
        filter({});
    }

    QAction* chosen() const { return actions_.value(list_->indexOfTopLevelItem(list_->currentItem())); }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        const bool movesInList = event->type() == QEvent::KeyPress &&
                                 QList{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(
                                     static_cast<QKeyEvent*>(event)->key());
        return movesInList && QApplication::sendEvent(list_, event);
    }

private:
    void filter(const QString& text) {
        QTreeWidgetItem* first = nullptr;
        bool findsAny = false;
        for (int i = 0; i < list_->topLevelItemCount(); ++i) {
            QTreeWidgetItem* item = list_->topLevelItem(i);
            item->setHidden(!matches(*actions_[i], text, item->text(0) + ' ' + item->text(1)));
            findsAny |= !item->isHidden();
            first = first || item->isHidden() || item->isDisabled() ? first : item;
        }
        list_->setCurrentItem(first);
        nothing_->setText(findsAny ? tr("None of these can be used just now.")
                                   : tr("No command has such a name."));
        nothing_->setVisible(!first);
    }

    QList<QAction*> actions_;
    QLineEdit* search_ = new QLineEdit;
    QLabel* nothing_ = plainLabel({}, "hint");
    QTreeWidget* list_ = new QTreeWidget;
};

} // namespace

void showCommandPalette(QWidget* parent, const Commands& commands) {
    Palette palette(parent, commands.all());
    if (palette.exec() == QDialog::Accepted && palette.chosen())
        palette.chosen()->trigger();
}

} // namespace texelview
