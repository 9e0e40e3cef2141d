#include "ui/desktop/application.h"

namespace texelview {
namespace {

int wordCount = 1;
char programName[] = "texelview";
char* programWords[]{programName, nullptr};

void report(const std::exception_ptr& failure) {
    try {
        if (auto* application = qobject_cast<Application*>(QCoreApplication::instance()))
            emit application->failed(failure);
    } catch (const std::exception&) { // There is not even memory for the message.
    }
}

} // namespace

Application::Application() : QApplication(wordCount, programWords) {}

bool Application::notify(QObject* receiver, QEvent* event) {
    try {
        return QApplication::notify(receiver, event);
    } catch (const std::exception&) {
        report(std::current_exception());
        return true;
    }
}

void Application::guard(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception&) {
        report(std::current_exception());
    }
}

} // namespace texelview
