#include "ui/export/export_form.h"

#include "base/messages.h"
#include "ui/widgets/dialog.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QSlider>
#include <QSpinBox>

namespace texelview {

ExportForm::ExportForm(const ExportChoices& choices, QString sourceExtension, bool isTurnedJpeg)
    : choices_(choices), sourceExtension_(std::move(sourceExtension)), isTurnedJpeg_(isTurnedJpeg),
      form_(makeForm()) {
    setLayout(form_);
    addPresets();
    addFormat();
    addCoefficients();
    addQuality();
    QWidget* limit = addAmount("maxSize", tr("At &most"),
                               {tr("Any size"), "50 kB", "100 kB", "200 kB", "500 kB", "1000 kB", "2000 kB"},
                               "kB", choices_.maxKilobytes);
    limit->setToolTip(tr("Takes the highest quality that fits this size"));
    addChoice(
        "chroma", tr("C&hroma"), {tr("To suit the quality"), tr("4:4:4, full colour"), tr("4:2:0, smaller")},
        [this] { return choices_.chroma ? int(*choices_.chroma) + 1 : 0; },
        [this](int i) {
            choices_.chroma = i > 0 ? std::optional(io::Chroma(i - 1)) : std::nullopt;
            choices_.prefersCoefficients = false;
        });
    addAmount("longEdge", tr("&Long edge"),
              {tr("Full size"), "4096 px", "3000 px", "2048 px", "1600 px", "1080 px", "800 px"}, "px",
              choices_.longEdge)
        ->setToolTip(tr("A smaller image is never enlarged"));

    QStringList spaces{tr("As the source")};
    for (const std::string_view label : describe(texel::stepKindNamed("convert")).parameters[0].choiceLabels)
        spaces << engineWords(label);
    spaces.removeLast();
    addChoice(
        "space", tr("&Colour space"), spaces, [this] { return choices_.space.value_or(-1) + 1; },
        [this](int i) { choices_.space = i > 0 ? std::optional(i - 1) : std::nullopt; });
    addBackground();
    addChoice(
        "metadata", tr("Meta&data"),
        {tr("Keep all"), tr("Without private data"), tr("Without georeferencing too"), tr("None")},
        [this] { return int(choices_.metadata); },
        [this](int i) { choices_.metadata = io::KeptMetadata(i); });
    findChild<QWidget*>("metadata")
        ->setToolTip(tr("Private data is the location, serial numbers, the camera owner's name, the people "
                        "shown and maker "
                        "notes. Fields that are not known go with it; the author and the copyright stay."));

    refreshers_.emplace_back([this, limit] {
        const io::OutputFormat* format = io::outputFormatFor(extension());
        form_->setRowVisible(limit, isLossy());
        form_->setRowVisible(findChild<QWidget*>("chroma"), isLossy() && format && format->hasChromaChoice);
    });
    announce();
}

QString ExportForm::extension() const {
    return !choices_.format.isEmpty() || isBatch_ ? choices_.format : sourceExtension_;
}

bool ExportForm::isLossy() const {
    return choices_.isLossyIn(extension());
}

void ExportForm::setBatch(bool isBatch) {
    isBatch_ = isBatch;
    announce();
}

void ExportForm::showQuality(int quality) {
    qualityFound_ = quality;
    for (const auto& refresher : refreshers_)
        refresher();
}

void ExportForm::setTransparent(bool isTransparent) {
    isTransparent_ = isTransparent;
    for (const auto& refresher : refreshers_)
        refresher();
}

void ExportForm::addPresets() {
    // The background belongs to the page that the picture goes on, and no preset changes it.
    const auto preset = [this](int index) {
        ExportChoices choices = index == 0 ? ExportChoices{} : ExportChoices::forTheWeb();
        choices.background = choices_.background;
        return choices;
    };
    addChoice(
        "preset", tr("&Preset"), {tr("Like the source"), tr("For the web"), tr("Your own")},
        [=, this] { return choices_ == preset(0)   ? 0
                           : choices_ == preset(1) ? 1
                                                   : 2; },
        [=, this](int i) { choices_ = i < 2 ? preset(i) : choices_; });
    findChild<QWidget*>("preset")->setToolTip(
        tr("For the web: WebP in sRGB, at most 2048 pixels long, without private data or a location"));
}

void ExportForm::addBackground() {
    const QList<QColor> colors{Qt::white, Qt::black, QColor(0x808080)};
    addChoice(
        "background", tr("&Background"), {tr("White"), tr("Black"), tr("Grey"), tr("Another colour…")},
        [=, this] {
            return int(colors.contains(choices_.background) ? colors.indexOf(choices_.background)
                                                            : colors.size());
        },
        [=, this](int i) {
            if (const QColor color =
                    i < colors.size() ? colors[i] : QColorDialog::getColor(choices_.background, this);
                color.isValid())
                choices_.background = color;
        });
    auto* box = findChild<QWidget*>("background");
    box->setToolTip(
        tr("It fills transparency in a format that has none. Any other is shown and scored over it."));
    refreshers_.emplace_back([this, box] { form_->setRowVisible(box, isTransparent_ || isBatch_); });
}

void ExportForm::announce() {
    for (const auto& refresher : refreshers_)
        refresher();
    emit changed();
}

void ExportForm::addFormat() {
    QStringList titles{QString()};
    QStringList extensions{QString()};
    for (const io::OutputFormat& format : io::outputFormats()) {
        titles << format.title;
        extensions << format.extensions[0];
    }
    addChoice(
        "format", tr("&Format"), titles, [=, this] { return int(extensions.indexOf(choices_.format)); },
        [=, this](int i) { choices_.format = extensions[i]; });

    auto* lossless = new QCheckBox(tr("L&ossless"));
    lossless->setObjectName("lossless");
    QLabel* kind = plainLabel({}, "hint");
    form_->addRow(QString(), lossless);
    form_->addRow(QString(), kind);
    connect(lossless, &QCheckBox::toggled, this, [this](bool isOn) {
        choices_.isLossless = isOn;
        announce();
    });
    refreshers_.emplace_back([=, this] {
        const io::OutputFormat* format = io::outputFormatFor(extension());
        const bool canBeEither = format && format->canBeLossy && format->canBeLossless;
        findChild<QComboBox*>("format")->setItemText(
            0, isBatch_ ? tr("As each source")
                        : tr("As the source: %1").arg(io::outputFormatFor(sourceExtension_)->title));
        const QSignalBlocker blocker(lossless);
        lossless->setChecked(choices_.isLossless);
        kind->setText(!format              ? tr("Lossy where the format can be")
                      : format->canBeLossy ? tr("Lossy when it is encoded")
                                           : tr("Always lossless"));
        form_->setRowVisible(lossless, canBeEither);
        form_->setRowVisible(kind, !canBeEither);
    });
}

void ExportForm::addCoefficients() {
    auto* box = new QCheckBox(tr("Do &not encode a JPEG again"));
    box->setToolTip(tr("A JPEG that is only turned or flipped keeps its own quality and size"));
    form_->addRow(box);
    connect(box, &QCheckBox::toggled, this, [this](bool isOn) {
        choices_.prefersCoefficients = isOn;
        announce();
    });
    refreshers_.emplace_back([=, this] {
        const bool writesJpeg =
            extension().isEmpty() || io::outputFormatFor(extension()) == io::outputFormatFor("jpg");
        const bool changesPixels = choices_.maxKilobytes || !choices_.lastSteps(false).empty();
        const QSignalBlocker blocker(box);
        box->setChecked(choices_.prefersCoefficients);
        form_->setRowVisible(box, (isTurnedJpeg_ || isBatch_) && writesJpeg && !changesPixels);
    });
}

void ExportForm::addQuality() {
    auto* slider = new QSlider(Qt::Horizontal);
    auto* box = new QSpinBox;
    slider->setObjectName("quality");
    slider->setAccessibleName(tr("Quality"));
    slider->setPageStep(5);
    box->setAccessibleName(slider->accessibleName());
    box->setKeyboardTracking(false);
    auto* both = new QWidget;
    QHBoxLayout* row = makeRow(both);
    row->addWidget(slider, 1);
    row->addWidget(box);
    both->setFocusProxy(slider);
    form_->addRow(tr("&Quality"), both);

    const auto choose = [this](int quality) {
        choices_.quality = quality;
        choices_.maxKilobytes.reset();
        choices_.prefersCoefficients = false;
        announce();
    };
    connect(slider, &QSlider::valueChanged, this, choose);
    connect(box, &QSpinBox::valueChanged, this, choose);
    refreshers_.emplace_back([=, this] {
        const std::array blockers{QSignalBlocker(slider), QSignalBlocker(box)};
        const int highest = *ExportChoices{.quality = 100}.optionsFor(extension(), {}).quality;
        const int quality =
            choices_.maxKilobytes ? qualityFound_.value_or(choices_.quality) : choices_.quality;
        slider->setRange(1, highest);
        box->setRange(1, highest);
        slider->setValue(quality);
        box->setValue(quality);
        form_->setRowVisible(both, isLossy());
    });
}

void ExportForm::addChoice(const char* name, const QString& label, const QStringList& texts,
                           const std::function<int()>& get, const std::function<void(int)>& set) {
    QComboBox* box = choiceBox(name, QString(label).remove('&'), texts);
    box->setMaxVisibleItems(16);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    form_->addRow(label, box);
    connect(box, &QComboBox::activated, this, [this, set](int index) {
        set(index);
        announce();
    });
    refreshers_.emplace_back([box, get] { box->setCurrentIndex(get()); });
}

QWidget* ExportForm::addAmount(const char* name, const QString& label, const QStringList& texts,
                               const QString& unit, std::optional<int>& amount) {
    QComboBox* box = choiceBox(name, QString(label).remove('&'), texts);
    box->setEditable(true);
    box->setCompleter(nullptr);
    box->setInsertPolicy(QComboBox::NoInsert);
    form_->addRow(label, box);
    const auto take = [this, box, &amount] {
        static const QRegularExpression form(R"(^\s*(\d+(?:[.,]\d+)?)\s*(m?))");
        const auto match = form.match(box->currentText().toLower());
        const double number =
            match.captured(1).replace(',', '.').toDouble() * (match.captured(2).isEmpty() ? 1 : 1000);
        const auto next = number >= 1 ? std::optional(int(std::min(number, 1e6))) : std::nullopt;
        box->lineEdit()->setModified(false);
        const bool isNew = next != amount;
        amount = next;
        if (isNew)
            announce();
    };
    connect(box, &QComboBox::activated, this, take);
    connect(box->lineEdit(), &QLineEdit::editingFinished, this, take);
    refreshers_.emplace_back([=, &amount] {
        if (!box->lineEdit()->isModified())
            box->setEditText(amount ? QString("%1 %2").arg(*amount).arg(unit) : texts[0]);
    });
    return box;
}

} // namespace texelview
