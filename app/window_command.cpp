#include "window_command.h"
#include "core/films/head_start.h"
#include "io/support/failure.h"
#include "ui/cell/cell_server.h"
#include <texel/user_kernel.h>

#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "io/color/icc_profile.h"
#include "io/folder.h"
#include "ui/desktop/application.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

#include <unistd.h>

namespace texelview {
namespace {

/// Qt's warnings are about the desktop, not the user's work, and its fatal errors end in abort().
void quietQt(QtMsgType type, const QMessageLogContext&, const QString& message) {
    if (type == QtFatalMsg) {
        cli::complain(
            message.contains("platform plugin")
                ? "the window needs a display; without one, use xvfb-run or QT_QPA_PLATFORM=offscreen"
                : message);
        _exit(cli::exitError);
    }
    if (qEnvironmentVariableIsSet("TEXELVIEW_DEBUG"))
        cli::complain(message);
}

void applyView(const cli::Arguments& arguments, Workspace& workspace) {
    ViewState view = arguments.viewOver(workspace.viewModel.state());
    view.zoom = arguments.zoom.value_or(view.zoom);
    view.matchSizes |= arguments.matchSizes;
    view.ranksBy = arguments.ranksBy;
    workspace.looks.give(arguments.lookOptions());
    for (const texel::MetricInfo* metric : arguments.metrics)
        if (!metric->isStandard)
            view.metrics[metric] = true;
    workspace.viewModel.setState(view);
    if (arguments.mode)
        workspace.viewModel.chooseMode(*arguments.mode);
}

/// False when there is nothing to do.
bool checkScreenshot(const cli::Arguments& arguments) {
    const Path& output = arguments.screenshot;
    if (arguments.settings.skips(output))
        return false;
    if (arguments.inputs.size() > largestGrid)
        refuse(QString("--screenshot: shows at most %1 images").arg(largestGrid));
    outputDepth(output, texel::Depth::U8, arguments.settings.depth);
    io::checkWritable(output, arguments.size.value_or(texel::Size{1, 1}), arguments.settings.write);
    return true;
}

/// One frame seldom repays the start of CUDA and OpenGL.
BackendChoice backendForScreenshot(const cli::Arguments& arguments) {
    BackendChoice choice = arguments.settings.backend;
    if (choice.kind != BackendKind::Auto || arguments.display != DisplayPath::Auto ||
        !texel::Engine::cudaMayWork())
        return choice;
    try {
        Workload work;
        for (const Path& input : arguments.inputs) {
            const texel::Size size = io::readInfo(input, arguments.settings.read).size;
            work.cpuSeconds +=
                estimatedCoreSeconds(size, arguments.settings.recipe.steps) / texel::usableCores();
        }
        choice.kind = work.repaysCuda() ? BackendKind::Auto : BackendKind::Cpu;
    } catch (const std::exception&) {
        // A saved comparison, or something that the window will refuse.
    }
    return choice;
}

/// A screenshot reads only the image that it shows of a folder, and a window may browse to any.
Paths filesRead(const cli::Arguments& arguments) {
    Paths files = arguments.inputs;
    try {
        if (files.size() == 1 && isComparisonFile(files[0]))
            files << readComparison(files[0]).files();
        else
            files << (arguments.screenshot.isEmpty() ? io::expandFolders(files, true)
                                                     : firstImages(files, {}));
    } catch (const texel::Error&) { // The window says why.
    }
    return files;
}

} // namespace

int runWindow(const cli::Arguments& arguments) {
    cli::checkOutputs(arguments, filesRead(arguments));
    const bool isUnattended = !arguments.screenshot.isEmpty();
    if (isUnattended && !checkScreenshot(arguments))
        return cli::exitDone;
    const texel::ColorSpace display = arguments.displayProfile.isEmpty()
                                          ? texel::ColorSpace{}
                                          : io::readMatrixProfile(arguments.displayProfile);

    const HeadStart videos(arguments.inputs, arguments.settings.read);
    qInstallMessageHandler(quietQt);
    const Application application;
    setUpApplication();
    if (!isUnattended)
        cli::saveRecipe(arguments);

    ProcessSettings settings = arguments.settings;
    if (isUnattended)
        settings.backend = backendForScreenshot(arguments);
    MainWindow window({.settings = settings,
                       .display = arguments.display,
                       .isUnattended = isUnattended,
                       .tcp = arguments.tcp});
    if (arguments.isLive)
        window.live().listen(arguments.tcp);

    Workspace& workspace = window.workspace();
    if (!arguments.displayProfile.isEmpty())
        workspace.viewModel.setDisplaySpace(display);
    // Again once the files are open, as the options outrank what a saved comparison says.
    applyView(arguments, workspace);
    QObject::connect(
        &window.opener(), &Opener::opened, &window, [&] { applyView(arguments, workspace); },
        Qt::SingleShotConnection);

    QString failure;
    const auto fail = [&](const QString& message) {
        if (failure.isEmpty())
            failure = message;
        QApplication::exit();
    };
    QObject::connect(&workspace.engines, &EngineHost::refused, &window, fail);
    if (isUnattended) {
        QObject::connect(&workspace.notifier, &Notifier::posted, &window,
                         [&](const QString& message, Severity severity) {
                             if (severity == Severity::Error)
                                 fail(message);
                         });
        QObject::connect(&window, &MainWindow::settled, &window, &QApplication::quit, Qt::QueuedConnection);
    }

    QTimer::singleShot(0, &window, [&] { window.open(arguments.inputs, arguments.overlays); });
    // Before the window shows, as it would cover the terminal in which ssh may ask for a password.
    for (const QString& host : arguments.hosts) {
        io::namingFile("--from " + host, [&] { window.live().linkTo(host); });
        if (!failure.isEmpty())
            refuse(failure);
    }
    window.show();
    if (arguments.size)
        window.setImageArea(*arguments.size);

    QApplication::exec();

    if (failure.isEmpty() && isUnattended && workspace.viewModel.state().mode == ViewMode::Difference)
        failure = workspace.comparison.whyNotComparable();
    if (failure.isEmpty() && isUnattended)
        failure = workspace.stage.problem();
    if (!failure.isEmpty())
        refuse(failure);
    if (isUnattended) {
        arguments.settings.writeUnlessSkipped(arguments.screenshot, [&] {
            writeScreenshot(arguments.screenshot, window.screenshot(arguments.trims),
                            workspace.viewModel.look().display, arguments.settings);
        });
        cli::saveRecipe(arguments);
        for (const Document* document : workspace.images.pictures())
            if (const QStringList unread = whatIsLeftUnshown({document->image(), document->steps().recipe()},
                                                             workspace.viewModel.state());
                !unread.isEmpty())
                cli::print(cli::printable(document->name() + ": " + unread.join(' ')) + '\n');
    }
    return cli::exitDone;
}

int runCells() {
    qInstallMessageHandler(quietQt);
    texel::setKernelSettings({.isInteractive = true});
    serveCells();
    return cli::exitDone;
}

} // namespace texelview
