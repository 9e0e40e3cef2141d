#include "ui/strip/keeper_commands.h"

#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/widgets/theme.h"

#include <QFileDialog>

namespace texelview {

KeeperCommands::KeeperCommands(const ImageSet& images, const Browser& browser, Notifier& notifier)
    : images_(images), browser_(browser), notifier_(notifier) {
    include({&copying_});
    connect(&copying_, &JobQueue::failed, &notifier, &Notifier::handle);
}

void KeeperCommands::fill(CommandMenu& menu) {
    const auto isKeeper = [this] { return images_.current() && keepers_.has(images_.current()->path()); };
    menu.add("keeper", tr("Mark as a &keeper"), "Y; *",
             [=, this] { keepers_.mark({images_.current()->path()}, !isKeeper()); })
        .icon("star")
        .shortly(tr("Keeper"))
        .enabledIf([this] { return images_.canEdit() && !images_.current()->path().isEmpty(); })
        .checkedIf(isKeeper)
        .alsoCalled(tr("star pick favourite favorite flag"));
    const auto hasAny = [this] {
        return std::ranges::any_of(browser_.paths(), [this](const Path& path) { return keepers_.has(path); });
    };
    menu_ = &menu.addSubmenu(tr("Kee&pers"));
    menu_->add("exportKeepers", tr("&Export the keepers…"), "", [this] { emit exportWanted(); })
        .enabledIf([=, this] { return images_.canEdit() && hasAny(); });
    menu_->add("copyKeepers", tr("&Copy their files to a folder…"), "", [this] { askToCopy(); })
        .enabledIf(hasAny);
    menu_
        ->add("clearKeepers", tr("&Unmark them all"), "",
              [this] {
                  const Paths marked = inFolder();
                  keepers_.mark(marked, false);
                  notifier_.post(tr("No image of this folder is a keeper now."), Severity::Information);
                  notifier_.offer(tr("Undo"), [this, marked] { keepers_.mark(marked, true); });
              })
        .enabledIf(hasAny);
}

QWidget* KeeperCommands::makeControls(const Commands& commands) {
    QToolButton* mark = buttonFor(commands["keeper"]);
    mark->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    mark->setFocusPolicy(Qt::TabFocus);
    QToolButton* all = textButton("keepersButton", {}, tr("Export or copy the keepers"));
    all->setMenu(menu_);
    all->setPopupMode(QToolButton::InstantPopup);
    auto* controls = new QWidget;
    QHBoxLayout* row = makeRow(controls, 8);
    row->addStretch();
    row->addWidget(all);
    row->addWidget(mark);
    const auto refresh = [this, all, mark] {
        const qsizetype count = inFolder().size();
        all->setText(count == 1 ? tr("1 keeper ▾") : tr("%1 keepers ▾").arg(count));
        all->setVisible(count > 0);
        mark->setVisible(!browser_.walksSeveral());
    };
    connect(&keepers_, &Keepers::changed, controls, refresh);
    connect(&browser_, &Browser::listed, controls, refresh);
    refresh();
    return controls;
}

void KeeperCommands::askToCopy() {
    const Paths files = inFolder();
    const Path folder = QFileDialog::getExistingDirectory(menu_->parentWidget(), tr("Copy the keepers to"),
                                                          files.at(0).folder().stored());
    if (folder.isEmpty())
        return;
    if (isSameFile(folder, files[0].folder()))
        refuse(tr("The keepers are in that folder already. Choose another."));
    copying_.add([this, files, folder](const JobContext& context) {
        context.deliver([this, files, folder, failures = copyFilesInto(folder, files)] {
            const QString done = tr("%1 of %2 keepers are in %3, as they came and without any steps.")
                                     .arg(files.size() - failures.size())
                                     .arg(files.size())
                                     .arg(folder.shown());
            notifier_.post((done + ' ' + failures.join("; ")).trimmed(),
                           failures.isEmpty() ? Severity::Information : Severity::Error);
        });
    });
}

} // namespace texelview
