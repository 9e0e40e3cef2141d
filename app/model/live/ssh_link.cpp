#include "model/live/ssh_link.h"

#include "base/messages.h"

#include <QRegularExpression>

namespace texelview {

namespace {

/// Runs on the host, with the forwarded socket as %1. It shows senders the way there for as long as it hears
/// from the window, as sshd by itself may take hours to notice that a link is dead. The file that
/// stays tells a run that starts while the link is down that it may come back.
constexpr const char* keeper = R"({
own=%1
folder=/tmp/texelview-$(id -u)
link=${TEXELVIEW_SOCKET:-$folder/remote.sock}
fail() { echo "$1" >&2; exit 1; }
trap '[ "$link" -ef "$own" ] && rm -f "$link"; rm -f "$own"; echo texelview-ended' EXIT
trap 'exit 1' HUP INT TERM PIPE
[ -S "$own" ] || fail "its sshd does not allow a socket to be forwarded"
chmod 600 "$own" || exit
if [ -z "$TEXELVIEW_SOCKET" ]; then
    mkdir -p -m 700 "$folder" && [ -O "$folder" ] || fail "$folder is not yours"
elif [ -e "$link" ] && [ ! -S "$link" ]; then
    fail "$link is no socket"
fi
ln -sf "$own" "$link" && touch "$link.used" || exit
echo texelview-linked
while timeout --foreground 10 sh -c 'read beat'; do
    [ -e "$link" ] || { mkdir -p -m 700 "$folder"; ln -sf "$own" "$link"; }
done
exit
}
)";

Path socketIn(const QTemporaryDir& folder) {
    if (!folder.isValid())
        refuse("/tmp: " + folder.errorString());
    return folder.filePath("socket");
}

/// Asking again and again would lock the account, or ring the user's phone.
bool needsTheUser(const QByteArray& complaints) {
    static const QRegularExpression words("Permission denied|Host key verification|authentication failures");
    return QString::fromUtf8(complaints).contains(words);
}

} // namespace

SshLink::SshLink(QString host, LiveStore& store, LiveWindow& window, const LiveServer::Report& report)
    : host_(std::move(host)), server_({socketIn(folder_), host_}, {}, store, window, report) {
    heartbeat_.setInterval(2000);
    retry_.setSingleShot(true);
    connect(&heartbeat_, &QTimer::timeout, this, [this] { ssh_.write("\n"); });
    connect(&retry_, &QTimer::timeout, this, &SshLink::connectNow);
    connect(&ssh_, &QProcess::readyReadStandardOutput, this, &SshLink::hear);
    connect(&ssh_, &QProcess::readyReadStandardError, this,
            [this] { complaints_ = (complaints_ + ssh_.readAllStandardError()).right(4096); });
    connect(&ssh_, &QProcess::finished, this, &SshLink::noticeEnd);
    connect(&ssh_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        complaints_ = "ssh cannot be started; install OpenSSH's client";
        noticeEnd();
    });
    retry_.start(0);
}

SshLink::~SshLink() {
    ssh_.disconnect();
    ssh_.terminate();
    ssh_.waitForFinished(1000);
}

void SshLink::connectNow() {
    if (ssh_.state() != QProcess::NotRunning)
        return;
    // The socket of a link that died may still be there, so each has a name of its own.
    const QString forwarded =
        io::wire::forwardedPrefix + id_ + '-' + QUuid::createUuid().toString(QUuid::Id128);
    // No terminal, and neither this display nor these keys for the host.
    QStringList words{"-T", "-x", "-a", "-R", forwarded + ':' + server_.path().stored()};
    for (const char* option : {"ServerAliveInterval=3", "ServerAliveCountMax=3", "ConnectTimeout=15",
                               "RemoteCommand=none", "ControlMaster=no"})
        words << "-o" << option;
    complaints_.clear();
    enter(State::Connecting);
    // The script goes as input, since the user's shell there may be of any kind.
    ssh_.start("ssh", words << "--" << host_ << "sh");
    ssh_.write(QString(keeper).arg(forwarded).toUtf8());
}

void SshLink::hear() {
    // Login scripts may print what they like.
    while (ssh_.canReadLine()) {
        const QByteArray line = ssh_.readLine();
        if (line.endsWith("texelview-linked\n")) {
            hasHeld_ = true;
            failures_ = 0;
            complaints_.clear();
            heartbeat_.start();
            enter(State::Linked);
        } else if (line.endsWith("texelview-ended\n") && state_ == State::Linked) {
            // It would stay for as long as any sender does.
            ssh_.terminate();
        }
    }
}

void SshLink::noticeEnd() {
    heartbeat_.stop();
    QStringList lines = QString::fromUtf8(complaints_).remove('\r').split('\n', Qt::SkipEmptyParts);
    // After a jump host's failure, the last line says only that the connection closed.
    if (lines.size() > 1)
        lines.removeIf(
            [](const QString& line) { return line.contains(" UNKNOWN ") || line.startsWith("kex_"); });
    cause_ = lines.isEmpty() ? tr("the connection was closed") : readable(lines.last().trimmed());
    if (cause_.endsWith('.'))
        cause_.chop(1);
    if (!hasHeld_ || needsTheUser(complaints_))
        return enter(State::Refused);
    retry_.start(250 << std::min(failures_++, 5));
    enter(State::Connecting);
}

void SshLink::enter(State state) {
    if (state == state_)
        return;
    state_ = state;
    emit changed();
}

} // namespace texelview
