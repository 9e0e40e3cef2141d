#include "ui/export/export_dialog.h"

#include "core/effects/step_changes.h"
#include "core/steps/step_edits.h"
#include "ui/export/batch_panel.h"
#include "ui/export/encoding_view.h"
#include "ui/export/format_panel.h"
#include "ui/widgets/theme.h"

#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QPushButton>
#include <QScrollBar>

namespace texelview {
namespace {

ExportForm* formFor(const Frame& image, const io::Recipe& recipe, const io::WriteOptions& given) {
    ExportChoices choices = ExportChoices::remembered(given);
    // The JPEG chosen for an earlier photograph must not clip HDR or data.
    if (const io::FileInfo& info = image.info;
        (info.pixelFormat.isData() || traitsOf(info.pixelFormat.depth).isFloat) &&
        !choices.format.isEmpty() &&
        io::storableDepth("a." + choices.format, info.pixelFormat.depth, info.pixelFormat.isData()) !=
            info.pixelFormat.depth)
        choices.format.clear();
    return new ExportForm(choices, ExportChoices{}.extensionFor(image, image.path),
                          image.info.format == "jpeg" && !image.path.isEmpty() && turnOf(recipe.steps));
}

} // namespace

ExportDialog::ExportDialog(QWidget* parent, const Document& document, const BatchSources& sources,
                           const texel::ColorSpace& display, ProcessSettings settings, ExportScope scope)
    : Dialog(parent, tr("Export"), {1400, 860}), settings_(std::move(settings)), image_(document.image()),
      recipe_(document.steps().recipe()), form_(formFor(image_, recipe_, settings_.write)),
      encoding_(new EncodingView(document.engine().value_or(texel::Engine::cpu()), image_, display)),
      formats_(new FormatPanel(*encoding_)), batch_(new BatchPanel(sources, scope == ExportScope::Keepers)) {
    setWindowTitle(tr("Export %1").arg(document.name()));
    settings_.read.takenAs = image_.part.takenAs;
    settings_.read.layer = image_.part.layer;

    auto* pages = new QWidget;
    QVBoxLayout* controls = makeColumn(pages, 12, {0, 0, 4, 0});
    for (QWidget* widget : std::initializer_list<QWidget*>{form_, formats_, batch_})
        controls->addWidget(widget);
    controls->addStretch();
    QScrollArea* scroll = scrolling(pages);
    // A batch's progress and outcome stand at the end.
    connect(batch_, &BatchPanel::busyChanged, scroll, [this, scroll] {
        QTimer::singleShot(50, scroll, [this, scroll] {
            scroll->ensureWidgetVisible(batch_->findChild<QWidget*>("batchStatus"), 0, 60);
        });
    });
    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().horizontalAdvance("Colour space Without georeferencing too") + 72);
    QVBoxLayout* sideColumn = makeColumn(side, 10);
    sideColumn->addLayout(makeTabs());
    sideColumn->addWidget(scroll, 1);
    QHBoxLayout* row = makeRow(nullptr, 16);
    row->addWidget(encoding_, 1);
    row->addWidget(side);
    column().addLayout(row, 1);

    buttons_ = addButtons({});
    keep_ = buttons_->addButton(tr("&Keep as a variant"), QDialogButtonBox::ResetRole);
    keep_->setObjectName("keepEncoding");
    keep_->setToolTip(tr("Adds this encoding to the open images, to compare it with others"));
    connect(keep_, &QPushButton::clicked, this, [this] {
        emit encodingKept(encoding_->outcome()->decoded, encoding_->outcome()->title);
        keep_->setEnabled(false);
    });
    connect(form_, &ExportForm::changed, this, &ExportDialog::preview);
    connect(batch_, &BatchPanel::busyChanged, this, &ExportDialog::refreshButtons);
    connect(batch_, &BatchPanel::stepsChanged, this, &ExportDialog::preview);
    connect(formats_, &FormatPanel::saveWanted, this, &ExportDialog::saveWanted);
    connect(encoding_, &EncodingView::changed, this, [this] {
        if (const auto& outcome = encoding_->outcome(); outcome && page_ != Page::Formats) {
            form_->setTransparent(outcome->isTransparent);
            if (outcome->quality)
                form_->showQuality(*outcome->quality);
        }
        refreshButtons();
    });
    turnTo(scope == ExportScope::Image ? Page::Image : Page::Batch);
    form_->findChild<QWidget*>("format")->setFocus();
}

