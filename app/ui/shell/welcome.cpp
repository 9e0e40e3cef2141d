#include "ui/shell/welcome.h"
#include "base/installation.h"

#include "ui/widgets/theme.h"

#include <QDir>
#include <QPushButton>

namespace texelview {

Welcome::Welcome() : samples_(new QHBoxLayout) {
    setObjectName("welcome");
    auto* logo = new QLabel;
    logo->setPixmap(icon("texelview").pixmap(QSize(72, 72), devicePixelRatio()));
    auto* open = new QPushButton(tr("Open images…"));
    open->setObjectName("primary");
    connect(open, &QPushButton::clicked, this, &Welcome::openWanted);

    auto* column = new QVBoxLayout(this);
    column->setSpacing(10);
    column->addStretch();
    for (QWidget* widget : std::initializer_list<QWidget*>{
             logo, plainLabel(tr("Drop an image here"), "title"),
             plainLabel(tr("One to see what a filter does to it, or two to see how they differ."), "hint")})
        column->addWidget(widget, 0, Qt::AlignHCenter);
    column->addSpacing(4);
    column->addWidget(open, 0, Qt::AlignHCenter);
    column->addSpacing(22);
    samples_->setAlignment(Qt::AlignHCenter);
    column->addLayout(samples_);
    column->addStretch();
}

void Welcome::showEvent(QShowEvent*) {
    if (samples_->isEmpty())
        addSamples();
}

void Welcome::addSamples() {
    const QDir folder(QString::fromStdString(installedPrefix() / "share/texelview/images"));
    const std::pair<const char*, QString> samples[]{{"chart.png", tr("Try the test chart")},
                                                    {"spheres.png", tr("Try a rendered scene")},
                                                    {"bloom.png", tr("Try soft transparency")}};
    for (const auto& [name, label] : samples) {
        const QString path = QDir::cleanPath(folder.filePath(name));
        const QPixmap picture(path);
        if (picture.isNull())
            continue;
        const QSize size(168, 112);
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setIcon(
            picture.scaled(size * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
        button->setIconSize(size);
        button->setText(label);
        button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
        connect(button, &QToolButton::clicked, this, [this, path] { emit sampleChosen(path); });
        samples_->addWidget(button);
    }
}

} // namespace texelview
