#include "ui/dialogs/figure_dialog.h"
#include <QCheckBox>

#include "base/messages.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_editor.h"

#include <QAbstractItemView>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QListWidgetItem>
#include <QScrollArea>
#include <QTransform>
#include <QVBoxLayout>

namespace texelview {

using namespace texel;

struct FigureDialog::Measured {
    std::mutex mutex;
    std::optional<Figure> figure;
    MetricList metrics;
};

FigureDialog::FigureDialog(QWidget* parent, ImageSet& images, ViewModel& viewModel,
                           const Comparison& comparison, const Stage& stage)
    : Dialog(parent, tr("Figure"), {1240, 680}), images_(images), viewModel_(viewModel),
      comparison_(comparison), stage_(stage), picture_(new PictureView),
      format_(choiceBox("format", tr("PDF keeps the labels as text"), {"PNG", "PDF"})),
      clear_(new QPushButton(tr("Remove the &insets"))), measured_(std::make_shared<Measured>()) {
    const FigureChoices& choices = viewModel.state().figure;
    auto* width = new NumberBox(tr("Width"), figureWidthRange, 0, tr("pixels"));
    width->display(choices.width);
    connect(width, &NumberBox::valueChanged, this,
            [this](double value) { change([&](FigureChoices& next) { next.width = int(value); }); });
    QComboBox* ground = choiceBox("ground", tr("What lies behind the panes"), {tr("Light"), tr("Dark")});
    ground->setCurrentIndex(choices.background.lightness() < 128);
    connect(ground, &QComboBox::activated, this, [this](int isDark) {
        change([&](FigureChoices& next) { next.background = isDark != 0 ? QColor(0x181818) : Qt::white; });
    });
    clear_->setAutoDefault(false);
    connect(clear_, &QPushButton::clicked, this,
            [this] { change([](FigureChoices& next) { next.insets.clear(); }); });
    picture_->allowDragging();
    connect(picture_, &PictureView::dragged, this, &FigureDialog::takeDrag);

    QFormLayout* form = makeForm();
    auto* maps = new QCheckBox(tr("A row of error &maps"));
    maps->setChecked(choices.showsMaps);
    connect(maps, &QCheckBox::clicked, this,
            [this](bool isOn) { change([&](FigureChoices& next) { next.showsMaps = isOn; }); });
    form->addRow(maps);
    form->addRow(tr("&Width"), width);
    form->addRow(tr("&Ground"), ground);
    form->addRow(tr("&Format"), format_);
    auto* side = new QWidget;
    side->setFixedWidth(fontMetrics().averageCharWidth() * 34);
    QVBoxLayout* controls = makeColumn(side);
    controls->addWidget(plainLabel(tr("Labels"), "heading"));
    controls->addWidget(makeLabels(), 1);
    controls->addWidget(plainLabel(tr("Numbers"), "heading"));
    controls->addWidget(makeMetrics(), 1);
    controls->addWidget(paragraph(tr("Drag on a pane to add an inset. Click an enlarged one to remove it.")));
    controls->addWidget(clear_);
    controls->addLayout(form);
    QHBoxLayout* row = makeRow(nullptr, 14);
    row->addWidget(picture_, 1);
    row->addWidget(side);
    column().addLayout(row, 1);
    addButtons(tr("&Save…"));

    connect(&stage, &Stage::changed, &soon_, &Delay::start);
    refresh();
}

std::vector<ImageVersion> FigureDialog::versions() const {
    std::vector<ImageVersion> all = images_.candidates();
    all.insert(all.begin(), images_.side(0));
    return all;
}

QStringList FigureDialog::labels() const {
    return images_.methodNames(viewModel_.state().figure.referenceLabel);
}

MetricList FigureDialog::metrics() const {
    return viewModel_.state().figure.metrics.value_or(headlineMetrics(comparison_.metrics()));
}

QWidget* FigureDialog::makeLabels() {
    auto* fields = new QWidget;
    QVBoxLayout* rows = makeColumn(fields, 4);
    QStringList names = labels();
    for (const ImageVersion& version : versions()) {
        auto* field = new QLineEdit(names.takeFirst());
        // Only the reference has a label apart from that of its result.
        field->setReadOnly(!version.isResult && version != images_.side(0));
        field->setAccessibleName(tr("Label of %1").arg(version.label()));
        connect(field, &QLineEdit::textEdited, version.document, [this, version](const QString& text) {
            if (version.isResult || !version.document->hasActiveSteps())
                version.document->setLabel(text);
            else
                change([&](FigureChoices& next) { next.referenceLabel = text; });
        });
        rows->addWidget(field);
    }
    rows->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setObjectName("labels");
    scroll->setWidget(fields);
    scroll->setWidgetResizable(true);
    return scroll;
}

QWidget* FigureDialog::makeMetrics() {
    auto* list = new QListWidget;
    list->setAccessibleName(tr("Numbers"));
    list->setSelectionMode(QAbstractItemView::NoSelection);
    const MetricList all = knownMetrics();
    for (const MetricInfo* metric : all) {
        auto* item = new QListWidgetItem(labelOf(*metric), list);
        item->setToolTip(explanationOf(*metric));
        item->setCheckState(std::ranges::count(metrics(), metric) > 0 ? Qt::Checked : Qt::Unchecked);
    }
    connect(list, &QListWidget::itemChanged, this, [this, list, all] {
        MetricList chosen;
        for (int i = 0; i < list->count(); ++i)
            if (list->item(i)->checkState() == Qt::Checked)
                chosen.push_back(all[i]);
        change([&](FigureChoices& next) { next.metrics = chosen; });
    });
    return list;
}

void FigureDialog::change(const std::function<void(FigureChoices&)>& edit) {
    FigureChoices next = viewModel_.state().figure;
    edit(next);
    viewModel_.set(&ViewState::figure, next);
}

void FigureDialog::takeDrag(QPointF from, QPointF to) {
    if (picture_->picture().isNull())
        return;
    const Figure shown = figure()();
    const FigureLayout layout(shown);
    const Size source = shown.panes[0].content.picture.size;
    change([&](FigureChoices& next) {
        for (int pane = 0; pane < std::ssize(shown.panes); ++pane) {
            for (int i = 0; i < std::ssize(shown.view.figure.insets); ++i)
                if (layout.inset(pane, i).contains(from.toPoint()))
                    return void(next.insets.erase(next.insets.begin() + i));
            const QRectF box = layout.picture(pane);
            const QRectF drawn = (QRectF(from, to).normalized() & box).translated(-box.topLeft());
            const QRect part = QTransform::fromScale(source.width / box.width(), source.height / box.height())
                                   .mapRect(drawn)
                                   .toRect();
            const Rect inset =
                intersection({part.x(), part.y(), part.width(), part.height()}, Rect::of(source));
            if (box.contains(from) && std::min(drawn.width(), drawn.height()) > 3 && !inset.empty() &&
                next.insets.size() < mostInsets)
                next.insets.push_back(inset);
        }
    });
}

QString FigureDialog::extension() const {
    return format_->currentText().toLower();
}

std::function<Figure()> FigureDialog::figure() const {
    Figure wanted{stage_.engine().value_or(Engine::cpu()), {}, viewModel_.state(), images_.canvas()};
    QStringList names = labels();
    for (const ImageVersion& version : versions()) {
        const Document& document = *version.document;
        wanted.panes.push_back({names.takeFirst(), version.subjectOn(stage_.engine()),
                                !document.isReadable()     ? document.image().failure
                                : version.currentSurface() ? QString()
                                : document.hasFailed()     ? document.failure()
                                                           : tr("Not ready yet"),
                                version.look(), images_.overlaysOn(document)});
    }
    return [wanted, chosen = metrics(), last = measured_]() mutable {
        const auto resultOf = [](const Figure::Pane& pane) { return pane.subject.result; };
        const std::scoped_lock lock(last->mutex);
        if (!last->figure || last->metrics != chosen ||
            last->figure->view.figure.showsMaps != wanted.view.figure.showsMaps ||
            !std::ranges::equal(last->figure->panes, wanted.panes, {}, resultOf, resultOf)) {
            wanted.measure(chosen);
            last->figure = wanted;
            last->metrics = chosen;
        }
        Figure result = *last->figure;
        result.view = wanted.view;
        for (std::size_t i = 0; i < result.panes.size(); ++i)
            result.panes[i].label = wanted.panes[i].label;
        return result;
    };
}

void FigureDialog::refresh() {
    clear_->setEnabled(!viewModel_.state().figure.insets.empty());
    if (images_.count() > 0)
        picture_->request([make = figure()] { return drawFigure(make()); });
}

} // namespace texelview
