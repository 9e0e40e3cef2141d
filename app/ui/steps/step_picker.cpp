#include "ui/steps/step_picker.h"

#include "base/messages.h"
#include "core/steps/families.h"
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
        const auto addGroup = [&](int column, const QString& title,
                                  const std::vector<texel::StepKind>& kinds) {
            QLabel* heading = plainLabel(title, "heading");
            columns[column]->addWidget(heading);
            for (const texel::StepKind kind : kinds)
                for (const texel::StepKind member : familyOf(kind))
                    columns[column]->addWidget(makeEntry(actions[int(member)], heading,
                                                         member == kind ? nullptr : actions[int(kind)]));
        };
        const std::vector<texel::StepKind> everyday = everydaySteps();
        addGroup(0, Text::tr("Everyday"), everyday);
        for (const auto& [group, column] : {std::pair{StepGroup::Geometry, 0},
                                            {StepGroup::Color, 1},
                                            {StepGroup::Filter, 2},
                                            {StepGroup::SecondImage, 1},
                                            {StepGroup::Other, 2}}) {
            std::vector<texel::StepKind> kinds;
            for (const texel::StepInfo& info : texel::stepCatalog())
                if (info.group == group && std::ranges::count(everyday, familyOf(info.kind)[0]) == 0)
                    kinds.push_back(info.kind);
            addGroup(column, titleOf(group), kinds);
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
        filter({});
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
        QLabel* heading;
        QPushButton* button;
        /// That which names its card. It is only offered to a search that does not find that.
        const QAction* head;
    };

    QWidget* makeEntry(QAction* action, QLabel* heading, const QAction* head) {
        auto* button = new QPushButton(action->text());
        button->setToolTip(action->toolTip());
        button->setCheckable(true);
        connect(button, &QPushButton::clicked, this, [this, action] {
            close();
            action->trigger();
        });
        entries_.push_back({action, heading, button, head});
        return button;
    }

    void filter(const QString& text) {
        for (const Entry& entry : entries_)
            entry.heading->hide();
        best_ = nullptr;
        // Enter takes one whose own name matches before one that only another name does.
        const auto isNamed = [&](const QPushButton* button) {
            return button->text().startsWith(text.trimmed(), Qt::CaseInsensitive);
        };
        for (const auto& [action, heading, button, head] : entries_) {
            const bool isShown = matches(*action, text) && !(head && matches(*head, text));
            button->setVisible(isShown);
            if (!isShown)
                continue;
            heading->show();
            if (!text.trimmed().isEmpty() && (!best_ || (isNamed(button) && !isNamed(best_))))
                best_ = button;
        }
        for (const Entry& entry : entries_)
            entry.button->setChecked(entry.button == best_);
        nothing_->setVisible(!best_ && !text.trimmed().isEmpty());
    }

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
