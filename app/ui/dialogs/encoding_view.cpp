#include "ui/dialogs/encoding_view.h"

#include "base/messages.h"
#include "io/recipes/step_text.h"
#include "ui/viewport/view_input.h"
#include "ui/widgets/theme.h"

namespace texelview {

EncodingView::EncodingView(const texel::Engine& engine, const Frame& image, const texel::ColorSpace& display)
    : workspace_({engine.isCuda() ? BackendKind::Auto : BackendKind::Cpu},
                 {false, [engine](int) { return engine; }}),
      preview_(engine, image), sourceBytes_(image.info.fileBytes),
      view_(new ImageView(workspace_.stage, workspace_.viewModel, workspace_.engines, workspace_.notifier,
                          DisplayPath::Raster)),
      size_(plainLabel({}, "encodedSize")), figures_(plainLabel({}, "encodedFigures")),
      remarks_(paragraph({}, "hint")) {
    workspace_.viewModel.setDisplaySpace(display);
    workspace_.viewModel.chooseMode(ViewMode::SideBySide);
    workspace_.viewModel.set(&ViewState::zoom, 1.0);
    workspace_.viewModel.set(&ViewState::map, texel::MapKind::Flip);
    workspace_.viewModel.set(&ViewState::gain, 3.0);
    workspace_.comparison.setMeasuring(true);
    for (QLabel* label : {size_, figures_})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    remarks_->setAccessibleName(tr("Remarks"));

    QVBoxLayout* column = makeColumn(this, 4);
    column->addLayout(makeControls());
    column->addWidget(view_, 1);
    for (QLabel* label : {size_, figures_, remarks_})
        column->addWidget(label);

    connect(&preview_, &ExportPreview::ready, this, &EncodingView::receive);
    connect(&preview_, &ExportPreview::failed, this, [this](const std::exception_ptr& failure) {
        size_->setText(tr("This cannot be exported"));
        remarks_->setText(messageOf(failure));
        workspace_.images.clear();
    });
    connect(&workspace_.notifier, &Notifier::posted, remarks_, &QLabel::setText);
    connect(&workspace_.comparison, &Comparison::figuresChanged, this, &EncodingView::showFigures);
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

void EncodingView::request(const QString& extension, const ProcessSettings& settings) {
    extension_ = extension;
    outcome_.reset();
    preview_.request(extension, settings);
    size_->setText(tr("Encoding…"));
    showFigures();
    emit changed();
}

QString EncodingView::title() const {
    const io::OutputFormat& format = *io::outputFormatFor(extension_);
    if (!format.canBeLossless && !outcome_->quality)
        return tr("%1, not encoded again").arg(format.title);
    const bool isLossless = format.canBeLossless && outcome_->quality.value_or(100) == 100;
    return isLossless ? tr("%1, lossless").arg(format.title)
                      : tr("%1, quality %2").arg(format.title).arg(*outcome_->quality);
}

void EncodingView::receive(const ExportPreview::Outcome& outcome) {
    outcome_ = outcome;
    ImageSet& images = workspace_.images;
    if (images.count() == 0) {
        images.add(outcome.before, {}).setLabel(tr("Before encoding"));
        images.add(outcome.after, {});
    } else {
        if (images.at(0).image().source != outcome.before.source)
            images.at(0).setImage(outcome.before);
        images.at(1).setImage(outcome.after);
    }
    images.at(1).setLabel(title());

    QStringList parts{bytesText(outcome.bytes), title(),
                      io::text(outcome.after.info.size).replace('x', " × ")};
    if (sourceBytes_ > 0)
        parts << tr("%1% of the source").arg(100.0 * double(outcome.bytes) / double(sourceBytes_), 0, 'f', 0);
    size_->setText(parts.join("  ·  "));
    remarks_->setText(outcome.remarks.join(' '));
    emit changed();
}

void EncodingView::showFigures() {
    const auto& measures = workspace_.comparison.comparer().measures();
    if (!outcome_ || !measures)
        return figures_->setText(" ");
    if (measures->errors.differingPixels == 0)
        return figures_->setText(tr("Every pixel is identical."));
    QStringList parts;
    const Figures figures = figuresOf(*measures);
    for (int i = 0; i < figures.size(); ++i)
        if (measures->values[i].first->notation == texel::Notation::Decimals)
            parts << figures[i].first + ' ' + figures[i].second;
    figures_->setText(parts.join("     "));
}

} // namespace texelview
