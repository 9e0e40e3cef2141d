#include "ui/cell/cell_controls.h"
#include "core/stacks/projection.h"

#include "core/steps/step_edits.h"
#include "core/view/pixel_value.h"
#include "io/recipes/step_text.h"
#include "ui/desktop/translation.h"
#include "ui/stacks/stack_controls.h"
#include "ui/widgets/slider_scale.h"

namespace texelview {

using namespace texel;

QJsonArray CellControls::describe() {
    described_ = {};
    setters_.clear();
    const ImageSet& images = workspace_.images;
    if (!images.currentPicture())
        return {};
    group_ = "bar";
    addModes();
    addZoom();
    addRivals();
    group_ = "look";
    workspace_.viewModel.state().showsMaps() ? addMap() : addLook();
    if (Document* stack = stackInView(images))
        addStack(*stack);
    for (Document* overlay : images.overlays())
        addOverlay(*overlay);
    for (int i = 0; i < std::ssize(recipe.steps); ++i)
        addStep(i);
    return described_;
}

void CellControls::set(const QString& key, double value) {
    describe();
    if (const auto found = setters_.find(key); found != setters_.end())
        Setter(found->second)(value);
}

void CellControls::add(const QString& kind, const QString& key, const QString& label, const QJsonValue& value,
                       const Setter& setter, QJsonObject more) {
    more["kind"] = kind;
    more["group"] = group_;
    more["key"] = key;
    more["label"] = label;
    more["value"] = value;
    described_ << more;
    setters_[key] = setter;
}

void CellControls::addChoice(const QString& key, const QString& label, const QStringList& choices,
                             int current, const std::function<void(int)>& choose) {
    add("choice", key, label, current,
        [=](double index) {
            if (index >= 0 && index < double(choices.size()))
                choose(int(index));
        },
        {{"choices", QJsonArray::fromStringList(choices)}});
}

void CellControls::addModes() {
    ViewModel& viewModel = workspace_.viewModel;
    const auto addMode = [&](ViewMode mode, const QString& label) {
        add("button", io::text(viewModeNames.at(int(mode))), label, viewModel.state().mode == mode,
            [&viewModel, mode](double) {
                mode == ViewMode::Flicker ? viewModel.setFlickerTimer(true) : viewModel.chooseMode(mode);
            });
    };
    if (workspace_.images.pictures().size() > 2)
        addMode(ViewMode::Grid, Text::tr("Grid"));
    if (workspace_.images.pictures().size() == 1 && (recipe.steps.empty() || projects(recipe)))
        return;
    addMode(ViewMode::SideBySide, Text::tr("Side by side"));
    addMode(ViewMode::Wipe, Text::tr("Wipe"));
    addMode(ViewMode::Flicker, Text::tr("Flicker"));
    addMode(ViewMode::Difference, Text::tr("Difference"));
    if (viewModel.state().mode == ViewMode::Flicker)
        add("button", "flip", Text::tr("Flip by hand"), false, [&viewModel](double) {
            viewModel.setFlickerTimer(false);
            viewModel.set(&ViewState::flickerShowsB, !viewModel.state().flickerShowsB);
        });
}

void CellControls::addRivals() {
    ImageSet& images = workspace_.images;
    const std::vector<Document*> pictures = images.pictures();
    const Matching& matching = workspace_.viewModel.state().matching;
    group_ = "rivals";
    if (workspace_.comparison.sizesDiffer() || matching.resizesB)
        add("switch", "resizeB", Text::tr("Resize B to match A"), matching.resizesB,
            [this](double isOn) { workspace_.viewModel.setMatching(&Matching::resizesB, isOn != 0); });
    if (pictures.size() < 3)
        return;
    QStringList names;
    for (const Document* each : std::span(pictures).subspan(1))
        names << each->name();
    const auto current = std::ranges::find(pictures, images.side(1).document) - pictures.begin() - 1;
    addChoice("b", Text::tr("B is"), names, int(current), [&images, pictures](int index) {
        images.setSide(1, {pictures[index + 1]});
        images.setCurrent(pictures[index + 1]);
    });
}

void CellControls::addZoom() {
    ViewModel& viewModel = workspace_.viewModel;
    group_ = "zoom";
    add("button", "fit", Text::tr("Fit"), !viewModel.state().zoom,
        [&viewModel](double) { viewModel.set(&ViewState::zoom, std::nullopt); });
    add("button", "actual", "100%", viewModel.state().zoom == 1.0, [this](double) { input_.zoomTo(1); });
    add("button", "zoomOut", "−", false, [this](double) { input_.zoomStep(-1); });
    add("button", "zoomIn", "+", false, [this](double) { input_.zoomStep(1); });
}

void CellControls::addMap() {
    ViewModel& viewModel = workspace_.viewModel;
    addChoice("map", Text::tr("Map"), mapLabels(), int(viewModel.state().map),
              [&viewModel](int index) { viewModel.set(&ViewState::map, MapKind(index)); });
    add("number", "gain", Text::tr("Gain"), valueText(viewModel.state().gain), [&viewModel](double gain) {
        viewModel.set(&ViewState::gain, std::clamp(gain, gainRange.low, gainRange.high));
    });
    // In a loop, the next measures are mostly on their way.
    if (const std::optional<PairMeasures>& measures = workspace_.comparison.comparer().measures())
        largestError_ = measures->errors.maxError;
    add("button", "fitGain", Text::tr("Fit the largest error"), false,
        [&viewModel, largest = largestError_](double) {
            if (largest > 0)
                viewModel.set(&ViewState::gain,
                              std::clamp(std::floor(1 / largest), gainRange.low, gainRange.high));
        });
}

void CellControls::addLook() {
    Looks& looks = workspace_.looks;
    const ImageVersion target = looks.target();
    if (looks.hasOthers()) {
        const std::vector<ImageVersion> choices = looks.choices();
        QStringList labels;
        for (const ImageVersion& each : choices)
            labels << each.label(false);
        addChoice("lookOf", Text::tr("Look of"), labels,
                  int(std::ranges::find(choices, target) - choices.begin()),
                  [&looks, choices](int index) { looks.choose(choices[index]); });
    }
    addChoice("range", Text::tr("Range"), rangeModeLabels(), int(looks.values().mode),
              [&looks](int index) { looks.setRangeMode(RangeMode(index)); });
    const Interval shown = looks.rangeShown(target).value_or(typeRange(target.format()));
    // An end that passes the other takes it along, so that both can be typed in either order.
    const double span = shown.high - shown.low;
    add("number", "low", Text::tr("from"), valueText(shown.low), [=, &looks](double low) {
        looks.setRange({low, low < shown.high ? shown.high : low + span});
    });
    add("number", "high", Text::tr("to"), valueText(shown.high), [=, &looks](double high) {
        looks.setRange({high > shown.low ? shown.low : high - span, high});
    });
    addChoice("stretch", Text::tr("Stretch"), stretchLabels(), int(looks.values().stretch),
              [&looks](int index) { looks.set(&ValueSettings::stretch, Stretch(index)); });
    addChoice("colormap", Text::tr("Colour map"), colorMapLabels(), int(looks.values().map),
              [&looks](int index) { looks.set(&ValueSettings::map, ColorMap(index)); });
}

void CellControls::addStack(Document& stack) {
    ViewModel& viewModel = workspace_.viewModel;
    const auto addView = [&](StackView view, const QString& label) {
        add("button", io::text(stackViewNames.at(int(view))), label, viewModel.state().stack == view,
            [&viewModel, view](double) { toggleStackView(viewModel, view); });
    };
    group_ = "stack";
    addView(StackView::Mosaic, Text::tr("Mosaic"));
    if (mayBeComposite(stack))
        addView(StackView::Composite, Text::tr("Composite"));
    const io::Axes axes = io::frameAxesOf(stack.image().info.axes);
    for (const io::Axis& axis : axes) {
        if (axesTakenWhole(stack, viewModel.state()).contains(axis.letter))
            continue;
        const int place = io::placeAlong(axes, opener_.wantedPartOf(stack).frame, axis.letter);
        add("slider", QString("axis") + axis.letter, QString(axis.letter), place,
            [this, &stack, axis](double to) {
                goAlong(opener_, stack, axis.letter, int(std::clamp<double>(to, 0, axis.length - 1)));
            },
            {{"last", axis.length - 1}, {"text", Text::tr("%1 of %2").arg(place + 1).arg(axis.length)}});
    }
}

void CellControls::addOverlay(Document& overlay) {
    const auto editing = [&overlay](auto change) {
        return [&overlay, change](auto value) {
            OverlayStyle style = *overlay.overlay();
            change(style, value);
            overlay.setOverlay(style);
        };
    };
    group_ = QString("overlay%1").arg(workspace_.images.indexOf(&overlay));
    add("switch", group_, overlay.name(), overlay.overlay()->isShown,
        editing([](OverlayStyle& style, double isOn) { style.isShown = isOn != 0; }));
    QStringList titles;
    for (const OverlayManner& each : overlayManners())
        titles << each.title;
    addChoice(group_ + ".manner", Text::tr("as"), titles, mannerShown(workspace_.stage.contents(), overlay),
              editing([](OverlayStyle& style, int index) {
                  const OverlayManner manner = overlayManners().at(index);
                  std::tie(style.kind, style.drawsLines) = std::tie(manner.kind, manner.drawsLines);
              }));
    add("slider", group_ + ".opacity", Text::tr("Opacity"), qRound(100 * overlay.overlay()->opacityNow()),
        editing(
            [](OverlayStyle& style, double percent) { style.opacity = std::clamp(percent / 100, 0.0, 1.0); }),
        {{"last", 100}});
}

void CellControls::addStep(int index) {
    const Step& step = recipe.steps[index];
    const StepInfo& info = texel::describe(step.kind);
    group_ = QString("step%1").arg(index);
    add("switch", group_, engineWords(info.label), step.enabled,
        [this, index](double isOn) { editStep(index, [&](Step& edited) { edited.enabled = isOn != 0; }); });
    for (const ParameterInfo& parameter : info.parameters) {
        if (parameter.type == ParameterType::Number &&
            workspace_.images.currentPicture()->readsParameter(step, parameter))
            addNumber(index, parameter);
        if (parameter.type != ParameterType::Choice)
            continue;
        QStringList labels;
        std::ranges::transform(parameter.choiceLabels, std::back_inserter(labels), engineWords);
        addChoice(group_ + '.' + io::text(parameter.name), engineWords(parameter.label), labels,
                  int(step.number(parameter.name)), [this, index, &parameter](int choice) {
                      editStep(index, [&](Step& edited) { edited.set(parameter.name, double(choice)); });
                  });
    }
}

void CellControls::addNumber(int index, const ParameterInfo& parameter) {
    const Step& step = recipe.steps[index];
    const double value = step.number(parameter.name);
    SliderScale scale{parameter};
    scale.bringInReach(value);
    if (const Point sides = parameter.sliderEndInSides; sides != Point{})
        scale.parameter.usualRange.high =
            sides.x * inputSizeOf(index).width + sides.y * inputSizeOf(index).height;
    // One that follows this one keeps doing so until it is set itself.
    const auto& all = texel::describe(step.kind).parameters;
    const ParameterInfo* next = &parameter == &all.back() ? nullptr : &parameter + 1;
    const bool leads = next && next->followsPrevious && step.number(next->name) == value;
    const auto setter = [=, this, &parameter](double to) {
        to = std::clamp(parameter.whole ? std::round(to) : to, parameter.range.low, parameter.range.high);
        editStep(index, [&](Step& edited) {
            edited.set(parameter.name, to);
            if (leads)
                edited.set(next->name, to);
        });
    };
    const QString key = group_ + '.' + io::text(parameter.name);
    add("slider", key + ".slider", engineWords(parameter.label), scale.positionOf(value),
        [=](double position) {
            setter(scale.valueAt(int(std::clamp<double>(position, 0, SliderScale::steps))));
        },
        {{"last", SliderScale::steps}});
    add("number", key, {}, io::numberText(value), setter,
        {{"text", io::text(parameter.unit)}, {"name", engineWords(parameter.label)}});
}

void CellControls::editStep(int index, const std::function<void(Step&)>& change) {
    Step next = recipe.steps[index];
    change(next);
    recipe.steps[index] = stepFittedTo(next, inputSizeOf(index));
    for (Document* picture : workspace_.images.pictures())
        picture->steps().set(recipe);
}

Size CellControls::inputSizeOf(int index) const {
    const Size source = workspace_.images.side(0).document->image().info.size;
    return sizeBefore(source, recipe.steps, index).value_or(source);
}

} // namespace texelview
