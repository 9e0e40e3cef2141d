#pragma once

#include "model/browse/browser.h"
#include "model/browse/keepers.h"
#include "ui/widgets/commands.h"

namespace texelview {

/// Marking the keepers of the browsed folder, and what can be done with them.
class KeeperCommands : public Activity {
    Q_OBJECT

public:
    KeeperCommands(const ImageSet& images, const Browser& browser, Notifier& notifier);

    Keepers& keepers() { return keepers_; }
    Paths inFolder() const { return keepers_.among(browser_.paths()); }
    void fill(CommandMenu& menu);
    /// For the strip's header; after fill().
    QWidget* makeControls(const Commands& commands);

signals:
    void exportWanted();

private:
    void askToCopy();

    const ImageSet& images_;
    const Browser& browser_;
    Notifier& notifier_;
    Keepers keepers_;
    CommandMenu* menu_ = nullptr;
    JobQueue copying_;
};

} // namespace texelview
