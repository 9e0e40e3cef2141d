// The part of StepCard that has controls for particular kinds of step.
#include "base/messages.h"
#include "core/steps/preview.h"
#include "core/steps/step_edits.h"
#include "io/recipes/step_text.h"
#include "ui/steps/curve_editor.h"
#include "ui/steps/formula_editor.h"
#include "ui/steps/kernel_editor.h"
#include "ui/steps/kernel_report_view.h"
#include "ui/steps/step_card.h"
#include "ui/steps/step_tools.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"
#include <QDesktopServices>
#include <QUrl>

#include <QPushButton>

namespace texelview {

using namespace texel;

ValueEditor* StepCard::addEditor(const ParameterInfo& parameter) {
    auto* editor = new ValueEditor(parameter, parameter.unit == "°");
    body_->addWidget(editor);
    connect(editor, &ValueEditor::dragStarted, this, &StepCard::beginGesture);
    connect(editor, &ValueEditor::dragEnded, this, &StepCard::endGesture);
    return editor;
}

void StepCard::addCurve() {
    const std::vector<ParameterInfo>& curves = describe(kind_).parameters;
    QStringList names{tr("All")};
    for (const ParameterInfo& channel : std::span(curves).subspan(1))
        names << engineWords(channel.label);
    QComboBox* channel = choiceBox("curveChannel", tr("The channel whose curve is edited"), names);
    auto* editor = new CurveEditor;
    body_->addWidget(editor);
    addRow(tr("Channel"), channel);

    const auto display = [=, this, &curves] {
        CurveEditor::Curves points;
        for (std::size_t i = 0; i < points.size(); ++i)
            for (const ParameterValue rows = step().get(curves[i].name);
                 const auto& point : std::get<NumberRows>(rows))
                points[i].insert(points[i].end(), point.begin(), point.end());
        editor->display(points, channel->currentIndex());
    };
    connect(channel, &QComboBox::currentIndexChanged, this, display);
    connect(editor, &CurveEditor::dragStarted, this, &StepCard::beginGesture);
    connect(editor, &CurveEditor::dragEnded, this, &StepCard::endGesture);
    connect(editor, &CurveEditor::edited, this, [=, this, &curves](const std::vector<double>& points) {
        NumberRows rows;
        const bool doesNothing = channel->currentIndex() > 0 && points == CurveEditor::identity;
        for (std::size_t i = 0; i < points.size() && !doesNothing; i += 2)
            rows.push_back({points[i], points[i + 1]});
        edit([&](Step& s) { s.set(curves[channel->currentIndex()].name, rows); });
    });
    refreshers_.emplace_back(display);
    refreshers_.emplace_back([this, editor, counted = std::pair<Surface, io::Recipe>()]() mutable {
        const std::pair input{
            document_.original().surface,
            io::Recipe{{stack_.steps().begin(), stack_.steps().begin() + index_}, stack_.recipe().light}};
        if (!input.first || counted == input)
            return;
        counted = input;
        // Of what reaches this step; a preview of it has the same shape.
        histogram_.start([editor, input, engine = *document_.engine()](const JobContext& context) {
            Pipeline pipeline(engine, 0);
            const Surface small =
                makePreview(engine, pipeline, input.first, input.second, {0, 0, 1, 1}).surface;
            context.deliver([editor, bins = histogram(engine, small)] { editor->setHistogram(bins); });
        });
    });
}

void StepCard::addKernel() {
    auto* editor = new KernelEditor;
    body_->addWidget(editor);
    connect(editor, &KernelEditor::edited, this,
            [this](const io::TypedKernel& kernel) { edit([&](Step& s) { io::setKernel(s, kernel); }); });
    refreshers_.emplace_back([this, editor] {
        editor->display({std::get<NumberRows>(step().get("weights")), step().number("divisor")});
    });
}

void StepCard::addFormula() {
    auto* editor = new FormulaEditor;
    body_->addWidget(editor);
    connect(editor, &FormulaEditor::typingStarted, this, &StepCard::beginGesture);
    connect(editor, &FormulaEditor::typingEnded, this, &StepCard::endGesture);
    connect(editor, &FormulaEditor::edited, this, [this](const QString& formula, std::optional<double> p1) {
        edit([&](Step& s) {
            s.set("expression", formula.toStdString());
            s.set("p1", p1.value_or(s.number("p1")));
        });
    });
    refreshers_.emplace_back([this, editor] { editor->display(io::stepArgument(step())); });
}

void StepCard::addKernelButtons() {
    auto* open = new QPushButton(tr("Open in an editor"));
    open->setToolTip(tr("Any editor will do: each save shows here"));
    connect(open, &QPushButton::clicked, this, [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(Path(step().file()).absolute().stored()));
    });
    auto* allow = new QPushButton(tr("Let it run"));
    connect(allow, &QPushButton::clicked, this, [this] { emit consentGiven(step().file()); });
    refreshers_.emplace_back([this, allow] { allow->setVisible(!step().kernel && !step().file().empty()); });
    auto* row = new QHBoxLayout;
    row->addWidget(open);
    row->addWidget(allow);
    body_->addLayout(row);
}

