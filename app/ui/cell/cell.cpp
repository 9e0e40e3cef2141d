#include "ui/cell/cell.h"
#include "base/messages.h"
#include "io/support/failure.h"

#include "io/qt_image.h"
#include "io/recipes/step_text.h"
#include "ui/cell/cell_texts.h"
#include "ui/export/exporter.h"
#include "ui/stacks/stack_controls.h"
#include "ui/viewport/annotations.h"

#include <QMouseEvent>
#include <QPainter>

namespace texelview {

using namespace texel;

namespace {

BackendChoice backendIn(const QJsonObject& options) {
    return {BackendKind(io::parseChoice(options["backend"].toString(), backendNames)),
            options["device"].toInt()};
}

/// Runs the work, and names the argument in its failure.
void withOption(const QJsonObject& options, const QString& name,
                const std::function<void(const QJsonValue&)>& use) {
    if (const QJsonValue value = options[name]; !value.isNull() && !value.isUndefined())
        io::namingFile(name, [&] { use(value); });
}

} // namespace

Cell::Cell(const QJsonObject& options, TellPython tell)
    : tell_(std::move(tell)), workspace_(backendIn(options)), courier_(tell_) {
    applyOptions(options);
    connectModels();
    view_.fixFrameSize({900, std::clamp(options["height"].toInt(), 1, 4096)}, 1);
    workspace_.comparison.setMeasuring(true);
    work_.include({&opener_, &view_.work()});
    allWork_.include({&work_, &taking_});

    live_.documents().hold();
    live_.documents().store().keepNoHistory();
    live_.screen = &work_;
    live_.capture = [this] {
        return [paint = painter()](const Path& path, bool mayReplace) {
            ProcessSettings settings;
            settings.write.overwrite = mayReplace;
            writeScreenshot(path, paint(), {}, settings);
        };
    };
    QObject::connect(&workspace_.images, &ImageSet::kernelRenewed, &workspace_.images,
                     [this](const io::KernelFile& kernel) { kernel.renew(controls_.recipe); });
    live_.listen({}, {options["socket"].toString()});
}

void Cell::applyOptions(const QJsonObject& options) {
    ViewState view;
    LookOptions look;
    withOption(options, "steps", [&](const QJsonValue& text) {
        controls_.recipe = io::parseRecipe(text.toString(), "/");
        // The package has asked already.
        for (const texel::Step& step : controls_.recipe.steps)
            if (io::isUserKernel(step))
                io::allowKernel(step.file());
        std::ranges::for_each(controls_.recipe.steps, io::loadStepFile);
    });
    withOption(options, "metrics", [&](const QJsonValue& keys) {
        const MetricList named = parseMetrics(keys.toString());
        for (const MetricInfo* metric : named.empty() ? MetricList() : knownMetrics())
            view.metrics[metric] = std::ranges::count(named, metric) > 0;
    });
    withOption(options, "data_range", [&](const QJsonValue& ends) {
        view.matching.range = look.range = {ends[0].toDouble(), ends[1].toDouble()};
        look.mode = RangeMode::Manual;
    });
    withOption(options, "colormap", [&](const QJsonValue& name) {
        look.map = ColorMap(io::parseChoice(name.toString(), colorMapNames));
    });
    workspace_.looks.give(look);
    workspace_.viewModel.setState(view);
    withOption(options, "mode", [&](const QJsonValue& name) {
        constexpr std::array<std::string_view, 5> names{"side", "wipe", "flicker", "difference", "mosaic"};
        io::parseChoice(name.toString(), names);
        if (name.toString().toLower() == "mosaic")
            workspace_.viewModel.set(&ViewState::stack, StackView::Mosaic);
        else if (const auto mode = ViewMode(io::parseChoice(name.toString(), viewModeNames));
                 mode == ViewMode::Flicker)
            workspace_.viewModel.setFlickerTimer(true);
        else
            workspace_.viewModel.chooseMode(mode);
    });
}

void Cell::connectModels() {
    const auto on = [this](const auto& sender, auto signal, auto slot) {
        QObject::connect(&sender, signal, &receiver_, slot);
    };
    on(workspace_.images, &ImageSet::added, [this](Document& document) {
        if (!document.overlay())
            document.steps().set(controls_.recipe);
    });
    on(view_, &ImageView::frameShown, [this] { offerFrame(); });
    on(input_, &ViewInput::clicked, [this](const Scene& scene, int pane, QPointF pixel) {
        if (scene.panes.at(pane).content.mosaic)
            takeClick(workspace_, opener_, scene, pane, pixel);
    });
    on(workspace_.notifier, &Notifier::posted, [this](const QString& message) {
        notice_ = message;
        tellSoon();
    });
    on(workspace_.notifier, &Notifier::withdrawn, [this] {
        notice_.clear();
        tellSoon();
    });
    on(workspace_.comparison, &Comparison::figuresChanged, [this] { keepFigures(); });
    on(workspace_.comparison.probe(), &Probe::changed, [this] { tellSoon(); });
    on(workspace_.stackProbe, &StackProbe::changed, [this] { tellSoon(); });
    on(workspace_.looks, &Looks::changed, [this] { tellSoon(); });
    QObject::connect(&courier_, &Courier::failed, &workspace_.notifier, &Notifier::handle);
    QObject::connect(&stills_, &JobQueue::failed, &workspace_.notifier, &Notifier::handle);

    telling_.setSingleShot(true);
    stillTimer_.setSingleShot(true);
    on(telling_, &QTimer::timeout, [this] { tellState(); });
    on(stillTimer_, &QTimer::timeout, [this] { tellStill({{"kind", "still"}}, false); });
    sinceTold_.start();
    stillTimer_.start(1000);
}

void Cell::keepFigures() {
    const Comparison& comparison = workspace_.comparison;
    // They stay while the next are on their way, or in a loop they could never be read.
    if (comparison.comparer().measures() || !comparison.isRunning()) {
        figures_ = figureLineOf(workspace_);
        remarks_ = remarksOf(workspace_);
        planStill();
    }
    tellSoon();
}

void Cell::serve(const QJsonObject& request) {
    const QString kind = request["kind"].toString();
    const QJsonObject answer{{"kind", kind}, {"answers", request["asks"]}};
    if (kind == "input") {
        hear(request);
    } else if (kind == "take") {
        taking_.setWaiting(++takes_ > 0);
        live_.documents().whenShown(work_, [=, this] {
            tell_(answer, {});
            taking_.setWaiting(--takes_ > 0);
        });
    } else if (kind == "still") {
        answering_.after(allWork_, [=, this] { tellStill(answer, request["isExact"].toBool()); });
    } else {
        tell_(answer, io::jsonBlock(io::recipeFields(controls_.recipe, "/")).toUtf8());
    }
}

void Cell::hear(const QJsonObject& input) {
    heard_ = input["number"].toInt();
    courier_.acknowledge(input["shown"].toInt());
    for (const QJsonValue event : input["events"].toArray()) {
        try {
            play(event.toObject());
        } catch (const Error&) {
            workspace_.notifier.handle(std::current_exception());
        }
    }
    // The browser sends no more than a few inputs that have not been answered.
    told_.remove("heard");
    telling_.stop();
    tellSoon();
    // Soon after the user rests, and not while it would hold up the link.
    if (!input["events"].toArray().isEmpty())
        stillTimer_.start(2000);
}

void Cell::play(const QJsonObject& event) {
    const QString type = event["type"].toString();
    const Size frame = view_.framePixels();
    const QPointF place =
        QPointF(event["x"].toDouble() * frame.width, event["y"].toDouble() * frame.height) / view_.scale();
    const Qt::KeyboardModifiers keys = event["shift"].toBool() ? Qt::ShiftModifier : Qt::NoModifier;
    static const std::map<QString, QEvent::Type> ofMouse{{"press", QEvent::MouseButtonPress},
                                                         {"move", QEvent::MouseMove},
                                                         {"release", QEvent::MouseButtonRelease},
                                                         {"double", QEvent::MouseButtonDblClick}};
    if (ofMouse.contains(type)) {
        QMouseEvent mouse(ofMouse.at(type), place, place, Qt::LeftButton, Qt::LeftButton, keys);
        QCoreApplication::sendEvent(&view_, &mouse);
    } else if (type == "wheel") {
        QWheelEvent wheel(place, place, {}, {0, std::clamp(event["turn"].toInt(), -1200, 1200)}, Qt::NoButton,
                          Qt::ControlModifier, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view_, &wheel);
    } else if (type == "leave") {
        QEvent leave(QEvent::Leave);
        QCoreApplication::sendEvent(&view_, &leave);
    } else if (type == "escape") {
        notice_.clear();
        workspace_.viewModel.set(&ViewState::region, std::nullopt);
    } else if (type == "control") {
        controls_.set(event["key"].toString(), event["value"].toDouble());
    } else if (type == "size") {
        const auto side = [&](const char* name) { return std::clamp(event[name].toInt(), 1, 8192); };
        view_.fixFrameSize({side("width"), side("height")}, std::clamp(event["scale"].toDouble(), 0.25, 8.0));
    } else if (type == "hello") {
        told_ = {};
        courier_.startOver();
        offerFrame();
    }
}

Courier::Paint Cell::painter() const {
    RenderedFrame frame = view_.frame();
    return [frame, scale = view_.scale()] {
        if (!frame.image)
            refuse("there is no picture yet");
        QImage picture = io::toQImage(frame.image).convertToFormat(QImage::Format_RGB32);
        QPainter painter(&picture);
        paintAnnotations(painter, frame, {.scale = scale});
        painter.end();
        return picture;
    };
}

void Cell::offerFrame() {
    const Scene& scene = view_.frame().scene;
    if (scene.panes.empty())
        return;
    workspace_.looks.setRangesShown(view_.rangesShown());
    courier_.offer(painter(), scene.view.mode == ViewMode::Flicker && scene.view.flickerShowsB ? 1 : 0);
    if (!workspace_.viewModel.flickersByTimer())
        planStill();
    tellSoon();
}

void Cell::tellSoon() {
    if (!telling_.isActive())
        telling_.start(int(std::max<qint64>(10, courier_.pause() - sinceTold_.elapsed())));
}

void Cell::tellState() {
    const Comparison& comparison = workspace_.comparison;
    const QJsonObject state{{"heard", heard_},
                            {"controls", controls_.describe()},
                            {"zoom", QString("%1%").arg(valueText(view_.frame().scene.zoom() * 100, 4))},
                            {"readout", readoutOf(workspace_)},
                            {"crosshairs", crosshairsOf(view_.frame().scene, workspace_.viewModel)},
                            {"isOnDivider", view_.cursor().shape() == Qt::SplitHCursor},
                            {"figures", figures_},
                            {"isMeasuring", comparison.hasPair() && comparison.isRunning()},
                            {"remarks", remarks_},
                            {"notice", notice_}};
    // A browser that does not answer may have come late, so it gets all.
    if (state == told_)
        return;
    const bool isSilent = courier_.pause() > 0;
    QJsonObject news{{"kind", "state"}};
    for (auto each = state.begin(); each != state.end(); ++each)
        if (isSilent || told_.value(each.key()) != each.value())
            news[each.key()] = each.value();
    told_ = state;
    sinceTold_.start();
    tell_(news, {});
}

void Cell::planStill() {
    if (!stillTimer_.isActive())
        stillTimer_.start(int(std::max<qint64>(10'000, 20 * courier_.pause())));
}

void Cell::tellStill(QJsonObject message, bool mustBeExact) {
    stillTimer_.stop();
    if (view_.frame().scene.panes.empty())
        return tell_(message, {});
    message["figures"] = workspace_.comparison.isRunning() && !workspace_.comparison.comparer().measures()
                             ? QJsonArray()
                             : figures_;
    message["remarks"] = (remarks_ + ' ' + notice_).trimmed();
    message["width"] = qRound(view_.frame().scene.size.width / view_.scale());
    stills_.add([this, paint = painter(), message, mustBeExact](const JobContext& context) {
        constexpr qsizetype mostBytes = 500'000;
        const QImage picture = paint();
        QByteArray file = exactRows(picture, 0, picture.height());
        if (!mustBeExact && file.size() > mostBytes)
            file = RoughCodec().encode(picture, mostBytes);
        context.deliver([this, message, file] {
            if (const std::pair still(message, file); still != lastStill_)
                tell_(message, file);
            lastStill_ = {message, file};
            lastStill_.first.remove("answers");
        });
    });
}

} // namespace texelview
