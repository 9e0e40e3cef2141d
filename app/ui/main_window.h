#pragma once

#include "model/opener.h"
#include "ui/commands.h"
#include "ui/exporter.h"

#include <QMainWindow>

class QStackedLayout;

namespace texelview {

class NoticeBar;
class ViewInput;

/// Puts the parts of the window together, and routes files to the opener.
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
    };

    explicit MainWindow(const Options& options);
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    ImageView& view() { return *view_; }
    Exporter& exporter() { return *exporter_; }

    /// Files and folders from the command line, with its steps.
    void open(const QStringList& paths);
    /// In device pixels.
    void setImageArea(texel::Size size);
    /// Nothing is being read, computed, drawn or written.
    bool isSettled() const;
    QImage screenshot();

signals:
    void settled();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void makeMenus();
    void fillFileMenu(QMenu* menu);
    void fillStepsMenu(QMenu* menu);
    void fillWindowMenu(QMenu* menu);
    void makeToolBar();
    void makePanels();
    void askToOpen(bool keepOthers);
    void openPaths(const QStringList& paths, bool keepOthers, const Opener::Request& pattern = {});
    void announceSave(const QString& path, const QString& failure);
    void refresh();
    void checkSettled();

    Options options_;
    Workspace workspace_;
    Opener opener_{workspace_};
    Saver saver_{workspace_};
    Commands commands_{*this};
    ImageView* view_;
    ViewInput* input_;
    std::unique_ptr<Exporter> exporter_;
    QStackedLayout* pages_;
    NoticeBar* notices_;
    QMenu* addStepMenu_ = nullptr;
    QDockWidget* stepsDock_ = nullptr;
    QDockWidget* measuresDock_ = nullptr;
    bool showsSteps_ = true;
    bool showsMeasures_ = true;
    bool hasOpened_ = false;
    bool closesAfterSaving_ = false;
};

} // namespace texelview
