#pragma once

#include <QAction>
#include <QMenu>

#include <functional>

namespace texelview {

/// The window's actions, each declared once with its name, keys, effect and conditions.
class Commands {
public:
    /// For saying more about a command that has just been added.
    class Builder {
    public:
        Builder(Commands& commands, QAction* action) : commands_(commands), action_(action) {}
        const Builder& icon(const QString& name) const;
        const Builder& enabledIf(const std::function<bool()>& condition) const;
        const Builder& checkedIf(const std::function<bool()>& condition) const;
        QAction* action() const { return action_; }

    private:
        Commands& commands_;
        QAction* action_;
    };

    explicit Commands(QWidget& window) : window_(window) {}

    /// `keys` are alternatives with "; " between them.
    Builder add(QMenu* menu, const QString& name, const QString& text, const QString& keys,
                const std::function<void()>& effect);
    QAction* operator[](const QString& name) const;
    const QList<QAction*>& all() const { return actions_; }
    /// Tests every condition again.
    void refresh() const;

private:
    QWidget& window_;
    QList<QAction*> actions_;
    std::vector<std::function<void()>> conditions_;
};

/// Whether each word is in a command's name, its other names, or `more`.
bool matches(const QAction& action, const QString& words, const QString& more = {});

} // namespace texelview
