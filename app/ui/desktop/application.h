#pragma once

#include <QApplication>

namespace texelview {

/// An exception that leaves an event handler would end the program, and the user's work with it.
class Application : public QApplication {
    Q_OBJECT

public:
    /// Qt gets none of the user's words.
    Application();

    bool notify(QObject* receiver, QEvent* event) override;
    /// For work that Qt's widgets call, as they do not clean up after an exception.
    static void guard(const std::function<void()>& work);

signals:
    void failed(const std::exception_ptr& failure);
};

} // namespace texelview
