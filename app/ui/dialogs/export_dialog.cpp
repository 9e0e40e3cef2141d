#include "ui/dialogs/export_dialog.h"

#include "core/batch/step_changes.h"
#include "ui/dialogs/batch_panel.h"
#include "ui/dialogs/encoding_view.h"
#include "ui/widgets/theme.h"

#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QPushButton>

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

ExportDialog::ExportDialog(QWidget* parent, const ImageSet& images, const texel::ColorSpace& display,
                           ProcessSettings settings, bool isBatch)
    : Dialog(parent, tr("Export"), {1400, 860}), settings_(std::move(settings)),
      image_(images.current()->image()), recipe_(images.current()->steps().recipe()),
      ownRecipes_(images.parkedSteps()), form_(formFor(image_, recipe_, settings_.write)),
      encoding_(new EncodingView(images.current()->engine().value_or(texel::Engine::cpu()), image_, display)),
      batch_(new BatchPanel(image_.path.isEmpty() ? Path() : image_.path.folder(), images.filesRead(),
                            !ownRecipes_.empty())) {
    settings_.read.takenAs = image_.part.takenAs;
    settings_.read.layer = image_.part.layer;
    ownRecipes_[image_.path] = recipe_;

    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().horizontalAdvance("Existing files As the source: OpenEXR") + 64);
    QVBoxLayout* controls = makeColumn(side, 12);
    controls->addLayout(makeScopeRow(isBatch));
    controls->addWidget(form_, 0, Qt::AlignTop);
    controls->addWidget(batch_, 100);
    controls->addStretch(1);
    QHBoxLayout* row = makeRow(nullptr, 16);
    row->addWidget(encoding_, 1);
    row->addWidget(side);
    column().addLayout(row, 1);

    buttons_ = addButtons({});
    keep_ = buttons_->addButton(tr("&Keep as a variant"), QDialogButtonBox::ResetRole);
    keep_->setObjectName("keepEncoding");
    keep_->setToolTip(tr("Adds this encoding to the open images, to compare it with others"));
    connect(keep_, &QPushButton::clicked, this, [this] {
        emit encodingKept(encoding_->outcome()->after, encoding_->title());
        keep_->setEnabled(false);
    });
    connect(form_, &ExportForm::changed, this, &ExportDialog::preview);
    connect(batch_, &BatchPanel::busyChanged, this, &ExportDialog::refreshButtons);
    connect(encoding_, &EncodingView::changed, this, [this] {
        if (const auto& outcome = encoding_->outcome(); outcome && outcome->quality)
            form_->showQuality(*outcome->quality);
        refreshButtons();
    });
    batch_->setVisible(isBatch);
    form_->setBatch(isBatch);
    form_->findChild<QWidget*>("format")->setFocus();
}

QLayout* ExportDialog::makeScopeRow(bool isBatch) {
    QHBoxLayout* row = makeRow(nullptr, 2);
    for (const bool many : {false, true}) {
        auto* button = new QPushButton(many ? tr("Man&y files") : tr("This &image"));
        button->setObjectName(many ? "manyFiles" : "thisImage");
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setAutoDefault(false);
        button->setChecked(many == isBatch);
        connect(button, &QPushButton::clicked, this, [this, many] {
            batch_->setVisible(many);
            form_->setBatch(many);
        });
        connect(batch_, &BatchPanel::busyChanged, button,
                [this, button] { button->setEnabled(!batch_->isRunning()); });
        row->addWidget(button);
    }
    return row;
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
    ProcessSettings settings = settings_;
    settings.recipe = withLastSteps(recipe_);
    // A batch of mixed formats has one set of options for all.
    settings.write = choices().optionsFor(form_->extension(), settings.write);
    encoding_->request(extension(), settings);
}

void ExportDialog::refreshButtons() {
    auto* main = buttons_->findChild<QPushButton*>("accept");
    main->setText(batch_->isHidden() ? tr("&Export…") : tr("&Export all"));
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
    setFocus();
    choices().remember();
    if (batch_->isHidden())
        return Dialog::accept();
    ProcessSettings settings = settings_;
    settings.write = choices().optionsFor(form_->extension(), settings.write);
    settings.recipe = withLastSteps(batch_->usesOwnSteps() ? io::Recipe{} : recipe_);
    for (const auto& [path, recipe] : ownRecipes_)
        if (batch_->usesOwnSteps())
            settings.ownRecipes[path] = withLastSteps(recipe);
    batch_->start(settings, form_->extension());
}

void ExportDialog::reject() {
    batch_->isRunning() ? batch_->cancel() : Dialog::reject();
}

} // namespace texelview
