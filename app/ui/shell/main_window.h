#pragma once

#include "model/browse/step_sharer.h"
#include "model/files/reloader.h"
#include "model/live/live_images.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/image_menus.h"
#include "ui/shell/side_panel.h"
#include "ui/steps/step_commands.h"
#include "ui/strip/keeper_commands.h"
#include "ui/strip/series.h"

#include <QMainWindow>

class QStackedLayout;

namespace texelview {

class StepPanel;
class ViewInput;

/// Puts the parts of the window together, and remembers their layout.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    struct Options {
        /// The back end, the steps for the first files, and how files are read and written.
        ProcessSettings settings;
        DisplayPath display = DisplayPath::Auto;
        /// For a screenshot: nothing is remembered or restored, and a damaged file is refused.
        bool isUnattended = false;
        CudaSource cuda;
        /// Where to listen for tev's clients, once that is switched on.
        std::optional<TcpAddress> tcp;
    };

    explicit MainWindow(const Options& options);
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    Opener& opener() { return opener_; }
    Browser& browser() { return browser_; }
    Series& series() { return series_; }
    LiveImages& live() { return live_; }
    ImageView& view() { return *view_; }
    Exporter& exporter() { return exporter_; }

    /// Files and folders from the command line, with its steps.
    void open(const Paths& paths, const std::vector<ImageRequest>& overlays = {});
    /// In device pixels.
    void setImageArea(texel::Size size);
    /// Runs while anything is being read, computed, drawn or written.
    const Activity& work() const { return work_; }
    QImage screenshot(bool trims = false);

signals:
    void settled();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makePictureColumn();
    void makeLayout();
    void makeMenus();
    void fillStepsMenu(CommandMenu& menu);
    void fillDisplayMenu(CommandMenu& menu);
    void fillBrowseMenu(CommandMenu& menu);
    void fillWindowMenu(CommandMenu& menu);
    void fillHelpMenu(CommandMenu& menu);
    void showViewMenu(QPoint at);
    /// A command that switches a setting, which is remembered under the command's name.
    Commands::Builder addSetting(CommandMenu& menu, const char* name, const QString& text, const char* keys,
                                 bool& setting);
    void useDisplayProfile(const Path& path);
    void makeToolBar();
    SidePanel* makeSidePanel();
    void showLastStep();
    void exportKeepers();
    /// The pictures keep half of the height, and two thirds of the width.
    void limitPanels();
    void connectLive();
    void announceSave(const Path& path, const QString& failure, const QStringList& remarks);
    void refresh();
    void checkSettled();

    Options options_;
    Workspace workspace_;
    Opener opener_{workspace_.images, workspace_.viewModel, workspace_.engines, workspace_.notifier};
    Saver saver_{workspace_.images, workspace_.stage, workspace_.engines};
    Browser browser_{workspace_.images, workspace_.viewModel, workspace_.stage, workspace_.notifier, opener_};
    Series series_{workspace_, browser_, opener_};
    StepSharer sharer_{workspace_.images, browser_, workspace_.notifier};
    KeeperCommands keepers_{workspace_.images, browser_, workspace_.notifier};
    LiveImages live_{workspace_, opener_};
    std::optional<Reloader> reloader_;
    Commands commands_{*this};

    QWidget* centre_;
    ImageView* view_;
    ViewInput* input_;
    NoticeBar* notices_;
    Exporter exporter_;
    FileCommands files_;
    StepCommands steps_;
    ImageMenus imageMenus_{workspace_.images, workspace_.viewModel, workspace_.notifier,
                           opener_,           keepers_.keepers(),   *this};
    QStackedLayout* pages_ = nullptr;
    QWidget* readout_ = nullptr;
    QWidget* strip_ = nullptr;
    QWidget* status_ = nullptr;

    StepPanel* stepPanel_ = nullptr;
    QToolBar* tools_ = nullptr;
    SidePanel* side_ = nullptr;
    bool hasOpened_ = false;
    bool closesAfterSaving_ = false;
    Activity work_;
};

} // namespace texelview
