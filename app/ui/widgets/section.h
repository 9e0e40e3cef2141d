#pragma once

#include <QWidget>

class QHBoxLayout;
class QToolButton;
class QVBoxLayout;

namespace texelview {

/// A part of a panel that folds away under its title. The user's choice is remembered under its name.
class Section : public QWidget {
    Q_OBJECT

public:
    Section(const QString& name, const QString& title);

    /// Beside the title, while it is open.
    QHBoxLayout& header() const { return *header_; }
    QVBoxLayout& body() const { return *body_; }
    /// Unless the user has chosen.
    void suggestOpen(bool isOpen);

private:
    void setOpen(bool isOpen);

    QToolButton* title_;
    QHBoxLayout* header_;
    QVBoxLayout* body_;
    bool isChosen_;
};

} // namespace texelview
