#pragma once

#include <QAction>
#include <QMenu>

#include <functional>

namespace texelview {

/// The window's actions, each declared once with its name, keys, effect and conditions.
class Commands {
public:
    /// For saying more about a command that has just been added.
    struct Builder {
        const Builder& icon(const QString& name) const;
        const Builder& enabledIf(const std::function<bool()>& condition) const;
        const Builder& checkedIf(const std::function<bool()>& condition) const;
        /// What a button for it says.
        const Builder& shortly(const QString& text) const;
        /// More words by which a search finds it.
        const Builder& alsoCalled(const QString& names) const;

        /// Takes it out of its menu. Its keys and the search still run it.
        const Builder& unlisted() const;

        Commands& commands;
        QAction* action;
    };

    explicit Commands(QWidget& window) : window_(window) {}

    QAction* operator[](const QString& name) const;
    const QList<QAction*>& all() const { return actions_; }
    /// Tests every condition again.
    void refresh() const;

private:
    friend class CommandMenu;

    QWidget& window_;
    QList<QAction*> actions_;
    std::vector<std::function<void()>> conditions_;
};

class CommandMenu : public QMenu {
public:
    /// It goes at the end of the parent, which is a menu bar or a menu.
    CommandMenu(Commands& commands, const QString& title, QWidget* parent);

    /// `keys` are alternatives with "; " between them.
    Commands::Builder add(const QString& name, const QString& text, const QString& keys,
                          const std::function<void()>& effect);
    CommandMenu& addSubmenu(const QString& title) { return *new CommandMenu(commands_, title, this); }

private:
    Commands& commands_;
};

/// Whether each word is in a command's name, its other names, or `more`.
bool matches(const QAction& action, const QString& words, const QString& more = {});

} // namespace texelview
