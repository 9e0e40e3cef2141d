#include "base/messages.h"
#include "io/live/tev_message.h"
#include "ui/shell/window_parts.h"
#include "ui/widgets/theme.h"

namespace texelview {
void fillLiveMenu(CommandMenu& menu, LiveImages& live, const ImageSet& images,
                  const std::optional<TcpAddress>& tcp) {
    const auto takesTev = [&live] { return live.server() && live.server()->tcp(); };
    menu.add("live", Text::tr("&Listen for running programs"), "",
             [&live] { live.server() ? live.stopListening() : live.listen({}); })
        .checkedIf([&live] { return live.server() != nullptr; })
        .alsoCalled(Text::tr("live Python socket"));
    menu.add("liveTev", Text::tr("Listen for &tev's clients too"), "",
             [=, &live] {
                 live.listen(takesTev() ? std::nullopt
                                        : std::optional(tcp.value_or(TcpAddress{.port = io::tevPort})));
             })
        .checkedIf(takesTev);
    menu.addSeparator();
    menu.add("pauseLive", Text::tr("&Pause live images"), "Ctrl+Shift+P",
             [&live] { live.documents().setPaused(!live.documents().isPaused()); })
        .enabledIf([&live] { return live.server() || !live.links().empty() || live.documents().isPaused(); })
        .checkedIf([&live] { return live.documents().isPaused(); });
    menu.add("keepLive", Text::tr("&Keep this update as a variant"), "Ctrl+Shift+K",
             [&] { live.documents().keep(*images.current()); })
        .enabledIf([&images] { return images.canEdit() && images.current()->image().source->isLive(); });
}

QWidget* makeLiveStatus(LiveImages& live) {
    QLabel* label = plainLabel({}, "statusLive");
    const auto refresh = [label, &live] {
        const LiveServer* server = live.server();
        label->setVisible(server || !live.links().empty() || live.documents().isPaused());
        QStringList senders = server ? server->senders() : QStringList();
        QStringList idle;
        QStringList lost;
        for (const SshLink& link : live.links())
            (link.state() != SshLink::State::Linked ? lost
             : link.hasSenders()                    ? senders
                                                    : idle)
                << readable(link.host());
        const QStringList named = !lost.isEmpty() ? lost : !senders.isEmpty() ? senders : idle;
        const QString who = named.size() > 2 ? Text::tr("%1 senders").arg(named.size()) : named.join(", ");
        const QString state = live.documents().isPaused() ? Text::tr("Paused")
                              : !lost.isEmpty()           ? Text::tr("No link")
                              : senders.isEmpty()         ? Text::tr("Listening")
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
    QObject::connect(&live.documents(), &LiveDocuments::pausedChanged, label, refresh);
    refresh();
    return label;
}

} // namespace texelview
