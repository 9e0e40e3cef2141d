#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QIcon>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

// The look of the window, and the small parts that every panel is made of.
namespace texelview {

/// The name, the style and the icon; once, before any widget.
void setUpApplication();

QIcon icon(const QString& name);

/// Shows its text as it is, whatever a file's name holds. `role` is a name in the style sheet.
QLabel* plainLabel(const QString& text = {}, const char* role = "");
/// The same, in as many lines as it needs.
QLabel* paragraph(const QString& text = {}, const char* role = "hint");
/// The same in one line, which takes what room there is. What does not fit is in its tooltip.
QLabel* elidedLabel(const char* role = "");
QToolButton* iconButton(const QString& iconName, const QString& description);
QComboBox* choiceBox(const QString& name, const QString& description, const QStringList& choices);
/// Without a signal, and without closing its list if the choices are the same.
void setChoices(QComboBox& box, const QStringList& choices, int current);
QToolButton* buttonFor(QAction* action);
/// One of a row of which only one is on.
QToolButton* tabButton(const QString& name, const QString& text);
/// It scrolls only up and down.
QScrollArea* scrolling(QWidget* content);
/// Without margins, unless they are given. A spacing of -1 is the style's.
QHBoxLayout* makeRow(QWidget* parent, int spacing = -1, QMargins margins = {});
QVBoxLayout* makeColumn(QWidget* parent, int spacing = -1, QMargins margins = {});
QString plainToolTip(const QString& text);

/// So that scrolling a panel does not change the controls that pass under the mouse.
void ignoreWheelUnlessFocused(QWidget* control);

} // namespace texelview
