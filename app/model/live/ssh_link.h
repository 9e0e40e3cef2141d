#pragma once

#include "base/activity.h"
#include "core/live/live_server.h"
#include <QUuid>

#include <QProcess>
#include <QTemporaryDir>

namespace texelview {

/// Has the user's ssh forward a socket from another machine, and takes the link up again when it drops.
class SshLink : public QObject {
    Q_OBJECT

public:
    /// Refused is for what trying again would not mend, and for a link that has never held.
    enum class State { Connecting, Linked, Refused };

    /// The host is as ssh takes it.
    SshLink(QString host, LiveStore& store, LiveWindow& window, const LiveServer::Report& report);
    ~SshLink() override;

    void connectNow();

    const QString& host() const { return host_; }
    State state() const { return state_; }
    /// What ssh last said of its failure.
    const QString& cause() const { return cause_; }
    bool hasSenders() const { return !server_.senders().isEmpty(); }

signals:
    void changed();

private:
    void hear();
    void noticeEnd();
    void enter(State state);

    const QString host_;
    /// In the name of each socket, so that senders can tell a new window from one that is back.
    const QString id_ = QUuid::createUuid().toString(QUuid::Id128);
    const QTemporaryDir folder_{"/tmp/texelview-window-XXXXXX"};
    const LiveServer server_;
    State state_ = State::Connecting;
    bool hasHeld_ = false;
    int failures_ = 0;
    QString cause_;
    QByteArray complaints_;
    QTimer heartbeat_;
    QTimer retry_;
    QProcess ssh_;
};

} // namespace texelview
