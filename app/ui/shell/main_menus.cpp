// The part of MainWindow that declares its menus.
#include "io/color/icc_profile.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/shell/main_window.h"
#include "ui/shell/window_parts.h"
#include "ui/stacks/stack_controls.h"
#include "ui/steps/step_panel.h"

#include <QFileDialog>
#include <QMenuBar>
#include <QSettings>

namespace texelview {

void MainWindow::makeMenus() {
    const auto menu = [this](const QString& title) -> CommandMenu& {
        return *new CommandMenu(commands_, title, menuBar());
    };
    CommandMenu& file = menu(tr("&File"));
    files_.fill(file, exporter_);
    file.addSeparator();
    fillLiveMenu(file.addSubmenu(tr("Li&ve images")), live_, workspace_.images, options_.tcp);
    file.add("quit", tr("&Quit"), "Ctrl+Q", [this] { close(); });

    fillStepsMenu(menu(tr("&Steps")));

    CommandMenu& view = menu(tr("&View"));
    fillViewMenu(view, workspace_.images, workspace_.viewModel, *input_);
    CommandMenu& stacks = view.addSubmenu(tr("Stac&ks and overlays"));
    fillStackMenu(stacks, workspace_.images, workspace_.viewModel, opener_);
    files_.addOverlayCommand(stacks);
    CommandMenu& values = view.addSubmenu(tr("&Range and colours"));
    fillValuesMenu(values, workspace_.viewModel, workspace_.looks);
    files_.addMeaningCommand(values);
    fillDisplayMenu(view.addSubmenu(tr("Displa&y profile")));
    view.addSeparator();
    fillWindowMenu(view);

    CommandMenu& compare = menu(tr("&Compare"));
    series_.addRanking(compare);
    fillCompareMenu(compare, workspace_.images, workspace_.viewModel, workspace_.comparison, *input_);

    fillBrowseMenu(menu(tr("&Browse")));
    fillHelpMenu(menu(tr("&Help")));
}

void MainWindow::fillStepsMenu(CommandMenu& menu) {
    steps_.fill(menu);
    menu.addSeparator();
    menu.add("applyToAll", tr("A&pply to all images of the folder"), "Ctrl+Shift+A",
             [this] { sharer_.applyToAll(); })
        .enabledIf([this] { return sharer_.canApply(); })
        .alsoCalled(tr("sync copy paste edits"));
    imageMenus_.fill(menu.addSubmenu(tr("&Variants")));
    steps_.fillRecipeMenu(menu.addSubmenu(tr("R&ecipes")));
    menu.add("editStep", tr("&Go to the last step's controls"), "F6", [this] { showLastStep(); }).unlisted();
}

Commands::Builder MainWindow::addSetting(CommandMenu& menu, const char* name, const QString& text,
                                         const char* keys, bool& setting) {
    if (!options_.isUnattended)
        setting = QSettings().value(name, setting).toBool();
    return menu
        .add(name, text, keys,
             [this, name, &setting] {
                 setting = !setting;
                 QSettings().setValue(name, setting);
                 refresh();
             })
        .checkedIf([&setting] { return setting; });
}

void MainWindow::fillBrowseMenu(CommandMenu& menu) {
    const auto add = [&](const char* name, const QString& text, const char* keys,
                         const std::function<void()>& move) {
        QAction* action =
            menu.add(name, text, keys, move)
                .enabledIf([this] { return browser_.paths().size() > (browser_.position() >= 0 ? 1 : 0); })
                .action;
        // Only over the image: sliders and boxes have their own use for these keys.
        removeAction(action);
        view_->addAction(action);
        action->setShortcutContext(Qt::WidgetShortcut);
    };
    add("nextImage", tr("&Next image"), "Right; PgDown; Space", [this] { browser_.step(1); });
    add("previousImage", tr("&Previous image"), "Left; PgUp; Backspace", [this] { browser_.step(-1); });
    add("firstImage", tr("&First image"), "Home", [this] { browser_.goTo(0); });
    add("lastImage", tr("&Last image"), "End", [this] { browser_.goTo(int(browser_.paths().size())); });
    menu.addSeparator();
    keepers_.fill(menu);
    menu.addSeparator();
    series_.fillJumps(menu);
    CommandMenu& frames = menu.addSubmenu(tr("Fra&mes"));
    series_.fillPlayer(frames);
    files_.addFrameCommands(frames);
    menu.addSeparator();
    addSetting(menu, "keepZoom", tr("Keep the &zoom between sizes too"), "K", browser_.keepsZoom);
    browser_.carriesPhotoSteps = !options_.isUnattended && QSettings().value("keepSteps").toBool();
    menu.add("keepSteps", tr("Carry the &steps from image to image"), "Shift+K",
             [this] {
                 browser_.setCarriesSteps(!browser_.carriesSteps());
                 QSettings().setValue("keepSteps", browser_.carriesPhotoSteps);
             })
        .checkedIf([this] { return browser_.carriesSteps(); });
    connect(addSetting(menu, "walkInStep", tr("&Walk all folders in step"), "", browser_.walksInStep).action,
            &QAction::triggered, &browser_, &Browser::regroup);
}

void MainWindow::fillWindowMenu(CommandMenu& menu) {
    CommandMenu& panels = menu.addSubmenu(tr("&Panels"));
    panels.add("sidePanel", tr("Side &panel"), "", [this] { side_->setWanted(!side_->isWanted()); })
        .icon("panel")
        .checkedIf([this] { return side_->isWanted(); });
    const auto addPage = [&](const char* name, const QString& text, const char* keys, SidePanel::Page page) {
        panels.add(name, text, keys, [this, page] { side_->toggle(page); }).checkedIf([this, page] {
            return side_->isOn(page);
        });
    };
    addPage("stepsPanel", tr("&Steps"), "S", SidePanel::Page::Steps);
    addPage("measures", tr("&Measures"), "M", SidePanel::Page::Measures);
    addPage("metadata", tr("&Info: metadata and Exif"), "I", SidePanel::Page::Info);
    series_.addFilmstrip(panels, !options_.isUnattended);
    menu.add("fullScreen", tr("F&ull screen"), "F11",
             [this] {
                 setWindowState(windowState() ^ Qt::WindowFullScreen);
                 refresh();
             })
        .checkedIf([this] { return isFullScreen(); });
    menu.add("escape", tr("Clear &marks and messages"), "Esc", [this] {
        opener_.cancel();
        steps_.tools().cancel();
        notices_->hide();
        view_->setFocus();
        ViewState view = workspace_.viewModel.state();
        view.clearMarks();
        if (view == workspace_.viewModel.state() && isFullScreen())
            commands_["fullScreen"]->trigger();
        workspace_.viewModel.setState(view);
    });
}

void MainWindow::fillDisplayMenu(CommandMenu& menu) {
    menu.add("displayProfile", tr("Choose the &display profile…"), "", [this] {
        if (const QString path =
                QFileDialog::getOpenFileName(this, tr("Choose the display profile"), "/usr/share/color/icc",
                                             tr("Profiles (*.icc *.icm);;All files (*)"));
            !path.isEmpty())
            useDisplayProfile(path);
    });
    menu.add("srgbDisplay", tr("Take the display to be s&RGB"), "", [this] { useDisplayProfile({}); })
        .checkedIf([this] { return workspace_.viewModel.look().display == texel::ColorSpace{}; });
}

void MainWindow::fillHelpMenu(CommandMenu& menu) {
    menu.add("manual", tr("&Manual"), "Shift+F1", [this] { showManual(this); });
    menu.add("commands", tr("All commands and &keys…"), "Ctrl+K; F1; ?",
             [this] { showCommandPalette(this, commands_); });
    menu.add("about", tr("&About Texelview"), "", [this] { showAbout(this); });
}

void MainWindow::showViewMenu(QPoint at) {
    const Scene scene = view_->scene();
    const std::vector<ImageVersion> shown = workspace_.stage.sidesShown();
    if (shown.empty())
        return;
    const QPointF point = view_->toFrame(at);
    const auto pane = std::ranges::find_if(scene.panes, [&](const ScenePane& each) {
        const auto [x, y, width, height] = each.clip;
        return QRectF(x, y, width, height + scene.footer).contains(point);
    });
    // A map belongs to B.
    const bool isMap = scene.panes.size() < shown.size();
    const ImageVersion image = shown[(pane == scene.panes.end() ? 0 : pane - scene.panes.begin()) + isMap];
    QMenu menu(this);
    menu.addActions({commands_["fit"], commands_["actual"]});
    for (QAction* command : {commands_["cropTool"], commands_["saveResult"]})
        menu.addAction(command->icon(), command->text(), command->shortcut(), image.document,
                       [=, this] {
                           workspace_.images.setCurrent(image.document);
                           command->trigger();
                       })
            ->setEnabled(image.document->isReadable());
    menu.addAction(commands_["copyScreenshot"]);
    menu.addSeparator();
    imageMenus_.fill(menu, image);
    menu.exec(view_->mapToGlobal(at));
}

void MainWindow::useDisplayProfile(const Path& path) {
    try {
        workspace_.viewModel.setDisplaySpace(path.isEmpty() ? texel::ColorSpace{}
                                                            : io::readMatrixProfile(path));
        QSettings().setValue("displayProfile", path.stored());
    } catch (const std::exception&) {
        workspace_.notifier.handle(std::current_exception());
    }
}

} // namespace texelview
