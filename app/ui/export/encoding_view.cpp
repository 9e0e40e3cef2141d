#include "ui/export/encoding_view.h"

#include "base/messages.h"
#include "core/pairs/verdict.h"
#include "io/recipes/step_text.h"
#include "ui/viewport/view_input.h"
#include "ui/widgets/theme.h"

namespace texelview {

namespace {

QString scoreLine(const PairMeasures& measures) {
    if (measures.errors.differingPixels == 0)
        return Text::tr("Every pixel is identical.");
    QStringList parts{verdictOf(measures) + '.'};
    for (const auto& [name, value] : figuresOf(measures))
        parts << QString(name + ' ' + value).replace(' ', QChar::Nbsp);
    return parts.join("    ");
}

} // namespace

EncodingView::EncodingView(const texel::Engine& engine, const Frame& image, const texel::ColorSpace& display)
    : workspace_({engine.isCuda() ? BackendKind::Auto : BackendKind::Cpu},
                 {false, [engine](int) { return engine; }}),
      preview_(engine, image), sourceBytes_(image.info.fileBytes),
      view_(new ImageView(workspace_.stage, workspace_.viewModel, workspace_.engines, workspace_.notifier,
                          DisplayPath::Raster)),
      size_(elidedLabel("encodedSize")), figures_(paragraph({}, "encodedFigures")),
      remarks_(paragraph({}, "hint")) {
    workspace_.viewModel.setDisplaySpace(display);
    workspace_.viewModel.chooseMode(ViewMode::SideBySide);
    workspace_.viewModel.set(&ViewState::zoom, 1.0);
    workspace_.viewModel.set(&ViewState::map, texel::MapKind::Flip);
    workspace_.viewModel.set(&ViewState::gain, 3.0);
    // The scores come with the encodings, so the grid needs none of its own.
    MetricChoices none;
    for (const texel::MetricInfo& metric : texel::metricCatalog())
        none[&metric] = false;
    workspace_.viewModel.set(&ViewState::metrics, none);
    workspace_.scoreboard.setMeasuring(false);
    remarks_->setAccessibleName(tr("Remarks"));

    QVBoxLayout* column = makeColumn(this, 4);
    column->addLayout(makeControls());
    column->addWidget(view_, 1);
    for (QLabel* label : {size_, figures_, remarks_})
        column->addWidget(label);

    const auto take = [this](int index, const Result& result) {
        results_[index] = result;
        shown_[index] = result.outcome;
        showPictures();
        showFigures();
        emit changed();
    };
    connect(&preview_, &ExportPreview::ready, this,
            [take](int index, const ExportPreview::Outcome& outcome) { take(index, {outcome}); });
    connect(&preview_, &ExportPreview::failed, this, [take](int index, const QString& cause) {
        take(index, {{}, cause});
    });
    connect(&workspace_.notifier, &Notifier::posted, remarks_, &QLabel::setText);
}

EncodingView::~EncodingView() {
    // It refers to the workspace.
    delete view_;
}

QLayout* EncodingView::makeControls() {
    ViewModel& model = workspace_.viewModel;
    auto* input = new ViewInput(model, *view_);
    QHBoxLayout* row = makeRow(nullptr, 2);
    const auto add = [&](const char* name, const QString& text, const std::function<void()>& action,
                         const std::function<bool()>& isOn) {
        QToolButton* button = iconButton(name, text);
        button->setText(text);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setIconSize({16, 16});
        button->setCheckable(true);
        button->setChecked(isOn());
        connect(button, &QToolButton::clicked, this, [=] {
            action();
            button->setChecked(isOn());
        });
        connect(&model, &ViewModel::changed, button, [=] { button->setChecked(isOn()); });
        row->addWidget(button);
    };
    const auto addMode = [&](const char* name, const QString& text, ViewMode mode) {
        add(
            name, text,
            [&model, mode] {
                mode == ViewMode::Flicker ? model.setFlickerTimer(true) : model.chooseMode(mode);
            },
            [&model, mode] { return model.state().mode == mode; });
    };
    addMode("grid", tr("All"), ViewMode::Grid);
    addMode("side", tr("Side by side"), ViewMode::SideBySide);
    addMode("wipe", tr("Wipe"), ViewMode::Wipe);
    addMode("flicker", tr("Flicker"), ViewMode::Flicker);
    addMode("difference", tr("Difference"), ViewMode::Difference);
    row->addStretch();
    add(
        "fit", tr("Fit"), [&model] { model.set(&ViewState::zoom, std::nullopt); },
        [&model] { return !model.state().zoom; });
    add(
        "actual", tr("100%"), [input] { input->zoomTo(1); }, [&model] { return model.state().zoom == 1; });
    return row;
}

void EncodingView::request(const std::vector<ExportPreview::Request>& requests) {
    const bool areSeveral = requests.size() > 1;
    if (requests.size() != shown_.size()) {
        shown_.assign(requests.size(), {});
        chosen_ = 0;
        showPictures();
        workspace_.viewModel.chooseMode(areSeveral ? ViewMode::Grid : ViewMode::SideBySide);
    }
    findChild<QWidget*>("grid")->setVisible(areSeveral);
    for (QLabel* label : {size_, figures_, remarks_})
        label->setHidden(areSeveral);
    results_.assign(requests.size(), {});
    preview_.request(requests);
    showFigures();
    emit changed();
}

void EncodingView::choose(int index) {
    chosen_ = index;
    showPictures();
}

void EncodingView::showPictures() {
    ImageSet& images = workspace_.images;
    int count = 0;
    const auto show = [&](const Frame& frame, const QString& label) {
        Document& document = count < images.count() ? images.at(count) : images.add(frame, {});
        if (document.image().source != frame.source)
            document.setImage(frame);
        document.setLabel(label);
        ++count;
        return &document;
    };
    for (int i = 0; i < std::ssize(shown_); ++i) {
        if (!shown_[i])
            continue;
        if (count == 0)
            show(shown_[i]->before, tr("Before encoding"));
        if (Document* document = show(shown_[i]->after, shown_[i]->title); i == chosen_)
            images.setSide(1, {document});
    }
    while (images.count() > count)
        images.remove(&images.at(images.count() - 1));
}

void EncodingView::showFigures() {
    const auto& [outcome, failure] = results_[0];
    figures_->setText(outcome && outcome->measures ? scoreLine(*outcome->measures) : " ");
    if (!outcome) {
        size_->setText(failure.isEmpty() ? tr("Encoding…") : tr("This cannot be exported"));
        if (!failure.isEmpty())
            remarks_->setText(failure);
        return;
    }
    QStringList parts{bytesText(outcome->bytes), outcome->title,
                      io::text(outcome->after.info.size).replace('x', " × ")};
    if (sourceBytes_ > 0)
        parts
            << tr("%1% of the source").arg(100.0 * double(outcome->bytes) / double(sourceBytes_), 0, 'f', 0);
    size_->setText(parts.join("  ·  "));
    remarks_->setText((outcome->isTransparent
                           ? tr("Transparency is shown and scored over the background.") + ' '
                           : QString()) +
                      outcome->remarks.join(' '));
}

} // namespace texelview
