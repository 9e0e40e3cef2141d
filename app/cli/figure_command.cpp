#include "base/messages.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/terminal.h"
#include "io/files/atomic_file.h"
#include "model/compare/canvas.h"
#include "model/document/variants.h"
#include "model/figure/figure.h"
#include "model/sources/loaded_image.h"

#include <QGuiApplication>
#include <QMessageLogContext>
#include <QString>
#include <QStringList>

namespace texelview::cli {
namespace {

using namespace texel;

/// The reference first, each with its label.
std::vector<ImageRequest> panesOf(const SavedComparison& saved) {
    std::vector panes{saved.side(0)};
    const auto [reference, isResult] = saved.sides[0];
    const bool isOriginal = !isResult && !saved.images[reference].recipe.steps.empty();
    if (isOriginal)
        panes[0].label = saved.view.figure.referenceLabel;
    for (int i = 0; i < std::ssize(saved.images); ++i) {
        if (i == reference && !isOriginal)
            continue;
        ImageRequest& pane = panes.emplace_back(saved.images[i]);
        std::vector<io::Recipe> variants{pane.recipe};
        for (const ImageRequest& other : saved.images)
            if (&other != &saved.images[i] && other.readsSameAs(pane))
                variants.push_back(other.recipe);
        if (pane.label.isEmpty() && !pane.recipe.steps.empty())
            pane.label = distinctionsOf(variants)[0];
    }
    return panes;
}

std::vector<ImageRequest> panesOf(const Arguments& arguments) {
    const io::ReadOptions& read = arguments.settings.read;
    std::vector<ImageRequest> panes;
    for (const Path& input : arguments.inputs)
        panes.push_back({input, {}, read.frame, read.layer, {}, read.asData});
    return panes;
}

/// The file's name, or its folder's where the names are alike.
QString usualLabel(const Path& path, const std::vector<ImageRequest>& all) {
    const auto isNamesake = [&](const ImageRequest& other) {
        return other.path != path && other.path.name().withoutExtension() == path.name().withoutExtension();
    };
    const auto namesake = std::ranges::find_if(all, isNamesake);
    return (namesake == all.end()                      ? path.name().withoutExtension()
            : namesake->path.folder() == path.folder() ? path.name()
                                                       : path.absolute().folder().name())
        .shown();
}

Figure::Pane load(const Engine& engine, ImageRequest request, ExrWindows& windows, QStringList& remarks) {
    Figure::Pane pane{request.label};
    try {
        const LoadedImage image = loadImage(request.path, request.part());
        for (Step& step : request.recipe.steps)
            if (step.enabled)
                io::loadStepFile(step);
        pane.image =
            engine.run(engine.upload(image.file.image),
                       io::withImagesLike(request.recipe, request.part()).steps, {request.recipe.light});
        pane.opening = image.opening;
        pane.hasNonFinite = image.file.nonFinitePixels > 0;
        windows = ExrWindows::of(image.file);
        for (const QString& remark : io::whatIsLeftUnread(image.file.info, image.frame))
            remarks << request.path.shown() + ": " + remark;
    } catch (const DeviceError&) {
        throw;
    } catch (const std::exception&) {
        pane.problem = messageOf(std::current_exception());
    }
    return pane;
}

void lineUp(Figure& figure, const std::vector<ExrWindows>& windows) {
    const std::optional<Rect> canvas = sharedCanvas(windows);
    for (std::size_t i = 0; canvas && i < windows.size(); ++i) {
        if (Figure::Pane& pane = figure.panes[i]; windows[i].sharesDisplayWith(windows[0])) {
            pane.image = resultPlacedOn(figure.engine, pane.image, windows[i].data, canvas);
            pane.within = partSpanned(canvas, windows[0], windows[i], figure.panes[0].image.size());
        }
    }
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
    std::vector<ImageRequest> requests = saved ? panesOf(*saved) : panesOf(arguments);
    if (arguments.labels.size() > std::ssize(requests))
        refuse(QString("--label: there are %1 labels for %2 images")
                   .arg(arguments.labels.size())
                   .arg(requests.size()));
    for (int i = 0; ImageRequest & request : requests)
        request.label = arguments.labels.value(
            i++, request.label.isEmpty() ? usualLabel(request.path, requests) : request.label);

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
        std::vector<ExrWindows> windows;
        for (const ImageRequest& request : requests)
            figure.panes.push_back(load(engine, request, windows.emplace_back(), remarks));
        lineUp(figure, windows);
        const bool areFloats = std::ranges::all_of(figure.panes, [](const Figure::Pane& pane) {
            return !pane.image || pane.image.format().storesLight();
        });
        figure.measure(figure.view.figure.metrics.value_or(
            headlineMetrics(liveMetrics(figure.view.metrics, areFloats))));
        settings.writeUnlessSkipped(arguments.output,
                                    [&] { writeFigure(arguments.output, figure, settings.write); });
        for (const Figure::Pane& pane : figure.panes) {
            for (const QString& caveat : pane.caveats)
                remarks << pane.label + ": " + caveat;
            if (!pane.image)
                failures << pane.problem;
            else if (!pane.problem.isEmpty())
                remarks << pane.label + " has no numbers, as it has " + pane.problem + '.';
        }
    });
    remarks.removeDuplicates();
    for (const QString& remark : remarks)
        print(printable(remark) + '\n');
    if (!failures.isEmpty())
        refuse(failures.join("; "));
    return exitDone;
}

} // namespace texelview::cli
