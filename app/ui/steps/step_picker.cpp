#include "ui/steps/step_picker.h"

#include "base/messages.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/theme.h"

#include <QFrame>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>

namespace texelview {

using texel::StepGroup;

namespace {

class StepPicker : public QFrame {
public:
    StepPicker(QWidget* parent, const QList<QAction*>& actions) : QFrame(parent, Qt::Popup) {
        setObjectName("stepPicker");
        setAttribute(Qt::WA_DeleteOnClose);
        auto* search = new QLineEdit;
        search->setPlaceholderText(Text::tr("Search, such as vignette or denoise"));
        search->setAccessibleName(Text::tr("Search the steps"));
        auto* row = new QHBoxLayout;
        const std::array columns{new QVBoxLayout, new QVBoxLayout, new QVBoxLayout};
        for (const auto& [group, column] : {std::pair{StepGroup::Geometry, 0},
                                            {StepGroup::Color, 1},
                                            {StepGroup::Filter, 2},
                                            {StepGroup::SecondImage, 2},
                                            {StepGroup::Other, 0}}) {
            columns[column]->addWidget(headings_[group] = plainLabel(titleOf(group), "heading"));
            for (const texel::StepInfo& info : texel::stepCatalog())
                if (info.group == group)
                    columns[column]->addWidget(makeEntry(actions[int(info.kind)], group));
        }
        for (QVBoxLayout* column : columns) {
            column->setSpacing(0);
            column->addStretch();
            row->addLayout(column, 1);
        }
        auto* whole = new QVBoxLayout(this);
        whole->addWidget(search);
        whole->addWidget(nothing_);
        whole->addLayout(row, 1);
        nothing_->hide();
        connect(search, &QLineEdit::textChanged, this, &StepPicker::filter);
        connect(search, &QLineEdit::returnPressed, this, [this] {
            if (best_)
                best_->click();
        });
        setFixedSize(sizeHint());
        search->setFocus();
    }

private:
    struct Entry {
        QAction* action;
        StepGroup group;
        QPushButton* button;
    };

    QWidget* makeEntry(QAction* action, StepGroup group) {
        auto* button = new QPushButton(action->text());
        button->setToolTip(action->toolTip());
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, [this, action] {
            close();
            action->trigger();
        });
        entries_.push_back({action, group, button});
        return button;
    }

    void filter(const QString& text) {
        for (const auto& [group, heading] : headings_)
            heading->hide();
        best_ = nullptr;
        // Enter takes one whose own name matches before one that only another name does.
        const auto isNamed = [&](const QPushButton* button) {
            return button->text().startsWith(text.trimmed(), Qt::CaseInsensitive);
        };
        for (const auto& [action, group, button] : entries_) {
            const bool isShown = matches(*action, text);
            button->setVisible(isShown);
            if (!isShown)
                continue;
            headings_[group]->show();
            if (!text.trimmed().isEmpty() && (!best_ || (isNamed(button) && !isNamed(best_))))
                best_ = button;
        }
        for (const Entry& entry : entries_)
            entry.button->setChecked(entry.button == best_);
        nothing_->setVisible(!best_ && !text.trimmed().isEmpty());
    }

    std::map<StepGroup, QLabel*> headings_;
    std::vector<Entry> entries_;
    QPushButton* best_ = nullptr;
    QLabel* nothing_ = plainLabel(Text::tr("No step has such a name."), "hint");
};

} // namespace

QString titleOf(StepGroup group) {
    const QString titles[]{Text::tr("Size and shape"), Text::tr("Filters"), Text::tr("Light and colour"),
                           Text::tr("With a second image"), Text::tr("Other")};
    return titles[int(group)];
}

void showStepPicker(QWidget& button, const QList<QAction*>& actions) {
    auto* picker = new StepPicker(button.window(), actions);
    const QRect room = button.screen()->availableGeometry() & button.window()->geometry();
    const QPoint below = button.mapToGlobal(button.rect().bottomRight()) + QPoint(1 - picker->width(), 4);
    picker->move(std::max(below.x(), room.left()),
                 std::max(std::min(below.y(), room.bottom() - picker->height()), room.top()));
    picker->show();
}

} // namespace texelview