QLayout* ExportDialog::makeTabs() {
    QHBoxLayout* row = makeRow(nullptr, 0);
    const std::array<std::pair<const char*, QString>, 3> titles{{{"thisImage", tr("This &image")},
                                                                 {"compareFormats", tr("Compare f&ormats")},
                                                                 {"manyFiles", tr("Man&y files")}}};
    for (int i = 0; i < std::ssize(tabs_); ++i) {
        row->addWidget(tabs_[i] = tabButton(titles[i].first, titles[i].second));
        connect(tabs_[i], &QAbstractButton::clicked, this, [this, i] { turnTo(Page(i)); });
    }
    row->addStretch();
    // Lossy formats are made for pictures.
    tabs_[int(Page::Formats)]->setHidden(image_.info.pixelFormat.isData());
    return row;
}

void ExportDialog::turnTo(Page page) {
    const bool isAnother = page != page_;
    page_ = page;
    for (int i = 0; i < std::ssize(tabs_); ++i)
        tabs_[i]->setChecked(Page(i) == page);
    form_->setVisible(page != Page::Formats);
    formats_->setVisible(page == Page::Formats);
    batch_->setVisible(page == Page::Batch);
    if (page != Page::Formats)
        form_->setBatch(page == Page::Batch);
    else if (isAnother)
        compareFormats();
}

void ExportDialog::compareFormats() {
    ProcessSettings settings = settings_;
    settings.recipe = withLastSteps(recipe_);
    const std::vector<texel::Step>& steps = settings.recipe.steps;
    const std::int64_t pixels =
        sizeBefore(image_.info.size, steps, int(steps.size())).value_or(image_.info.size).pixels();
    // A bit for each pixel, at which formats differ; or the size of a lossy file on show that is smaller.
    const auto& shown = encoding_->outcome();
    const std::int64_t bytes = shown && shown->quality.value_or(100) < 100
                                   ? std::min<std::int64_t>(shown->bytes, pixels / 8)
                                   : pixels / 8;
    formats_->start(choices(), settings, int((bytes + 999) / 1000), pixels);
}

QString ExportDialog::extension() const {
    return choices().extensionFor(image_, image_.path);
}

io::Recipe ExportDialog::withLastSteps(io::Recipe recipe) const {
    std::ranges::copy(choices().lastSteps(image_.info.pixelFormat.isData()),
                      std::back_inserter(recipe.steps));
    return recipe;
}

void ExportDialog::preview() {
    if (page_ == Page::Formats)
        return;
    ProcessSettings settings = settings_;
    settings.recipe = withLastSteps(page_ == Page::Batch ? batch_->stepsOfImage() : recipe_);
    // A batch of mixed formats has one set of options for all.
    settings.write = choices().optionsFor(form_->extension(), settings.write);
    encoding_->request({{extension(), settings}});
}

void ExportDialog::refreshButtons() {
    auto* main = buttons_->findChild<QPushButton*>("accept");
    main->setText(page_ == Page::Batch ? tr("&Export all") : tr("&Export…"));
    main->setVisible(page_ != Page::Formats);
    main->setDefault(true);
    keep_->setVisible(page_ == Page::Image);
    for (QAbstractButton* tab : tabs_)
        tab->setEnabled(!batch_->isRunning());
    main->setEnabled(!batch_->isRunning());
    form_->setEnabled(!batch_->isRunning());
    keep_->setEnabled(encoding_->outcome().has_value());
    buttons_->button(QDialogButtonBox::Cancel)->setText(batch_->isRunning() ? tr("Stop") : tr("Close"));
}

void ExportDialog::keyPressEvent(QKeyEvent* event) {
    // Enter in a field takes its value, so that it can be seen before anything is written.
    const bool isTyping = focusWidget() && (focusWidget()->inherits("QAbstractSpinBox") ||
                                            focusWidget()->property("editable").toBool());
    if (!isTyping || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter))
        Dialog::keyPressEvent(event);
}

void ExportDialog::accept() {
    if (page_ == Page::Formats)
        return;
    setFocus();
    choices().remember();
    if (page_ == Page::Image)
        return Dialog::accept();
    ProcessSettings settings = settings_;
    settings.write = choices().optionsFor(form_->extension(), settings.write);
    settings.recipe = withLastSteps({});
    batch_->start(settings, form_->extension());
}

void ExportDialog::reject() {
    batch_->isRunning() ? batch_->cancel() : Dialog::reject();
}

} // namespace texelview
