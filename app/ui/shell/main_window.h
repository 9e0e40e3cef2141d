#pragma once

#include "model/files/reloader.h"
#include "model/live/live_images.h"
#include "ui/shell/file_commands.h"
#include "ui/shell/image_menus.h"
#include "ui/shell/series.h"
#include "ui/shell/side_panels.h"
#include "ui/steps/step_commands.h"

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
    void open(const Paths& paths);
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

private:
    void makeCentre();
    void makeMenus();
    void fillBrowseMenu(CommandMenu& menu);
    void fillWindowMenu(CommandMenu& menu);
    void fillHelpMenu(CommandMenu& menu);
    void showViewMenu(QPoint at);
    /// A command that switches a setting, which is remembered under the command's name.
    Commands::Builder addSetting(CommandMenu& menu, const char* name, const QString& text, const char* keys,
                                 bool& setting);
    void useDisplayProfile(const Path& path);
    void makeToolBar();
    void makePanels();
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
    ImageMenus imageMenus_{workspace_.images, workspace_.viewModel, workspace_.notifier, opener_, *this};
    QStackedLayout* pages_ = nullptr;
    QWidget* filmstrip_ = nullptr;

    StepPanel* stepPanel_ = nullptr;
    QToolBar* tools_ = nullptr;
    std::optional<SidePanels> panels_;

    bool showsSteps_ = true;
    bool showsMeasures_ = true;
    bool showsMetadata_ = false;
    bool showsFilmstrip_ = true;
    bool hasOpened_ = false;
    bool closesAfterSaving_ = false;
    Activity work_;
};

} // namespace texelview
