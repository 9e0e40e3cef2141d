#include "model/host/notifier.h"

#include "base/messages.h"

namespace texelview {

Notifier::Notifier(EngineHost& engines) : engines_(engines) {
    connect(&engines, &EngineHost::notice, this,
            [this](const QString& text) { post(text, Severity::Warning); });
}

void Notifier::handle(const std::exception_ptr& failure) {
    if (!engines_.recoverFrom(failure))
        post(messageOf(failure), Severity::Error);
}

} // namespace texelview
