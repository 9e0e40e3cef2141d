#include "ui/widgets/commands.h"

#include "ui/desktop/application.h"
#include "ui/widgets/theme.h"

namespace texelview {

const Commands::Builder& Commands::Builder::icon(const QString& name) const {
    action->setIcon(texelview::icon(name));
    action->setIconVisibleInMenu(false);
    return *this;
}

const Commands::Builder& Commands::Builder::enabledIf(const std::function<bool()>& condition) const {
    commands.conditions_.emplace_back([*this, condition] { action->setEnabled(condition()); });
    return *this;
}

const Commands::Builder& Commands::Builder::checkedIf(const std::function<bool()>& condition) const {
    action->setCheckable(true);
    commands.conditions_.emplace_back([*this, condition] { action->setChecked(condition()); });
    return *this;
}

const Commands::Builder& Commands::Builder::alsoCalled(const QString& names) const {
    action->setProperty("otherNames", names);
    return *this;
}

const Commands::Builder& Commands::Builder::unlisted() const {
    static_cast<QMenu*>(action->parent())->removeAction(action);
    return *this;
}

const Commands::Builder& Commands::Builder::shortly(const QString& text) const {
    action->setIconText(text);
    return *this;
}

CommandMenu::CommandMenu(Commands& commands, const QString& title, QWidget* parent)
    : QMenu(title, parent), commands_(commands) {
    parent->addAction(menuAction());
}

Commands::Builder CommandMenu::add(const QString& name, const QString& text, const QString& keys,
                                   const std::function<void()>& effect) {
    QAction* action = addAction(text);
    action->setObjectName(name);
    if (!keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(keys));
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(),
                                                  action->shortcut().toString(QKeySequence::NativeText)));
    }
    connect(action, &QAction::triggered, action, [this, effect] {
        Application::guard(effect);
        commands_.refresh();
    });
    // On the window too, so that the keys work while the menu bar is hidden.
    commands_.window_.addAction(action);
    commands_.actions_ << action;
    return {commands_, action};
}

QAction* Commands::operator[](const QString& name) const {
    return *std::ranges::find(actions_, name, &QAction::objectName);
}

void Commands::refresh() const {
    for (const auto& condition : conditions_)
        condition();
}

bool matches(const QAction& action, const QString& words, const QString& more) {
    const QString line =
        QStringList{action.text().remove('&'), action.iconText(), action.objectName().remove("add-"),
                    action.property("otherNames").toString(), more}
            .join(' ');
    return std::ranges::all_of(words.split(' '),
                               [&](const QString& word) { return line.contains(word, Qt::CaseInsensitive); });
}

} // namespace texelview
