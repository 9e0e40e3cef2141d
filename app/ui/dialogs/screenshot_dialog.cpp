#include "ui/dialogs/screenshot_dialog.h"

#include "ui/widgets/picture_view.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QSettings>

namespace texelview {

ScreenshotDialog::ScreenshotDialog(QWidget* parent, QImage screen, QRect contents, WholeView whole,
                                   bool isWhole, bool hasMetrics)
    : Dialog(parent, tr("Screenshot"), {820, 600}), screen_(std::move(screen)), contents_(contents),
      whole_(std::move(whole)),
      scope_(choiceBox("scope", tr("What the screenshot shows"),
                       {tr("The view as on screen"), tr("Every image whole, at 100%")})),
      trim_(new QCheckBox(tr("&Trim to the images"))), labels_(new QCheckBox(tr("&Labels"))),
      metrics_(new QCheckBox(tr("&Metrics"))), picture_(new PictureView) {
    scope_->setCurrentIndex(isWhole);
    trim_->setObjectName("trim");
    trim_->setChecked(QSettings().value("trimScreenshots").toBool());
    labels_->setChecked(true);
    metrics_->setEnabled(hasMetrics);
    metrics_->setChecked(hasMetrics);
    QHBoxLayout* row = makeRow(nullptr, 10);
    row->addWidget(plainLabel(tr("Shows")));
    row->addWidget(scope_);
    for (QCheckBox* box : {trim_, labels_, metrics_}) {
        row->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &ScreenshotDialog::refresh);
    }
    row->addStretch();
    column().addWidget(picture_, 1);
    column().addLayout(row);
    connect(addButtons(tr("&Save…"))->addButton(tr("&Copy"), QDialogButtonBox::ActionRole),
            &QPushButton::clicked, this, [this] {
                copies_ = true;
                accept();
            });
    connect(scope_, &QComboBox::currentIndexChanged, this, &ScreenshotDialog::refresh);
    connect(this, &QDialog::accepted, this,
            [this] { QSettings().setValue("trimScreenshots", trim_->isChecked()); });
    refresh();
}

bool ScreenshotDialog::isWhole() const {
    return scope_->currentIndex() == 1;
}

ComparisonOptions ScreenshotDialog::options() const {
    return {labels_->isChecked(), metrics_->isChecked()};
}

QImage ScreenshotDialog::onScreen() const {
    return trim_->isChecked() && !contents_.isEmpty() ? screen_.copy(contents_) : screen_;
}

void ScreenshotDialog::refresh() {
    trim_->setVisible(!isWhole());
    labels_->setVisible(isWhole());
    metrics_->setVisible(isWhole());
    picture_->request(isWhole() ? whole_(options()) : [picture = onScreen()] { return picture; });
}

} // namespace texelview
