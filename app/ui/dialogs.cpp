#include "ui/dialogs.h"

#include "io/image_file.h"

#include <QFileDialog>

namespace texelview {

QString imageFilter(const QStringList& otherExtensions) {
    return QFileDialog::tr("Images (*.%1);;All files (*)")
        .arg((io::readableExtensions() + otherExtensions).join(" *."));
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QString& filter) {
    QFileDialog dialog(parent, title, suggestion, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(suggestion).suffix());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString nameBeside(const QString& image, const QString& ending) {
    const QFileInfo file(image.isEmpty() ? "image" : image);
    return file.dir().filePath(file.completeBaseName() + ending);
}

} // namespace texelview
