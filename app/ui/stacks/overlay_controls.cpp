#include "base/messages.h"
#include "ui/panels/panel_parts.h"
#include "ui/stacks/stack_controls.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QToolButton>
#include <QVBoxLayout>

namespace texelview {

namespace {

class OverlayRow : public QWidget {
public:
    OverlayRow(ImageSet& images, int index) : images_(images), index_(index) {
        shown_->setObjectName(QString("overlay%1").arg(index));
        shown_->setFocusPolicy(Qt::TabFocus);
        shown_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QStringList titles;
        for (const OverlayManner& each : overlayManners())
            titles << each.title;
        manner_ =
            choiceBox(QString("overlayKind%1").arg(index), Text::tr("How the overlay is drawn"), titles);
        opacity_->setObjectName(QString("overlayOpacity%1").arg(index));
        opacity_->setAccessibleName(Text::tr("Opacity"));
        opacity_->setToolTip(opacity_->accessibleName());
        opacity_->setFocusPolicy(Qt::TabFocus);
        opacity_->setRange(0, 100);
        ignoreWheelUnlessFocused(opacity_);
        QToolButton* apart = iconButton("side", Text::tr("Show it beside the others instead"));
        auto* grid = new QGridLayout(this);
        grid->setContentsMargins({});
        grid->setSpacing(3);
        grid->addWidget(shown_, 0, 0, 1, 2);
        grid->addWidget(apart, 0, 2);
        grid->addWidget(manner_, 1, 0);
        grid->addWidget(opacity_, 1, 1, 1, 2);
        grid->setColumnStretch(1, 1);

        connect(shown_, &QCheckBox::clicked, this,
                [this](bool isShown) { edit([&](OverlayStyle& style) { style.isShown = isShown; }); });
        connect(manner_, &QComboBox::activated, this, [this](int chosen) {
            const OverlayManner manner = overlayManners()[chosen];
            edit([&](OverlayStyle& style) {
                std::tie(style.kind, style.drawsLines) = std::tie(manner.kind, manner.drawsLines);
            });
        });
        connect(opacity_, &QSlider::valueChanged, this,
                [this](int percent) { edit([&](OverlayStyle& style) { style.opacity = percent / 100.0; }); });
        connect(apart, &QToolButton::clicked, this,
                [this] { images_.setOverlay(*images_.overlays().at(index_), {}); });
    }

    void display(const Document& overlay, int manner) {
        const OverlayStyle& style = *overlay.overlay();
        shown_->setText(fontMetrics().elidedText(overlay.name(), Qt::ElideMiddle, 200).replace('&', "&&"));
        shown_->setChecked(style.isShown);
        if (manner >= 0)
            manner_->setCurrentIndex(manner);
        const QSignalBlocker blocker(opacity_);
        opacity_->setValue(qRound(100 * style.opacityNow()));
    }

private:
    void edit(const std::function<void(OverlayStyle&)>& change) {
        Document& overlay = *images_.overlays().at(index_);
        OverlayStyle style = *overlay.overlay();
        change(style);
        overlay.setOverlay(style);
    }

    ImageSet& images_;
    const int index_;
    QCheckBox* shown_ = new QCheckBox;
    QComboBox* manner_ = nullptr;
    QSlider* opacity_ = new QSlider(Qt::Horizontal);
};

/// What its values were taken for.
std::optional<OverlayKind> kindShown(const std::vector<PaneContent>& contents, const Document& overlay) {
    for (const PaneContent& content : contents)
        for (const Stratum& stratum : content.strata)
            if (stratum.overlay && (stratum.name == overlay.name() || stratum.name == overlay.label()))
                return stratum.overlay->kind;
    return {};
}

} // namespace

QList<OverlayManner> overlayManners() {
    using enum OverlayKind;
    return {{Text::tr("Labels"), Labels, false},  {Text::tr("Label outlines"), Labels, true},
            {Text::tr("Mask"), Mask, false},      {Text::tr("Mask outline"), Mask, true},
            {Text::tr("Heat map"), Heat, false},  {Text::tr("Flow wheel"), Flow, false},
            {Text::tr("Flow arrows"), Flow, true}};
}

int mannerShown(const std::vector<PaneContent>& contents, const Document& overlay) {
    const OverlayStyle& style = *overlay.overlay();
    const std::optional<OverlayKind> kind = style.kind ? style.kind : kindShown(contents, overlay);
    const QList<OverlayManner> all = overlayManners();
    for (int i = 0; i < all.size(); ++i)
        if (all[i].kind == kind && all[i].drawsLines == style.drawsLines)
            return i;
    return -1;
}

QWidget* makeOverlayControls(ImageSet& images, const Stage& stage) {
    auto* controls = new QWidget;
    controls->setObjectName("overlayControls");
    QVBoxLayout* column = makeColumn(controls, 4);
    const auto refresh = [=, &images, &stage] {
        const std::vector<Document*> overlays = images.overlays();
        controls->setVisible(!overlays.empty());
        if (overlays.empty())
            return;
        while (column->count() < std::ssize(overlays))
            column->addWidget(new OverlayRow(images, column->count()));
        const std::vector<PaneContent> contents = stage.contents();
        for (int i = 0; i < column->count(); ++i) {
            auto* row = static_cast<OverlayRow*>(column->itemAt(i)->widget());
            row->setVisible(i < std::ssize(overlays));
            if (i < std::ssize(overlays))
                row->display(*overlays[i], mannerShown(contents, *overlays[i]));
        }
    };
    QObject::connect(&stage, &Stage::changed, controls, refresh);
    refresh();
    return controls;
}

} // namespace texelview
