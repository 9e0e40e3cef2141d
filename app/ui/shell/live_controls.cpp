#include "ui/shell/live_controls.h"
#include "io/live/tev_message.h"
#include "ui/widgets/theme.h"
#include <QCoreApplication>
#include <QMenu>

namespace texelview {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(LiveControls)
};

} // namespace

void fillLiveMenu(QMenu* menu, Commands& commands, LiveImages& live, const ImageSet& images,
                  const std::optional<TcpAddress>& tcp) {
    const auto takesTev = [&live] { return live.server() && live.server()->tcp(); };
    commands
        .add(menu, "live", Text::tr("&Listen for running programs"), "",
             [&live] { live.server() ? live.stopListening() : live.listen({}); })
        .checkedIf([&live] { return live.server() != nullptr; })
        .action()
        ->setProperty("otherNames", Text::tr("live Python socket"));
    commands
        .add(menu, "liveTev", Text::tr("Listen for &tev's clients too"), "",
             [=, &live] {
                 live.listen(takesTev() ? std::nullopt
                                        : std::optional(tcp.value_or(TcpAddress{.port = io::tevPort})));
             })
        .checkedIf(takesTev);
    menu->addSeparator();
    commands
        .add(menu, "pauseLive", Text::tr("&Pause live images"), "Ctrl+Shift+P",
             [&live] { live.setPaused(!live.isPaused()); })
        .enabledIf([&live] { return live.server() || live.isPaused(); })
        .checkedIf([&live] { return live.isPaused(); });
    commands
        .add(menu, "keepLive", Text::tr("&Keep this update as a variant"), "Ctrl+Shift+K",
             [&] { live.keep(*images.current()); })
        .enabledIf([&images] { return images.canEdit() && images.current()->image().isHeld(); });
}

QWidget* makeLiveStatus(const LiveImages& live) {
    QLabel* label = plainLabel({}, "statusLive");
    const auto refresh = [label, &live] {
        const LiveServer* server = live.server();
        label->setVisible(server || live.isPaused());
        const QStringList senders = server ? server->senders() : QStringList();
        const QString who =
            senders.size() > 2 ? Text::tr("%1 senders").arg(senders.size()) : senders.join(", ");
        const QString state = live.isPaused()     ? Text::tr("Paused")
                              : senders.isEmpty() ? Text::tr("Listening")
                                                  : Text::tr("Live");
        label->setText("● " + (who.isEmpty() ? state : state + ": " + who));
        if (server) {
            const QString places =
                server->path().shown() + (server->tcp() ? ", " + server->tcp()->text() : QString());
            label->setToolTip(
                plainToolTip((QStringList{Text::tr("Listening on %1").arg(places)} + senders).join('\n')));
        }
    };
    QObject::connect(&live, &LiveImages::changed, label, refresh);
    refresh();
    return label;
}

} // namespace texelview
