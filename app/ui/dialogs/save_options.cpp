#include "ui/dialogs/save_options.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSettings>
#include <QSpinBox>

namespace texelview {

namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(SaveOptions)
};

} // namespace

QCheckBox* makeKeepMetadataBox(bool isStripped) {
    auto* box = new QCheckBox(Text::tr("&Keep the camera's metadata, location included"));
    box->setObjectName("keepMetadata");
    box->setChecked(!isStripped && QSettings().value(box->objectName(), true).toBool());
    QObject::connect(box, &QCheckBox::toggled, box,
                     [box](bool on) { QSettings().setValue(box->objectName(), on); });
    return box;
}

std::optional<io::WriteOptions> askForSaveOptions(QWidget* parent, const Path& path,
                                                  const io::Metadata& metadata, io::WriteOptions options) {
    const QString extension = path.extension();
    const bool isJpeg = extension.startsWith("jp");
    const bool hasQuality = isJpeg || QStringList{"webp", "avif", "jxl"}.contains(extension);
    const bool hasMetadata = !(metadata.exif + metadata.xmp).isEmpty() &&
                             !QStringList{"bmp", "pfm", "exr", "npy"}.contains(extension);
    if (!hasQuality && !hasMetadata)
        return options;

    QDialog dialog(parent);
    dialog.setWindowTitle(Text::tr("Save %1").arg(path.name().shown()));
    auto* quality = new QSpinBox;
    quality->setRange(1, 100);
    quality->setSingleStep(5);
    quality->setButtonSymbols(QSpinBox::NoButtons);
    quality->setValue(options.quality.value_or(QSettings().value("quality", 90).toInt()));
    quality->selectAll();
    QCheckBox* keepMetadata = makeKeepMetadataBox(options.strip);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    auto* form = new QFormLayout(&dialog);
    form->setSpacing(12);
    form->addRow(isJpeg ? Text::tr("&Quality, from 1 to 100")
                        : Text::tr("&Quality, from 1 to 100 (lossless)"),
                 quality);
    form->addRow(keepMetadata);
    form->addRow(buttons);
    form->setRowVisible(quality, hasQuality);
    form->setRowVisible(keepMetadata, hasMetadata);
    if (dialog.exec() != QDialog::Accepted)
        return {};

    options.strip = !keepMetadata->isChecked();
    if (hasQuality) {
        options.quality = quality->value();
        QSettings().setValue("quality", quality->value());
    }
    return options;
}

} // namespace texelview
