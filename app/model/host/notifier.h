#pragma once

#include "model/host/engine_host.h"

namespace texelview {

enum class Severity { Information, Warning, Error };

/// Where anything goes that the user should be told.
class Notifier : public QObject {
    Q_OBJECT

public:
    explicit Notifier(EngineHost& engines);

    void post(const QString& message, Severity severity) { emit posted(message, severity); }
    /// Adds the natural next action to the last notice.
    void offer(const QString& label, const std::function<void()>& action) { emit offered(label, action); }
    /// The last notice no longer holds.
    void withdraw() { emit withdrawn(); }
    /// Recovers from a GPU's failure, and reports any other.
    void handle(const std::exception_ptr& failure);

signals:
    void posted(const QString& message, texelview::Severity severity);
    void offered(const QString& label, const std::function<void()>& action);
    void withdrawn();

private:
    EngineHost& engines_;
};

} // namespace texelview
