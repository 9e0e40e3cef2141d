#include "base/messages.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "core/figure/figure.h"
#include "core/figure/panes.h"
#include "core/films/aligner.h"
#include "core/saved/saved_comparison.h"
#include "core/view/looks.h"
#include "io/files/atomic_file.h"

#include <QMessageLogContext>

namespace texelview::cli {
namespace {

using namespace texel;

Figure::Pane load(const Engine& engine, const ImageRequest& request, const ViewState& view,
                  QStringList& remarks) {
    Figure::Pane pane{request.label};
    try {
        Subject& subject = pane.subject = {
            readFrame(request.open(), request.part.reading()), request.recipe, {}, request.alignment};
        subject.result = subject.resultOn(engine);
        pane.look = request.look.value_or(usualLookOf(subject.frame));
        Subject said = subject;
        io::FileInfo& info = said.frame.info;
        // The numbers may cover them all.
        if (info.layersAreBands && view.stack == StackView::Frame) {
            info.remarks << "Only the layer " + info.layer + " is drawn.";
            info.layers.clear();
        }
        for (const QString& remark : whatIsLeftUnshown(said, view))
            remarks << request.path.shown() + ": " + remark;
    } catch (const DeviceError&) {
        throw;
    } catch (const std::exception&) {
        pane.problem = messageOf(std::current_exception());
    }
    return pane;
}

std::vector<ImageRequest> panesFor(const Arguments& arguments, const std::optional<SavedComparison>& saved) {
    std::vector<ImageRequest> requests = saved ? panesOf(*saved) : arguments.requests();
    for (ImageRequest& request : requests) {
        request.path = request.path.withoutLastSlash();
        arguments.addStepsTo(request.recipe);
    }
    return requests;
}

/// Takes each film to the frame that matches the first one's.
void alignFilms(std::vector<ImageRequest>& panes, const Engine& engine, bool resizes, QStringList& remarks) {
    const CommandEngine given(engine);
    Aligner aligner(given);
    const auto infoOf = [](const ImageRequest& pane) { return pane.open()->describe(pane.part.reading()); };
    for (ImageRequest& pane : std::span(panes).subspan(1)) {
        if (!pane.path.exists() || !areFilms(infoOf(panes[0]), infoOf(pane)))
            continue;
        pane.alignment = aligner.align(panes[0], pane, resizes);
        pane.part.frame = pane.alignment->nearestTo(panes[0].part.frame);
        if (const QStringList findings = findingsOf(*pane.alignment); !findings.isEmpty())
            remarks << pane.label + ' ' + findings.join(" and ") + '.';
    }
}

std::vector<ImageRequest> overlaysFor(const Arguments& arguments,
                                      const std::optional<SavedComparison>& saved) {
    std::vector<ImageRequest> requests = saved ? saved->images : std::vector<ImageRequest>();
    std::erase_if(requests,
                  [](const ImageRequest& image) { return !image.overlay || !image.overlay->isShown; });
    requests.insert(requests.end(), arguments.overlays.begin(), arguments.overlays.end());
    return requests;
}

/// What the window would give them: the options' look, that of flow, and the overlays.
void giveLooks(Figure& figure, const Arguments& arguments, const std::vector<ImageRequest>& overlays,
               bool areSaved) {
    std::vector<Frame> frames;
    for (const Figure::Pane& pane : figure.panes)
        if (pane.subject.result)
            frames.push_back(pane.subject.frame);
    QStringList failures;
    const std::vector<Opened> opened = readAll(overlays, Unreadable::Report, {}, failures);
    if (!failures.isEmpty())
        refuse(failures.join("; "));
    for (Figure::Pane& pane : figure.panes) {
        const Frame& own = pane.subject.frame;
        if (!pane.subject.result)
            continue;
        for (const Frame& other : frames)
            if (!areSaved && pane.look == ValueSettings{} &&
                areAlike(own.info.pixelFormat, own.info.size, other.info.pixelFormat, other.info.size))
                pane.look = usualLookOf(other);
        pane.look = arguments.lookOptions().over(pane.look, own, frames);
        for (const Opened& each : opened)
            if (const QString& target = each.overlay->target;
                target.isEmpty() || target == pane.label || target == own.path.name().shown())
                pane.overlays.push_back({{each.image, each.recipe},
                                         each.label.isEmpty() ? each.image.path.name().shown() : each.label,
                                         *each.overlay,
                                         each.look.value_or(ValueSettings{})});
    }
}

ViewState viewOf(const Arguments& arguments, const ViewState& saved) {
    ViewState view = arguments.viewOver(saved);
    view.figure.showsMaps |= arguments.showsMaps || arguments.mapKind || arguments.mapGain;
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
    std::vector<ImageRequest> requests = panesFor(arguments, saved);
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
        if (!saved && figure.view.matching.aligns)
            alignFilms(requests, engine, figure.view.matching.resizesB, remarks);
        std::vector<Windows> windows(requests.size());
        for (int i = 0; const ImageRequest& request : requests)
            windows[i++] = figure.panes.emplace_back(load(engine, request, figure.view, remarks))
                               .subject.frame.info.windows;
        figure.canvas = sharedCanvas(windows);
        giveLooks(figure, arguments, overlaysFor(arguments, saved), saved.has_value());
        const Frame& first = figure.panes.front().subject.frame;
        const Frame& last = figure.panes.back().subject.frame;
        if (!saved && !arguments.mapKind)
            figure.view.map = usualMapOf(first, last);
        figure.measure(figure.view.figure.metrics.value_or(
            headlineMetrics(liveMetrics(figure.view.metrics, first, last))));
        settings.writeUnlessSkipped(arguments.output,
                                    [&] { writeFigure(arguments.output, figure, settings.write); });
        for (const Figure::Pane& pane : figure.panes) {
            failures << pane.failures;
            for (const QString& caveat : pane.caveats)
                if (!pane.failures.contains(caveat))
                    remarks << pane.label + ": " + caveat;
            for (const Stratum& stratum : pane.content.strata)
                if (stratum.overlay && !stratum.overlay->problem.isEmpty())
                    failures << stratum.name + ": " + stratum.overlay->problem;
            if (!pane.content.picture)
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