void StepCard::addKernelReport() {
    auto* view = new KernelReportView;
    body_->addWidget(view);
    refreshers_.emplace_back([this, view] {
        view->display(step().enabled ? document_.reportOn(step()) : nullptr,
                      step().enabled && document_.isRunning());
    });
}

void StepCard::addBalance() {
    const auto addCast = [&](std::string_view name, std::string_view label, const QString& help,
                             double Cast::*field) {
        ValueEditor* editor = addEditor(
            {.name = name, .label = label, .range = {-1000, 1000}, .usualRange = {-90, 90}, .whole = true});
        editor->setToolTip(help);
        connect(editor, &ValueEditor::edited, this, [this, field](double value) {
            Cast cast = Cast::of(step());
            cast.*field = value;
            edit([&](Step& s) { s.setNumbers(cast.gains()); });
        });
        refreshers_.emplace_back([=, this] { editor->display(std::round(Cast::of(step()).*field) + 0.0); });
    };
    addCast("temperature", QT_TRANSLATE_NOOP("Steps", "Temp."), tr("Temperature, from cool to warm"),
            &Cast::temperature);
    addCast("tint", QT_TRANSLATE_NOOP("Steps", "Tint"), tr("From green to magenta"), &Cast::tint);

    auto* gains = new QWidget;
    QHBoxLayout* row = makeRow(gains, 3);
    for (const ParameterInfo& gain : describe(kind_).parameters) {
        auto* box = new NumberBox(engineWords(gain.label), gain.range, 3);
        box->setToolTip(box->accessibleName());
        box->setSingleStep(0.01);
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        row->addWidget(box);
        connect(box, &NumberBox::valueChanged, this,
                [this, &gain](double value) { edit([&](Step& s) { s.set(gain.name, value); }); });
        refreshers_.emplace_back([this, box, &gain] { box->display(step().number(gain.name)); });
    }
    addRow(tr("R, G, B"), gains);
}

void StepCard::addToolButtons() {
    const ImageTool tool = describe(kind_).tool;
    if (tool == ImageTool::None)
        return;
    auto* row = new QHBoxLayout;
    body_->addLayout(row);
    const auto add = [&](const char* iconName, const QString& text, const std::function<void()>& action) {
        auto* button = new QPushButton(icon(iconName), text);
        button->setObjectName(iconName);
        button->setFocusPolicy(Qt::TabFocus);
        // Queued, as a tool may rewrite the steps and so replace this card.
        connect(button, &QPushButton::clicked, this, action, Qt::QueuedConnection);
        row->addWidget(button, 1);
    };
    const auto turning = [this](double by) {
        return [=, this] {
            edit([&](Step& s) { s.set("degrees", std::remainder(s.number("degrees") + by, 360) + 0.0); });
        };
    };
    switch (tool) {
    case ImageTool::None: break;
    case ImageTool::Rectangle:
    case ImageTool::Shape: add("crop", tr("Drag on the image"), [this] { tools_.crop(index_); }); break;
    case ImageTool::Horizon: add("level", tr("Drag along a horizon"), [this] { tools_.straighten(); }); break;
    case ImageTool::GreyPoint: add("picker", tr("Pick a grey"), [this] { tools_.pickGrey(index_); }); break;
    case ImageTool::QuarterTurns:
        add("turn-left", tr("90° left"), turning(-90));
        add("turn-right", tr("90° right"), turning(90));
    }
}

} // namespace texelview
