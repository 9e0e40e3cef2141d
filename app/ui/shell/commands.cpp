#include "ui/shell/commands.h"

#include "ui/shell/application.h"
#include "ui/widgets/theme.h"

namespace texelview {

const Commands::Builder& Commands::Builder::icon(const QString& name) const {
    action_->setIcon(texelview::icon(name));
    action_->setIconVisibleInMenu(false);
    return *this;
}

const Commands::Builder& Commands::Builder::enabledIf(const std::function<bool()>& condition) const {
    commands_.conditions_.emplace_back([action = action_, condition] { action->setEnabled(condition()); });
    return *this;
}

const Commands::Builder& Commands::Builder::checkedIf(const std::function<bool()>& condition) const {
    action_->setCheckable(true);
    commands_.conditions_.emplace_back([action = action_, condition] { action->setChecked(condition()); });
    return *this;
}

Commands::Builder Commands::add(QMenu* menu, const QString& name, const QString& text, const QString& keys,
                                const std::function<void()>& effect) {
    QAction* action = menu->addAction(text);
    action->setObjectName(name);
    if (!keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(keys));
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(),
                                                  action->shortcut().toString(QKeySequence::NativeText)));
    }
    QObject::connect(action, &QAction::triggered, &window_, [this, effect] {
        Application::guard(effect);
        refresh();
    });
    // On the window too, so that the keys work while the menu bar is hidden.
    window_.addAction(action);
    actions_ << action;
    return {*this, action};
}

QAction* Commands::operator[](const QString& name) const {
    return *std::ranges::find(actions_, name, &QAction::objectName);
}

void Commands::refresh() const {
    for (const auto& condition : conditions_)
        condition();
}

bool matches(const QAction& action, const QString& words, const QString& more) {
    const QString line = QStringList{action.iconText(), action.objectName().remove("add-"),
                                     action.property("otherNames").toString(), more}
                             .join(' ');
    return std::ranges::all_of(words.split(' '),
                               [&](const QString& word) { return line.contains(word, Qt::CaseInsensitive); });
}

} // namespace texelview
