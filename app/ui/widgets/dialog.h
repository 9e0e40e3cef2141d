#pragma once

#include <QDialog>

#include <optional>

class QDialogButtonBox;
class QFormLayout;
class QVBoxLayout;

namespace texelview {

/// What all dialogs share: their spacing, room for their title, and a size that fits the screen.
class Dialog : public QDialog {
public:
    /// Without a size, it takes that of its contents.
    Dialog(QWidget* parent, const QString& title, QSize wanted = {});

    QVBoxLayout& column() const { return *column_; }
    /// Cancel, and a button that accepts.
    QDialogButtonBox* addButtons(const QString& accept);

private:
    QVBoxLayout* column_;
};

/// Labels and their controls.
QFormLayout* makeForm();
/// Empty if the user gave up.
std::optional<QString> askForText(QWidget* parent, const QString& title, const QString& label,
                                  const QString& text);

} // namespace texelview
