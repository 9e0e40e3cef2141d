#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/figure/figure.h"
#include "core/figure/panes.h"
#include "core/saved/saved_comparison.h"
#include "io/files/atomic_file.h"

#include <QMessageLogContext>

namespace texelview::cli {
namespace {

using namespace texel;

Figure::Pane load(const Engine& engine, const ImageRequest& request, QStringList& remarks) {
    Figure::Pane pane{request.label};
    try {
        Subject& subject = pane.subject = {readFrame(request.path, request.part.reading()), request.recipe};
        subject.result = subject.resultOn(engine);
        io::FileInfo info = subject.frame.info;
        // The numbers may cover them all.
        if (info.layersAreBands) {
            info.remarks << "Only the layer " + info.layer + " is drawn.";
            info.layers.clear();
        }
        for (const QString& remark : io::whatIsLeftUnread(info, request.part.frame))
            remarks << request.path.shown() + ": " + remark;
    } catch (const DeviceError&) {
        throw;
    } catch (const std::exception&) {
        pane.problem = messageOf(std::current_exception());
    }
    return pane;
}

ViewState viewOf(const Arguments& arguments, ViewState view) {
    view.matching = arguments.matchingOver(view.matching);
    FigureChoices& figure = view.figure;
    figure.insets = arguments.insets.empty() ? figure.insets : arguments.insets;
    figure.width = arguments.figureWidth.value_or(figure.width);
    figure.background = arguments.background.value_or(figure.background);
    figure.metrics = arguments.namedMetrics ? arguments.namedMetrics : figure.metrics;
    return view;
}

} // namespace

int runFigure(const Arguments& arguments) {
    const ProcessSettings& settings = arguments.settings;
    if (arguments.inputs.isEmpty())
        refuse("figure: no input was given");
    if (arguments.output.isEmpty())
        refuse("figure: -o OUT is missing");
    const auto saved = arguments.inputs.size() == 1 && isComparisonFile(arguments.inputs[0])
                           ? std::optional(readComparison(arguments.inputs[0]))
                           : std::nullopt;
    std::vector<ImageRequest> requests = saved ? panesOf(*saved) : arguments.requests();
    if (arguments.labels.size() > std::ssize(requests))
        refuse(QString("--label: there are %1 labels for %2 images")
                   .arg(arguments.labels.size())
                   .arg(requests.size()));
    const QStringList labels = arguments.labels + labelsOf(requests).mid(arguments.labels.size());
    for (int i = 0; ImageRequest & request : requests)
        request.label = labels[i++];

    checkOutputs(arguments, arguments.inputs + (saved ? saved->files() : Paths()), {arguments.output});
    const auto checkWritable = [&] {
        arguments.output.extension() == "pdf"
            ? io::checkFileWritable(arguments.output, settings.write.overwrite)
            : io::checkWritable(arguments.output, {1, 1}, settings.write);
    };
    if (!settings.writeUnlessSkipped(arguments.output, checkWritable))
        return exitDone;

    // Text needs an application, but no display.
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    qputenv("QT_QPA_PLATFORM", "offscreen");
    static int count = 1;
    static char name[] = "texelview";
    static char* words[]{name, nullptr};
    const QGuiApplication application(count, words);

    QStringList remarks;
    QStringList failures;
    CommandEngine(settings.backend, {}).use({}, [&](const Engine& engine) {
        Figure figure{engine, {}, viewOf(arguments, saved ? saved->view : ViewState{})};
        std::vector<Windows> windows(requests.size());
        for (int i = 0; const ImageRequest& request : requests)
            windows[i++] =
                figure.panes.emplace_back(load(engine, request, remarks)).subject.frame.info.windows;
        figure.canvas = sharedCanvas(windows);
        const auto formatOf = [](const Figure::Pane& pane) { return pane.subject.frame.info.pixelFormat; };
        figure.measure(figure.view.figure.metrics.value_or(headlineMetrics(liveMetrics(
            figure.view.metrics, formatOf(figure.panes.front()), formatOf(figure.panes.back())))));
        settings.writeUnlessSkipped(arguments.output,
                                    [&] { writeFigure(arguments.output, figure, settings.write); });
        for (const Figure::Pane& pane : figure.panes) {
            failures << pane.failures;
            for (const QString& caveat : pane.caveats)
                if (!pane.failures.contains(caveat))
                    remarks << pane.label + ": " + caveat;
            if (!pane.image)
                failures << pane.problem;
            else if (!pane.problem.isEmpty())
                remarks << pane.label + " has no numbers, as it has " + pane.problem + '.';
        }
    });
    remarks.removeDuplicates();
    failures.removeDuplicates();
    for (const QString& remark : remarks)
        print(printable(remark) + '\n');
    if (!failures.isEmpty())
        refuse(failures.join("; "));
    return exitDone;
}

} // namespace texelview::cli
